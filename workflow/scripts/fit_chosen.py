from job import Job, run

from annorisk.evaluation.saved_models import declared, save_model
from annorisk.formats.feature_matrix import read_features
from annorisk.formats.store import read_frame, write_table
from annorisk.ranking.choosing import choose_and_fit


def main(job: Job) -> None:
    variants = read_frame(job.input.variants)
    trials = dict(zip(map(tuple, job.params.candidates), map(read_frame, job.input.trials), strict=True))
    sets = dict(zip(job.params.sets, map(read_features, job.input.features), strict=True))
    model, choices = choose_and_fit(trials, sets, variants, job.wildcards.classifier, job.params.seed, job.threads)
    declarations = dict(zip(job.params.sets, job.input.declarations, strict=True))
    model.about |= declared(model, variants, [job.input.pool, *(declarations[name] for name in model.about["parts"])])
    save_model(model, job.output.model)
    write_table(choices, job.output.choices)


run(main)
