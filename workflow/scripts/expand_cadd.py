from job import Job, run

from annorisk.annotations.cadd import cadd_feature_blocks
from annorisk.annotations.search import Search
from annorisk.formats.store import read_frame, write_row_groups


def main(job: Job) -> None:
    search = Search(read_frame(job.input.variants), **job.params.search)
    write_row_groups(cadd_feature_blocks(search), job.output[0])


run(main)
