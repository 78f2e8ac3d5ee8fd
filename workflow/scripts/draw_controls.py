from job import Job, run

from annorisk.evaluation.protocols import draw
from annorisk.formats.store import read_frame, write_frame, write_table
from annorisk.variants.ledger import open_ledger


def main(job: Job) -> None:
    name, protocol = job.wildcards.classifier, job.wildcards.protocol
    with open_ledger(job.output.dropped, f"{name}/{protocol}") as ledger:
        variants = draw(read_frame(job.input[0]), name, protocol, ledger=ledger, **job.params.settings)
    write_frame(variants, job.output.variants)
    first = ["chrom", "pos", "id", "ref", "alt", "label", "fold", "locus"]
    write_table(variants[first + variants.attrs["matched_on"]], job.output.table)


run(main)
