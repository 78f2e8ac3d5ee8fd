from job import Job, run

from annorisk.annotations.union import union_features
from annorisk.formats.store import read_frame, write_frame


def main(job: Job) -> None:
    parts = {name: read_frame(path) for name, path in zip(job.params.parts, job.input, strict=True)}
    write_frame(union_features(parts), job.output[0])


run(main)
