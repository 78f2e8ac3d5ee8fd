from job import Job, run

from annorisk.annotations.declaration import combined
from annorisk.evaluation.saved_models import save_model
from annorisk.formats.store import read_frame
from annorisk.ranking.prior_model import fit_prior_model


def main(job: Job) -> None:
    variants, declaration = read_frame(job.input.variants), combined(job.input.declarations)
    candidates = [tuple(candidate) for candidate in job.params.candidates]
    model = fit_prior_model(variants, declaration, job.wildcards.classifier, candidates, job.params.seed, job.threads)
    save_model(model, job.output[0])


run(main)
