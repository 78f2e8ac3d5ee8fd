from job import Job, run

from annorisk.evaluation.fitting import fit_model, save_fitted
from annorisk.formats.feature_matrix import read_features
from annorisk.formats.store import read_frame


def main(job: Job) -> None:
    names, variants = dict(job.wildcards.items()), read_frame(job.input.variants)
    rows = read_features(job.input.features), variants
    chooser = job.input.chooser[0] if job.input.chooser else None
    lender = (read_features(job.input.lender[0]), read_frame(job.input.lender[1])) if job.input.lender else None
    result = fit_model(names, rows, job.params.seed, job.threads, chooser=chooser, lender=lender)
    result.write(variants, job.output.scores, job.output.importance, job.output.predictions)
    save_fitted(result, names, variants, job.input.declarations, job.output.model)


run(main)
