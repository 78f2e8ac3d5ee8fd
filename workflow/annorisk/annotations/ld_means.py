"""Annotations weighted by LD: a track's mean over the sites that a variant tags."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from annorisk.formats.ld_store import LdStore

if TYPE_CHECKING:
    from annorisk.variants.panel import Panel

FURTHEST_SITE_BP = 100_000

Measure = Callable[[str, np.ndarray], np.ndarray]
"""From a chromosome and sorted, 0-based positions to their values: a row a position, a column a track."""


class LdMeans:
    """Every variant takes the means of the panel's nearest common site, which is often the variant itself.

    So a variant outside the panel has values like any other's. Sums would grow with the LD score; means do not.
    """

    def __init__(self, panel: Panel, measure: Measure, threads: int = 1) -> None:
        self._panel, self._measure, self._threads = panel, measure, threads
        self._latest: tuple[str, np.ndarray, np.ndarray] | None = None

    def at(self, chrom: str, positions: np.ndarray) -> np.ndarray:
        """Where the panel has no common site nearby, a variant keeps its own values."""
        means = self._measure(chrom, positions)
        sites, values = self._common_sites(chrom)
        if not len(sites):
            return means
        nearest = sites[np.searchsorted((sites[:-1] + sites[1:]) / 2, positions)]
        served = np.abs(nearest - positions) <= FURTHEST_SITE_BP
        if served.any():
            wanted, place = np.unique(nearest[served], return_inverse=True)
            means[served] = self._means(chrom, wanted, sites, values)[place]
        return means

    def _means(self, chrom: str, wanted: np.ndarray, sites: np.ndarray, values: np.ndarray) -> np.ndarray:
        def values_of(neighbours: pd.DataFrame) -> pd.DataFrame:
            rows = values[np.searchsorted(sites, neighbours["pos"].to_numpy() - 1)]
            return pd.DataFrame(rows, neighbours.index).assign(ld_score=np.float32(1))

        variants = pd.DataFrame({"chrom": chrom, "pos": wanted + 1})
        sums = self._panel.weighted_sums(variants, values_of, threads=self._threads).to_numpy()
        own = values[np.searchsorted(sites, wanted)]
        # Unbiased r² can be negative, which can take an LD score below 1 and a mean out of the values' range.
        means = own + (sums[:, :-1] - own * sums[:, -1:]) / np.maximum(sums[:, -1:], 1)
        return np.clip(means, values.min(axis=0), values.max(axis=0))

    def _common_sites(self, chrom: str) -> tuple[np.ndarray, np.ndarray]:
        """Their positions and values, kept for the chromosome's next block."""
        if self._latest is None or self._latest[0] != chrom:
            sites = np.zeros(0, np.int64)
            if chrom in self._panel.files:
                store = LdStore(self._panel.files[chrom])
                common = store.numbers("maf")[: store.facts["usable"]] >= store.facts["min_maf"]
                sites = np.unique(store.numbers("pos")[np.flatnonzero(common)]).astype(np.int64) - 1
            self._latest = chrom, sites, self._measure(chrom, sites) if len(sites) else np.zeros(0)
        return self._latest[1:]
