from job import Job, run

from annorisk.config.algorithms import BASELINES
from annorisk.evaluation.baselines import baseline_features
from annorisk.evaluation.crossvalidation import CrossValidation, Validated, plan_of
from annorisk.evaluation.fit_results import result_of
from annorisk.formats.store import read_frame


def main(job: Job) -> None:
    name, variants = job.wildcards.annotations, read_frame(job.input.variants)

    def validate() -> Validated:
        features = baseline_features(name, variants)
        loop = CrossValidation(features, variants, job.wildcards.protocol, job.params.seed, job.threads)
        return loop.run(plan_of(BASELINES[name]), to_keep=False)

    result_of(validate, dict(job.wildcards.items(), model="baseline"), []).write(variants, **job.output)


run(main)
