from collections import Counter

from job import Job, run

from annorisk.evaluation.saved_models import load_model
from annorisk.formats.bare_rows import save_counts
from annorisk.formats.ldsc import write_ldsc_annotation
from annorisk.progress import with_progress
from annorisk.ranking.annotating import Annotations
from annorisk.ranking.panel_scores import scored_sites
from annorisk.variants.panel import Panel


def main(job: Job) -> None:
    model = load_model(job.input.model, job.threads)
    panel = Panel(dict(zip(job.params.chromosomes, job.input.panel, strict=True)))
    annotations, counts = Annotations.of_model(model, job.threads), Counter[str]()
    files = zip(panel.files, job.output.files, strict=True)
    for chrom, path in with_progress(files, "Scoring the panel", "chromosomes", len(panel.files)):
        counts.update(write_ldsc_annotation(scored_sites(panel, chrom, model, annotations), path))
    save_counts(counts, job.output.counts)


run(main)
