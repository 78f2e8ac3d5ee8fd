import json
from pathlib import Path

from job import Job, run

from annorisk.formats.store import read_frame, write_table
from annorisk.formats.variant_genes import read_gene_names
from annorisk.report.risk import cohort_section
from annorisk.report.risk_tables import over_protocols


def main(job: Job) -> None:
    folders = map(Path, job.input.protocols)
    protocols = {folder.name: {path.stem: read_frame(path) for path in folder.glob("*.parquet")} for folder in folders}
    causal = {gene for path in job.input.truth for gene in read_gene_names(path, job.params.truth.get("columns", {}))}
    for name in ("auc", "top", "roc", "calibration"):
        write_table(over_protocols(protocols, name), job.output[name])
    facts = json.loads(Path(job.input.facts).read_text())
    figures = Path(job.output.figures)
    cohort_section(job.wildcards.cohort, protocols, facts, figures, causal, job.params.simulated).save(
        job.output.section
    )


run(main)
