import json
from pathlib import Path

from job import Job, run

from annorisk.config.cohorts import Analysis
from annorisk.formats.risk_model import write_risk_model, write_scoring_file
from annorisk.risk.cohort_store import read_people
from annorisk.risk.final_model import fit_final_model


def main(job: Job) -> None:
    people, facts = read_people(job.input.people)
    model, fitted = fit_final_model(
        people,
        Analysis.model_validate(job.params.settings),
        job.params.seed,
        cohort=job.wildcards.cohort,
        build=job.params.build,
        simulated=job.params.simulated,
        ref_is_reference=facts["ref_is_reference"],
    )
    write_risk_model(model, job.output.model)
    write_scoring_file(model, job.output.weights)
    Path(job.output.facts).write_text(json.dumps(facts | fitted))


run(main)
