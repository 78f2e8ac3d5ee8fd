from job import Job, run

from annorisk.simulate.files import write_files
from annorisk.simulate.world import simulate


def main(job: Job) -> None:
    write_files(simulate(job.params.seed), job.output)


run(main)
