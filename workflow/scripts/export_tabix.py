from job import Job, run

from annorisk.formats.bare_rows import save_counts
from annorisk.formats.tabix_scores import write_tabix_scores
from annorisk.ranking.scored_file import ScoredFile


def main(job: Job) -> None:
    rows = ScoredFile(job.input.scores)
    counts = write_tabix_scores(rows, job.output.files[0], job.params.build, job.params.simulated)
    save_counts(counts, job.output.counts)


run(main)
