from pathlib import Path

from job import Job, run

from annorisk.formats.store import read_frame
from annorisk.report.classifier import classifier_section


def main(job: Job) -> None:
    tables = {name: read_frame(path) for name, path in job.input.items()}
    section = classifier_section(
        job.wildcards.classifier,
        tables,
        Path(job.output.figures),
        metric=job.params.metric,
        simulated=job.params.simulated,
    )
    section.save(job.output.section)


run(main)
