from job import Job, run

from annorisk.config.cohorts import Cohort
from annorisk.config.sources import Source
from annorisk.risk.cohort_store import write_people
from annorisk.risk.loading import load_cohort


def main(job: Job) -> None:
    cohort = Cohort.model_validate(job.params.inputs["cohort"])
    chains = {build: Source.model_validate(chain).file[0] for build, chain in job.params.inputs["chains"].items()}
    write_people(*load_cohort(cohort, job.params.chromosomes, job.params.build, chains), job.output[0])


run(main)
