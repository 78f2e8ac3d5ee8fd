from job import Job, run

from annorisk.formats.bare_rows import save_counts
from annorisk.formats.polyfun import write_polyfun
from annorisk.ranking.scored_file import ScoredFile


def main(job: Job) -> None:
    rows = ScoredFile(job.input.scores, job.input.weights)
    save_counts(write_polyfun(rows, job.output.files[0], job.params.source, job.params.sample_size), job.output.counts)


run(main)
