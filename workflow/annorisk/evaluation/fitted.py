"""A model as a protocol leaves it: a fit for each fold, and the rule for which fit may score a variant."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from annorisk.errors import InputError
from annorisk.models.base import HitClassifier

QUANTILES = np.linspace(0, 1, 1001)
_RIDGE = 1e-3
_BLOCK_ROWS = 1 << 16


def _no_values() -> np.ndarray:
    return np.zeros(0)


@dataclass
class Fit:
    estimator: HitClassifier | None
    """None where no column was left to it. It then scores every variant alike."""
    columns: np.ndarray
    """The places of the features that it uses."""
    fill: np.ndarray
    """For each of those, the training rows' median, which stands in for a missing value."""
    chromosomes: list[str]
    """The chromosomes of its training rows."""
    reference: np.ndarray = field(default_factory=_no_values)
    """The `QUANTILES` of its scores of all controls."""
    centres: np.ndarray = field(default_factory=_no_values)
    slopes: np.ndarray = field(default_factory=_no_values)
    """With `centres`, the plane that comes closest to its scores. It tells what drove a score."""

    @property
    def gives_probability(self) -> bool:
        return hasattr(self.estimator, "predict_proba")

    def inputs(self, features: np.ndarray) -> np.ndarray:
        used = features if len(self.columns) == features.shape[1] else features[:, self.columns]
        known = np.isfinite(used)
        return used if known.all() else np.where(known, used, self.fill)

    def score(self, features: np.ndarray) -> np.ndarray:
        """The probability of a hit, or the margin of a model that gives none."""
        if self.estimator is None or not len(features):
            return np.zeros(len(features))
        if self.gives_probability:
            return self.estimator.predict_proba(self.inputs(features))[:, 1]
        return self.estimator.decision_function(self.inputs(features))

    def approximate(self, features: np.ndarray, scores: np.ndarray) -> None:
        """Set `centres` and `slopes` from the training rows. A linear model is its own plane."""
        inputs = self.inputs(features)
        self.centres = inputs.mean(axis=0, dtype=float)
        if hasattr(self.estimator, "coef_"):
            self.slopes = self.estimator.coef_[0]  # type: ignore[union-attr]
            return
        # In blocks, as all rows in double precision would be most of a job's memory.
        blocks = [slice(start, start + _BLOCK_ROWS) for start in range(0, len(inputs), _BLOCK_ROWS)]
        squares = np.sum([np.square(inputs[rows] - self.centres).sum(axis=0) for rows in blocks], axis=0)
        spread = np.maximum(np.sqrt(squares / len(inputs)), np.finfo(np.float32).tiny)
        products, with_scores = np.zeros((len(spread), len(spread))), np.zeros(len(spread))
        for rows in blocks:
            scaled = (inputs[rows] - self.centres) / spread
            products += scaled.T @ scaled
            with_scores += scaled.T @ scores[rows]
        correlations = products / len(inputs) + _RIDGE * np.eye(len(spread))
        self.slopes = np.linalg.solve(correlations, with_scores / len(inputs)) / spread


@dataclass
class FittedModel:
    features: list[str]
    folds: dict[int, Fit]
    """Under a protocol of whole chromosomes, the fit that leaves out each fold."""
    overall: Fit
    """The fit to all training rows."""
    controls: np.ndarray = field(default_factory=_no_values)
    """The test controls' scores on the common scale, sorted."""
    about: dict[str, Any] = field(default_factory=dict)
    """The classifier, annotations, model and protocol, and the declaration of the files behind the features."""

    def fit_for(self, chrom: str) -> Fit:
        """The fullest fit that never saw this chromosome. A random split has none, and gives its only fit."""
        fits = (self.overall, *self.folds.values())
        return next((fit for fit in fits if chrom not in fit.chromosomes), self.overall)

    def matrix(self, features: pd.DataFrame) -> np.ndarray:
        """The model's columns, by name."""
        if absent := [name for name in self.features if name not in features]:
            raise InputError(f"the model needs {len(absent)} columns that are missing: {', '.join(absent[:10])}")
        return features[self.features].to_numpy(np.float32)

    def by_fit(self, chromosomes: pd.Series) -> Iterator[tuple[Fit, np.ndarray | slice]]:
        """Each chromosome's fit, with the places of that chromosome's rows."""
        codes, names = pd.factorize(chromosomes)
        for code, chrom in enumerate(names):
            yield self.fit_for(chrom), np.flatnonzero(codes == code) if len(names) > 1 else slice(None)

    def score(self, features: pd.DataFrame, variants: pd.DataFrame, common_scale: bool = False) -> pd.Series:
        """Each variant's score by its own fit: as that gives it, or on the scale that all fits share."""
        matrix, scores = self.matrix(features), np.empty(len(features))
        for fit, rows in self.by_fit(variants.loc[features.index, "chrom"]):
            own = fit.score(matrix[rows])
            scores[rows] = self.on_common_scale(fit, own) if common_scale else own
        return pd.Series(scores, index=features.index, name="score")

    def on_common_scale(self, fit: Fit, scores: np.ndarray) -> np.ndarray:
        """Fits shrink by different amounts. This gives the score that the folds' average has at the same quantile."""
        knots, tied = np.unique(fit.reference, return_inverse=True)
        levels = np.bincount(tied, self._common_quantiles) / np.bincount(tied)
        if fit.gives_probability:
            inner = (knots > 0) & (knots < 1)
            return np.interp(scores, [0, *knots[inner], 1], [0, *levels[inner], 1])
        return np.interp(scores, knots, levels) + scores - np.clip(scores, knots[0], knots[-1])

    def percentile(self, common_scores: np.ndarray) -> np.ndarray:
        """The share of test controls that score lower, ties counting a half."""
        knots, counts = np.unique(self.controls, return_counts=True)
        if not len(knots):
            return np.full(len(common_scores), np.nan)
        return np.interp(common_scores, knots, 100 * (counts.cumsum() - counts / 2) / counts.sum(), left=0, right=100)

    @cached_property
    def _common_quantiles(self) -> np.ndarray:
        return np.mean([fit.reference for fit in self.folds.values() or [self.overall]], axis=0)
