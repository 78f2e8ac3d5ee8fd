from job import Job, run

from annorisk.config.classifiers import Labelling
from annorisk.config.reference import Genome
from annorisk.formats.store import read_frame, write_frame
from annorisk.variants.candidates import Collector
from annorisk.variants.ledger import open_ledger


def main(job: Job) -> None:
    settings, genome = Labelling.model_validate(job.params.settings), Genome(**job.params.genome)
    genes = read_frame(job.input.genes[0]) if job.input.genes else None
    with open_ledger(job.output.dropped, job.wildcards.classifier) as ledger:
        candidates, significant = Collector(settings, genome, genes, ledger).collect(job.wildcards.classifier)
    write_frame(candidates, job.output.candidates)
    write_frame(significant, job.output.significant)


run(main)
