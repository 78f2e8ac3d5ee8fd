from pathlib import Path

from job import Job, run

from annorisk.simulate.cohort_files import write_demo_cohort


def main(job: Job) -> None:
    write_demo_cohort(Path(job.output[0]).parent, job.params.seed)


run(main)
