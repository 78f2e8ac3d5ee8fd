"""Gene scores from a VCF and its table of genes, beside cyvcf2 only reading that VCF."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from cyvcf2 import VCF

from annorisk.formats.store import write_table
from annorisk.risk.gene_scores import gene_scores
from annorisk.simulate.cohort import simulate_exome
from annorisk.simulate.cohort_files import real_exome, write_vcf
from harness import SHARED, Result, measure

SIZES = {"small": (500, 15_000), "usual": (2_548, 75_000), "tenfold": (8_000, 240_000)}
REAL = SHARED / "data" / "risk"


def run(size: str, scratch: Path) -> Iterator[Result]:
    task, vcf, genes = "risk_gene_scores (kg_exons)", REAL / "kg_exons.vcf.gz", REAL / "kg_exons_variants.tsv.gz"
    if size != "usual" or not vcf.exists():
        task, vcf, genes = "risk_gene_scores", scratch / "people.vcf.gz", scratch / "genes.tsv"
        people, variants = SIZES[size]
        exome = simulate_exome(np.random.default_rng(1), people, variants, variants // 50)
        write_vcf(exome.variants.table, exome.calls, [f"person{number}" for number in range(people)], vcf)
        write_table(exome.variants.table, genes)

    def scores() -> np.ndarray:
        exome = real_exome(vcf, genes)
        return gene_scores(exome.variants, exome.calls).sum(axis=1)

    peer = measure(lambda: sum(1 for _ in VCF(str(vcf))))
    ours = measure(scores, repeats=2)
    agrees = bool(np.allclose(ours.value, _total_scores(vcf)))
    yield Result(task, size, "cyvcf2, reading only", peer.seconds, ours.seconds, ours.peak_mib, agrees)


def _total_scores(vcf: Path) -> np.ndarray:
    """Each person's sum over all genes."""
    total = np.zeros(1)
    for record in VCF(str(vcf), gts012=True):
        counts = record.gt_types if record.aaf <= 0.5 else 2 - record.gt_types
        if 0 < record.aaf < 1:
            total = total + counts / np.sqrt(record.aaf * (1 - record.aaf))
    return total
