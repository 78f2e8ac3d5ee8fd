from job import Job, run

from annorisk.annotations.track_indexing import build_index
from annorisk.config.track_indexes import Reading


def main(job: Job) -> None:
    build_index(Reading.model_validate(job.params.reading), job.output[0])


run(main)
