from job import Job, run

from annorisk.config.reference import Ld
from annorisk.formats.store import read_frame, write_frame
from annorisk.variants.ledger import open_ledger
from annorisk.variants.nearby import open_panel
from annorisk.variants.pruning import prune


def main(job: Job) -> None:
    candidates, significant = read_frame(job.input.candidates), read_frame(job.input.significant)
    with open_ledger(job.output.dropped, job.wildcards.classifier) as ledger:
        pruned = prune(candidates, significant, open_panel(job.input.panel), Ld(**job.params.ld), ledger)
    write_frame(pruned, job.output.candidates)


run(main)
