from job import Job, run

from annorisk.config.reference import Genome, Ld
from annorisk.config.replication import Replication
from annorisk.formats.store import write_frame
from annorisk.variants.ledger import open_ledger
from annorisk.variants.nearby import open_panel
from annorisk.variants.suggestive import suggestive_variants


def main(job: Job) -> None:
    pair, genome = Replication.model_validate(job.params.settings), Genome(**job.params.genome)
    with open_ledger(job.output.dropped, f"replication/{job.wildcards.study}") as ledger:
        variants = suggestive_variants(pair, genome, open_panel(job.input.panel), Ld(**job.params.ld), ledger)
    write_frame(variants, job.output.variants)


run(main)
