"""What the test scores look like: their quantiles, curves and correlations."""

from collections.abc import Callable
from itertools import combinations
from typing import Literal

import numpy as np
import pandas as pd

from annorisk.evaluation.metrics import Record, fit_names, pair_names
from annorisk.evaluation.rows import ScoredRows

QUANTILES = {"min": 0, "q05": 0.05, "q25": 0.25, "median": 0.5, "q75": 0.75, "q95": 0.95, "max": 1}


def score_quantiles(rows: ScoredRows) -> list[Record]:
    records = []
    for part, fit in rows.each_fit():
        for label in (1, 0):
            scores = part.scores[fit][part.is_hit == label]
            # Nothing lies between an infinite published score and its neighbour.
            method: Literal["linear", "nearest"] = "linear" if np.isfinite(scores).all() else "nearest"
            quantiles = dict(zip(QUANTILES, np.quantile(scores, [*QUANTILES.values()], method=method), strict=True))
            records.append(fit_names(fit) | {"label": label, "n": len(scores)} | quantiles)
    return records


def score_correlations(rows: ScoredRows) -> list[Record]:
    """Pearson's and Spearman's, for each pair on the rows that both scored; NaN for a constant score."""
    records = []
    for part, pairs in rows.by_coverage(list(combinations(rows.scores, 2))):
        if not part.has_both_classes:
            continue
        scores = pd.DataFrame(dict(enumerate(part.scores.values())))
        place = {fit: column for column, fit in enumerate(part.scores)}
        pearson, spearman = scores.corr().to_numpy(), scores.rank().corr().to_numpy()
        for first, second in pairs:
            cell = place[first], place[second]
            correlations = {"n": len(scores), "pearson": pearson[cell], "spearman": spearman[cell]}
            records.append(pair_names(first, second) | correlations)
    return records


def traced(rows: ScoredRows, trace: Callable[[np.ndarray, np.ndarray], pd.DataFrame]) -> list[Record]:
    """The points that `trace` makes of each fit's labels and scores."""
    return [
        fit_names(fit) | point
        for part, fit in rows.each_fit()
        for point in trace(part.is_hit, part.scores[fit]).to_dict("records")
    ]
