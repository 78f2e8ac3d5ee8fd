from job import Job, run

from annorisk.annotations.track_coverage import check_gene_model
from annorisk.formats.chain import read_chain
from annorisk.formats.gene_model import read_gene_model
from annorisk.formats.store import write_frame
from annorisk.variants.interval_liftover import lift_gene_model


def main(job: Job) -> None:
    genes = read_gene_model(job.input.genes, job.params.build)
    if job.input.chain:
        genes = lift_gene_model(genes, read_chain(job.input.chain[0]))
    check_gene_model(genes, job.params.chromosomes, job.input.genes[0])
    write_frame(genes, job.output[0])


run(main)
