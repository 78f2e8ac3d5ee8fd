"""The test rows of one classifier and protocol, with every fit's scores side by side."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from annorisk.evaluation.bootstrap import Bootstrap

Fit = tuple[str, str]  # (annotations, model)
FEWEST_UNITS = 5


@dataclass(frozen=True)
class ScoredRows:
    """`variants` has `is_hit`, `chrom` and `unit`, which is what a bootstrap draws. NaN is no score."""

    variants: pd.DataFrame
    scores: dict[Fit, np.ndarray]
    by_locus: bool
    seed: int = 0
    threads: int = 1

    @property
    def is_hit(self) -> np.ndarray:
        return self.variants["is_hit"].to_numpy()

    @property
    def counts(self) -> dict[str, int]:
        return {"hits": int(self.is_hit.sum()), "controls": int((~self.is_hit).sum())}

    @property
    def has_both_classes(self) -> bool:
        return min(self.counts.values()) > 0

    @property
    def units(self) -> int:
        """How many independent units the rarer class is spread over."""
        return min(self.variants["unit"][rows].nunique() for rows in (self.is_hit, ~self.is_hit))

    def where(self, kept: np.ndarray) -> Self:
        scores = {fit: column[kept] for fit, column in self.scores.items()}
        return replace(self, variants=self.variants[kept], scores=scores)

    def by_coverage(self, sets: list[tuple[Fit, ...]]) -> list[tuple[Self, list[tuple[Fit, ...]]]]:
        """Gather the sets of fits that have scores for the same rows, each with those rows alone."""
        scored = {fit: ~np.isnan(column) for fit, column in self.scores.items()}
        gathered: dict[bytes, tuple[np.ndarray, list[tuple[Fit, ...]]]] = {}
        for fits in sets:
            shared = np.logical_and.reduce([scored[fit] for fit in fits])
            gathered.setdefault(shared.tobytes(), (shared, []))[1].append(fits)
        return [
            (replace(self, scores={f: self.scores[f] for fits in alike for f in fits}).where(shared), alike)
            for shared, alike in gathered.values()
        ]

    def each_fit(self) -> list[tuple[Self, Fit]]:
        """Every fit that has scored both classes, with the rows that it scored."""
        parts = self.by_coverage([(fit,) for fit in self.scores])
        return [(part, fit) for part, _ in parts if part.has_both_classes for fit in part.scores]

    def bootstrap(self) -> Bootstrap | None:
        """None where the units are too few for an interval to mean anything."""
        if self.units < FEWEST_UNITS:
            return None
        return Bootstrap(self.is_hit, self.variants["unit"], seed=self.seed, threads=self.threads)


def align_scores(
    variants: pd.DataFrame, scores: dict[Fit, pd.Series], *, by_locus: bool, seed: int = 0, threads: int = 1
) -> ScoredRows:
    """Keep the test rows that every trained model scored, in an order that the input's cannot change."""
    tested = variants[variants["fold"] > 0]
    for (_, model), column in scores.items():
        if model != "baseline" and column.notna().any():
            tested = tested[tested.index.isin(column.dropna().index)]
    tested = tested.sort_values(["chrom", "pos", "ref", "alt", "label", "id"])
    unit = pd.factorize(tested["locus"])[0] if by_locus else np.arange(len(tested))
    aligned = {fit: column.reindex(tested.index).to_numpy(float) for fit, column in scores.items()}
    return ScoredRows(tested.assign(is_hit=tested["label"] == 1, unit=unit), aligned, by_locus, seed, threads)
