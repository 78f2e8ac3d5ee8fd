from job import Job, run

from annorisk.annotations.tracks import Annotator
from annorisk.config.annotations import AnnotationSet
from annorisk.config.reference import Genome
from annorisk.formats.store import read_frame, write_row_groups
from annorisk.variants.nearby import open_panel


def main(job: Job) -> None:
    annotations = AnnotationSet.model_validate(job.params.annotations)
    genome = Genome.model_validate(job.params.genome)
    panel = open_panel(job.input.panel)
    variants = read_frame(job.input.variants, ["chrom", "pos", "ref", "alt"] if panel else ["chrom", "pos"])
    annotator = Annotator(annotations, job.params.folder, genome, panel, job.threads)
    write_row_groups(annotator.blocks(variants), job.output[0])


run(main)
