from job import Job, run

from annorisk.evaluation.replication import evaluate_replication
from annorisk.formats.store import read_frame, write_frame


def main(job: Job) -> None:
    variants, scores = read_frame(job.input.variants), read_frame(job.input.scores)
    fits = dict.fromkeys(job.params.protocols, job.params.trained)
    tables = evaluate_replication(job.wildcards.study, variants, scores, fits, job.params.replicated_p)
    for name, table in tables.items():
        write_frame(table, job.output[name])


run(main)
