from job import Job, run

from annorisk.formats.store import write_table
from annorisk.variants.ledger import dropped_rows


def main(job: Job) -> None:
    write_table(dropped_rows(job.input), job.output[0])


run(main)
