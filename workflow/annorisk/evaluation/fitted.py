"""A model as a protocol leaves it: a fit for each fold, and the rule for which fit may score a variant."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from annorisk.errors import InputError
from annorisk.models.base import HitClassifier

QUANTILES = np.linspace(0, 1, 1001)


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
    reference: np.ndarray = field(default_factory=lambda: np.zeros(len(QUANTILES)))
    """The `QUANTILES` of its scores of controls."""

    def inputs(self, features: np.ndarray) -> np.ndarray:
        used = features if len(self.columns) == features.shape[1] else features[:, self.columns]
        missing = ~np.isfinite(used)
        return np.where(missing, self.fill, used) if missing.any() else used

    def score(self, features: np.ndarray) -> np.ndarray:
        """The probability of a hit, or the margin of a model that gives none."""
        if self.estimator is None or not len(features):
            return np.zeros(len(features))
        if hasattr(self.estimator, "predict_proba"):
            return self.estimator.predict_proba(self.inputs(features))[:, 1]
        return self.estimator.decision_function(self.inputs(features))


@dataclass
class FittedModel:
    features: list[str]
    folds: list[Fit]
    """Under a protocol of whole chromosomes, the fit that leaves out each fold."""
    overall: Fit
    """The fit to all training rows."""
    about: dict[str, Any] = field(default_factory=dict)
    """The classifier, annotations, model, protocol and build, and the annotation set's declaration."""

    def fit_for(self, chrom: str) -> Fit:
        """The fullest fit that never saw this chromosome. A random split has none, and gives its only fit."""
        return next((fit for fit in (self.overall, *self.folds) if chrom not in fit.chromosomes), self.overall)

    def matrix(self, features: pd.DataFrame) -> np.ndarray:
        """The model's columns, by name."""
        if absent := [name for name in self.features if name not in features]:
            raise InputError(f"the model needs {len(absent)} columns that are missing: {', '.join(absent[:10])}")
        return features[self.features].to_numpy(np.float32)

    def by_fit(self, chromosomes: pd.Series) -> Iterator[tuple[Fit, np.ndarray]]:
        """Each chromosome's fit, with the places of that chromosome's rows."""
        for chrom, rows in chromosomes.groupby(chromosomes.array).indices.items():
            yield self.fit_for(str(chrom)), rows

    def score(self, features: pd.DataFrame, variants: pd.DataFrame) -> pd.Series:
        matrix, scores = self.matrix(features), np.empty(len(features))
        for fit, rows in self.by_fit(variants.loc[features.index, "chrom"]):
            scores[rows] = fit.score(matrix[rows])
        return pd.Series(scores, index=features.index, name="score")
