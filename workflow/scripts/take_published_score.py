from job import Job, run

from annorisk.evaluation.fit_results import published_result
from annorisk.formats.store import read_frame


def main(job: Job) -> None:
    variants, names = read_frame(job.input.variants), dict(job.wildcards.items(), model="baseline")
    published_result(read_frame(job.input.features), variants, names).write(variants, **job.output)


run(main)
