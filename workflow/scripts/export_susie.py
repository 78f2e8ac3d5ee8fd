from job import Job, run

from annorisk.formats.bare_rows import save_counts
from annorisk.formats.susie import write_susie
from annorisk.ranking.scored_file import ScoredFile


def main(job: Job) -> None:
    rows = ScoredFile(job.input.scores, job.input.weights)
    save_counts(write_susie(rows, *job.output.files), job.output.counts)


run(main)
