import json
from pathlib import Path

from job import Job, run

from annorisk.config.scoring import ModelName
from annorisk.evaluation.saved_models import FORMAT_VERSION, KIND
from annorisk.formats.archive import read_archive
from annorisk.formats.store import read_frame
from annorisk.report.exports import exports_section


def main(job: Job) -> None:
    counts = {Path(path).stem: json.loads(Path(path).read_text()) for path in job.input.counts}
    prior = read_archive(job.input.prior[0], KIND, FORMAT_VERSION)[0]["about"] if job.input.prior else None
    weights = read_frame(job.input.prior[1])["weight"] if job.input.prior else None
    ranking, waiting = ModelName(*job.params.ranking), job.params.waiting
    section = exports_section(job.wildcards.name, counts, ranking, prior, weights, waiting, job.params.simulated)
    section.save(job.output[0])


run(main)
