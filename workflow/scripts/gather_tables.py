from job import Job, run

from annorisk.evaluation.tables import gather
from annorisk.formats.store import read_frame, write_table


def main(job: Job) -> None:
    for name, path in job.output.items():
        write_table(gather([read_frame(part) for part in job.input[name]]), path)


run(main)
