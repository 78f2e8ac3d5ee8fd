from job import Job, run

from annorisk.evaluation.classifier import Outcome, evaluate_classifier
from annorisk.formats.store import read_frame, write_frame


def main(job: Job) -> None:
    variants = dict(zip(job.params.protocols, map(read_frame, job.input.variants), strict=True))
    importances = {path.removesuffix(".importance.parquet"): read_frame(path) for path in job.input.importances}
    outcomes = [
        Outcome(read_frame(path), importances.get(path.removesuffix(".scores.parquet"))) for path in job.input.scores
    ]
    tables = evaluate_classifier(
        job.wildcards.classifier, variants, outcomes, seed=job.params.seed, threads=job.threads
    )
    for name, table in tables.items():
        write_frame(table, job.output[name])


run(main)
