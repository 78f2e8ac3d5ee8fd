"""What the control pool and the reference panel know of a variant: its place, its frequency and its LD."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from annorisk.config.reference import Genome
from annorisk.config.sources import Source
from annorisk.variants.chromosomes import genome_position
from annorisk.variants.reading import iter_variants
from annorisk.variants.same_build import check_same_build

if TYPE_CHECKING:
    from annorisk.variants.panel import Panel


class KnownVariants:
    def __init__(self, pool: Source | None, genome: Genome, panel: Panel | None, properties: Sequence[str]) -> None:
        """`properties` are those that the model has as features."""
        self._source, self._genome, self._panel, self.properties = pool, genome, panel, list(properties)

    def describe(self, variants: pd.DataFrame) -> pd.DataFrame:
        """The `properties`: from the pool, else the panel, else (for MAF) the variants' own file, else NaN."""
        described = pd.DataFrame(np.nan, index=variants.index, columns=self.properties)
        if len(self._pool):
            sites = genome_position(variants)
            at = np.searchsorted(self._sites, sites).clip(max=len(self._sites) - 1)
            for name in self._pool.columns.intersection(self.properties):
                described[name] = np.where(self._sites[at] == sites, self._pool[name].to_numpy()[at], np.nan)
        if self._panel:
            described = described.fillna(self._panel.lookup(variants)[["maf", "partners"]].astype(float))
        return described.fillna(variants[variants.columns.intersection(["maf"])])

    def place(self, variants: pd.DataFrame, same_build: bool) -> None:
        """Give the variants that have only an rsID, as METAL's do, the pool's position for it."""
        wanted = (variants["problem"] == "no position") & variants["id"].str.startswith("rs")
        if wanted.any() and len(self._pool):
            found = self._by_name.reindex(variants.loc[wanted, "id"]).set_axis(variants.index[wanted]).dropna()
            for prefix in ("", "input_") if same_build else ("",):
                variants.loc[found.index, f"{prefix}chrom"] = found["chrom"]
                variants.loc[found.index, f"{prefix}pos"] = found["pos"].astype("int64")
            variants.loc[found.index, "problem"] = None

    def check_build(self, variants: pd.DataFrame) -> None:
        if len(self._pool):
            check_same_build(variants, self._pool)

    @cached_property
    def _pool(self) -> pd.DataFrame:
        if not self._source:
            return pd.DataFrame()
        blocks = (
            block.loc[
                block["problem"].isna(), block.columns.intersection(["chrom", "pos", "id", "source", *self.properties])
            ]
            for block in iter_variants(self._source, self._genome, self.properties)
        )
        pool = pd.concat(blocks, ignore_index=True).astype({"source": "category"})
        ties = [pool[name].to_numpy() for name in pool.columns.intersection(self.properties)]
        return pool.iloc[np.lexsort([*ties, genome_position(pool)])]

    @cached_property
    def _sites(self) -> np.ndarray:
        return genome_position(self._pool)

    @cached_property
    def _by_name(self) -> pd.DataFrame:
        named = self._pool[["id", "chrom", "pos"]].dropna().drop_duplicates()
        return named.drop_duplicates("id", keep=False).set_index("id")
