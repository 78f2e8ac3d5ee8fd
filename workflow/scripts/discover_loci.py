from functools import partial
from pathlib import Path

from job import Job, run

from annorisk.config.discovery import Testing
from annorisk.config.reference import Ld
from annorisk.evaluation.saved_models import load_model
from annorisk.formats.store import iter_frames, read_frame, write_table
from annorisk.ranking.annotating import Annotations
from annorisk.ranking.discovery import discover, loci_table
from annorisk.ranking.views import locus_views
from annorisk.report.discovery import discovery_section
from annorisk.variants.genes import gene_parts
from annorisk.variants.nearby import open_panel


def main(job: Job) -> None:
    blocks, panel = partial(iter_frames, job.input.scores), open_panel(job.input.panel)
    genes = gene_parts(read_frame(job.input.genes[0]), "gene") if job.input.genes else None
    found = discover(blocks, job.params.file, Testing(**job.params.testing), panel, Ld(**job.params.ld), genes)
    write_table(loci_table(found.loci), job.output.loci)

    annotations = Annotations.of_model(load_model(job.input.model))
    views = locus_views(found, blocks, annotations.features, annotations.groups)
    facts = {"build": job.params.build, "has_panel": bool(panel), "simulated": job.params.simulated}
    section = discovery_section(job.wildcards.name, found, views, genes, Path(job.output.figures), **facts)
    section.save(job.output.section)


run(main)
