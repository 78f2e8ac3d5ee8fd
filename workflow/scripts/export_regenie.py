from job import Job, run

from annorisk.formats.bare_rows import save_counts
from annorisk.formats.regenie import write_regenie
from annorisk.formats.store import read_frame
from annorisk.ranking.gene_sets import gene_members
from annorisk.ranking.scored_file import ScoredFile


def main(job: Job) -> None:
    rows = ScoredFile(job.input.scores, job.input.weights)
    members = gene_members(rows, read_frame(job.input.genes[0]))
    annotations, set_list, masks = job.output.files
    save_counts(write_regenie(members, annotations, set_list, masks, job.params.source), job.output.counts)


run(main)
