from job import Job, run

from annorisk.annotations.track_coverage import check_gene_model
from annorisk.config.reference import Genome
from annorisk.formats.gene_model import read_gene_model
from annorisk.formats.store import write_frame
from annorisk.variants.interval_liftover import lift_gene_model
from annorisk.variants.reading import chain_onto


def main(job: Job) -> None:
    genome = Genome.model_validate(job.params.genome)
    genes = read_gene_model(job.input.genes, job.params.build)
    if genome.chains:
        genes = lift_gene_model(genes, chain_onto(genome, job.params.build))
    check_gene_model(genes, genome.chromosomes, job.input.genes[0])
    write_frame(genes, job.output[0])


run(main)
