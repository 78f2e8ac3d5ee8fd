import json
from pathlib import Path

from job import Job, run

from annorisk.config.scoring import ModelName
from annorisk.evaluation.saved_models import FORMAT_VERSION, KIND
from annorisk.formats.archive import read_archive
from annorisk.report.exports import exports_section


def main(job: Job) -> None:
    counts = {Path(path).stem: json.loads(Path(path).read_text()) for path in job.input.counts}
    prior = read_archive(job.input.prior[0], KIND, FORMAT_VERSION)[0]["about"] if job.input.prior else None
    ranking = ModelName(*job.params.ranking)
    section = exports_section(job.wildcards.name, counts, ranking, prior, job.params.waiting, job.params.simulated)
    section.save(job.output[0])


run(main)
