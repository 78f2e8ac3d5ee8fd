import json
from pathlib import Path

from job import Job, run

from annorisk.annotations.declaration import describe


def main(job: Job) -> None:
    Path(job.output[0]).write_text(json.dumps(describe(job.params.declaration, job.input)))


run(main)
