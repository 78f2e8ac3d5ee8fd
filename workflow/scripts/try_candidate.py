from job import Job, run

from annorisk.formats.feature_matrix import read_features
from annorisk.formats.store import read_frame, write_frame
from annorisk.ranking.choosing import inner_aucs


def main(job: Job) -> None:
    features, variants = read_features(job.input.features), read_frame(job.input.variants)
    write_frame(inner_aucs(features, variants, job.wildcards.model, job.params.seed, job.threads), job.output[0])


run(main)
