from job import Job, run

from annorisk.formats.store import iter_frames, write_table
from annorisk.ranking.score_table import for_users


def main(job: Job) -> None:
    write_table(for_users(iter_frames(job.input[0])), job.output[0])


run(main)
