from pathlib import Path

from job import Job, run

from annorisk.formats.store import read_frame
from annorisk.report.replication import replication_section


def main(job: Job) -> None:
    tables = {name: read_frame(path) for name, path in job.input.items()}
    section = replication_section(
        job.wildcards.study, tables, Path(job.output.figures), window=job.params.window, simulated=job.params.simulated
    )
    section.save(job.output.section)


run(main)
