"""Significant variants grouped into loci, and the threshold that keeps a false discovery rate over loci."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from annorisk.config.reference import Ld
from annorisk.variants.chromosomes import genome_position
from annorisk.variants.nearby import clump

if TYPE_CHECKING:
    from annorisk.variants.panel import Panel

# Clumping every significant variant of a large GWAS would take hundreds of millions of pairs.
CLUMPED_EVERY_BP = 50_000
# The extended MHC, wide enough for every build. Its LD reaches over megabases.
MHC_CHROMOSOME, MHC_START, MHC_END = "6", 25_000_000, 35_000_000


def chain(site: np.ndarray, gap_bp: int, tied_to: np.ndarray | None = None) -> np.ndarray:
    """Locus numbers from 0 in genome order. Each variant spans the way to the site that it is tied to."""
    other = site if tied_to is None else tied_to
    start, end = np.minimum(site, other), np.maximum(site, other)
    order = np.argsort(start)
    opens = start[order][1:] - np.maximum.accumulate(end[order])[:-1] > gap_bp
    locus = np.zeros(len(site), np.int64)
    locus[order[1:]] = np.cumsum(opens)
    return locus


def number_loci(variants: pd.DataFrame, gap_bp: int, panel: Panel | None, ld: Ld) -> np.ndarray:
    """Variants share a locus if they are near each other, in one clump of the panel, or in the MHC."""
    site = pd.Series(genome_position(variants), variants.index)
    tied_to = site.copy()
    if panel and len(variants):
        strongest = variants.sort_values(["mlog10p", "pos"], ascending=[False, True], kind="stable")
        heads = strongest[~(site[strongest.index] // min(CLUMPED_EVERY_BP, gap_bp)).duplicated()]
        heads = heads.loc[panel.lookup(heads).index]
        tied_to[heads.index] = site[clump(heads, heads["mlog10p"], panel, ld)].to_numpy()
    in_mhc = (variants["chrom"] == MHC_CHROMOSOME) & variants["pos"].between(MHC_START, MHC_END)
    if in_mhc.any():
        tied_to[in_mhc] = site[in_mhc].min()
    return chain(site.to_numpy(), gap_bp, tied_to.to_numpy())


def fdr_threshold(p: np.ndarray, loci_among: Callable[[np.ndarray], int], tests: int, fdr: float) -> float:
    """The Benjamini-Hochberg threshold, with discoveries counted in loci.

    At most `tests` × threshold false loci are expected, whatever the LD. `loci_among` counts the loci of a mask.
    """
    found = int(np.count_nonzero(p <= fdr))
    while found > 1 and (fewer := loci_among(p <= fdr * found / tests)) < found:
        found = fewer
    return fdr * max(found, 1) / tests


def summarise(variants: pd.DataFrame) -> pd.DataFrame:
    """A row a locus, from variants with `locus` and whether each passes the `plain` and the `weighted` test.

    The lead is the variant with the smallest p among those that pass the weighted test, or, if lost, among all.
    """
    by_locus = variants.groupby("locus")
    plain, weighted = (by_locus[test].transform("any") for test in ("plain", "weighted"))
    described = variants.assign(
        status=np.select([plain & weighted, weighted], ["kept", "gained"], "lost"),
        start=by_locus["input_pos"].transform("min"),
        end=by_locus["input_pos"].transform("max"),
        variants=by_locus["pos"].transform("size"),
    )
    keys = {"locus": True, "weighted": False, "mlog10p": False, "weight": False, "pos": True, "id": True}
    return described.sort_values(list(keys), ascending=list(keys.values())).drop_duplicates("locus")
