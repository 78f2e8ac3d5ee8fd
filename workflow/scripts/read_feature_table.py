from job import Job, run

from annorisk.annotations.search import Search
from annorisk.annotations.tables import table_features
from annorisk.formats.store import read_frame, write_frame


def main(job: Job) -> None:
    search = Search(read_frame(job.input.variants), **job.params.search)
    write_frame(table_features(search), job.output[0])


run(main)
