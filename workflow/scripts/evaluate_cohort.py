from pathlib import Path

from job import Job, run

from annorisk.config.cohorts import Analysis
from annorisk.formats.store import write_frame
from annorisk.risk.cohort_store import read_people
from annorisk.risk.evaluation import evaluate


def main(job: Job) -> None:
    people, _ = read_people(job.input.people)
    settings = Analysis.model_validate(job.params.settings)
    for name, table in evaluate(job.wildcards.protocol, people, settings, job.params.seed, job.threads).items():
        write_frame(table, Path(job.output[0], f"{name}.parquet"))


run(main)
