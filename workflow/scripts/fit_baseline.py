from job import Job, run

from annorisk.config.algorithms import BASELINES
from annorisk.evaluation.baselines import baseline_features
from annorisk.evaluation.crossvalidation import CrossValidation
from annorisk.evaluation.fit_results import result_of
from annorisk.formats.store import read_frame


def main(job: Job) -> None:
    name, variants = job.wildcards.annotations, read_frame(job.input.variants)
    loop = CrossValidation(BASELINES[name], job.wildcards.protocol, job.params.seed, job.threads)
    names = dict(job.wildcards.items(), model="baseline")
    result = result_of(lambda: loop.run(baseline_features(name, variants), variants, to_keep=False), names, [])
    result.write(variants, **job.output)


run(main)
