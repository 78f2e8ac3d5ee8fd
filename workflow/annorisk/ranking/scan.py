"""A whole GWAS as a few lean arrays, and the check that it is whole."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import ndtri

from annorisk.errors import InputError
from annorisk.variants.chromosomes import CHROMOSOMES, chromosome_rank, genome_position

RANKS = len(CHROMOSOMES) + 1
# Percentiles as normal deviates, in steps fine enough for weights. One further level stands for "unscored".
DEVIATES = np.linspace(-3, 3, 121)
UNSCORED = len(DEVIATES)

FEWEST_VARIANTS = 1_000
# Half of all p-values lie above 0.5 without signal, and a sixth still do at a genomic inflation of 10.
LEAST_SHARE_ABOVE_HALF = 0.1
USUAL_CUTS = (0.1, 0.05, 0.01, 0.001)


@dataclass(frozen=True)
class Scan:
    """The variants that have a place and a p-value, in any order. `rank` is the chromosome's number."""

    rank: np.ndarray
    pos: np.ndarray
    site: np.ndarray
    mlog10p: np.ndarray
    percentile: np.ndarray

    @classmethod
    def of(cls, variants: pd.DataFrame) -> Scan:
        return cls(
            chromosome_rank(variants["chrom"]).astype(np.int8),
            variants["pos"].to_numpy(np.int32),
            genome_position(variants),
            variants["mlog10p"].to_numpy(np.float64),
            variants["percentile"].to_numpy(np.float32),
        )

    def __len__(self) -> int:
        return len(self.site)

    @cached_property
    def level(self) -> np.ndarray:
        """Each variant's place in `DEVIATES`, or `UNSCORED`."""
        steps = (np.clip(ndtri(self.percentile / 100), DEVIATES[0], DEVIATES[-1]) - DEVIATES[0]) / np.diff(DEVIATES[:2])
        return np.nan_to_num(np.rint(steps), nan=UNSCORED).astype(np.uint8)

    @cached_property
    def counts(self) -> np.ndarray:
        """The number of variants, by chromosome and level."""
        cells = self.rank.astype(np.int64) * (UNSCORED + 1) + self.level
        return np.bincount(cells, minlength=RANKS * (UNSCORED + 1)).reshape(RANKS, -1)

    def in_order(self, wanted: np.ndarray) -> np.ndarray:
        """The wanted rows in genome order, which the order of the input cannot change."""
        rows = np.flatnonzero(wanted)
        return rows[np.lexsort((self.percentile[rows], self.mlog10p[rows], self.site[rows]))]


def require_whole(scan: Scan, file: str) -> None:
    """Weights give to some tests what they take from others, so every test of the GWAS must be there."""
    if cause := _sign_of_selection(scan):
        raise InputError(
            f"{cause}, so this looks like a list of top hits or a selection, which cannot be weighted. "
            "Give the whole GWAS, or leave out `discover` to have these variants scored only",
            file,
        )


def _sign_of_selection(scan: Scan) -> str | None:
    if len(scan) < FEWEST_VARIANTS:
        return f"only {len(scan):,} variants have a position and a p-value"
    above_half = np.mean(scan.mlog10p < np.log10(2))
    if above_half < LEAST_SHARE_ABOVE_HALF:
        return f"only {above_half:.1%} of the p-values are above 0.5, where a whole GWAS has up to half"
    chromosomes = np.count_nonzero(scan.counts.sum(axis=1))
    for cut in USUAL_CUTS:
        under, over = (_between(scan, low, 2 * low) for low in (cut / 2, cut))
        # One large block of LD can make such a step, but not on most chromosomes at once.
        if np.count_nonzero(under > 2 * over + 10) > max(chromosomes / 2, 1):
            return f"variants with p above {cut:g} have been thinned out"
    return None


def _between(scan: Scan, low: float, high: float) -> np.ndarray:
    inside = (scan.mlog10p >= -np.log10(high)) & (scan.mlog10p < -np.log10(low))
    return np.bincount(scan.rank[inside], minlength=RANKS)
