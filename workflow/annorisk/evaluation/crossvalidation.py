"""The one loop that fits any model under any protocol. Test rows reach a fit only to be scored."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annorisk.config.algorithms import Algorithm
from annorisk.errors import CannotFit
from annorisk.evaluation.auc import auc
from annorisk.evaluation.fitted import QUANTILES, Fit, FittedModel
from annorisk.models import estimator_class
from annorisk.models.base import HitClassifier
from annorisk.progress import with_progress
from annorisk.variants.chromosomes import CHROMOSOMES, chromosome_rank

ALL_ROWS = 0  # in place of a fold's number, for the fit that leaves nothing out


@dataclass(frozen=True)
class Recipe:
    algorithm: Algorithm
    columns: np.ndarray | None = None
    """The places of the features that it may use. None is all."""


Plan = Callable[[int], Recipe]
"""The recipe for the fit that leaves out a fold."""


def plan_of(algorithm: Algorithm, chooser: FittedModel | None = None) -> Plan:
    """With a `chooser`, each fit gets the columns to which that model's fit to the same rows gave a weight."""

    def recipe(fold: int) -> Recipe:
        if chooser is None:
            return Recipe(algorithm)
        fit = chooser.folds.get(fold, chooser.overall)
        return Recipe(algorithm, fit.columns if fit.estimator is None else fit.columns[fit.estimator.coef_[0] != 0])

    return recipe


@dataclass
class Validated:
    tested: list[Fit]
    """The fits behind the test scores."""
    model: FittedModel
    scores: pd.Series
    train_auc: float


class CrossValidation:
    def __init__(
        self, features: pd.DataFrame, variants: pd.DataFrame, protocol: str, seed: int = 1, threads: int = 1
    ) -> None:
        variants = variants[variants.index.isin(features.index)]
        self.protocol, self.seed, self.threads = protocol, seed, threads
        self.index, self.names = variants.index, list(features.columns)
        self.matrix = features.reindex(variants.index).to_numpy()
        self.labels, self.folds = variants["label"].to_numpy(), variants["fold"].to_numpy()
        self.ranks = chromosome_rank(variants["chrom"])
        self.test_folds = np.unique(self.folds[self.folds > 0]).tolist()
        if not self.test_folds:
            raise CannotFit("The annotation set covers none of the test rows.")
        if (self.folds == self.test_folds[0]).all():
            raise CannotFit("All hits lie on one chromosome, so none can be held out.")

    def run(self, plan: Plan, to_keep: bool = True) -> Validated:
        """A model that is not `to_keep` is spared the fit to all rows."""
        scores, fits, train_aucs = np.full(len(self.labels), np.nan), {}, []
        for fold in with_progress(self.test_folds, "Fitting", "folds", len(self.test_folds)):
            test = self.folds == fold
            fits[fold], every = self._fit_and_describe(plan(fold), ~test)
            scores[test] = every[test]
            train_aucs.append(auc(self.labels[~test], every[~test]))

        if self.protocol == "paper" or not to_keep:
            model = FittedModel(self.names, {}, fits[self.test_folds[0]])
        else:
            model = FittedModel(self.names, fits, self._fit_and_describe(plan(ALL_ROWS), self.folds > 0)[0])
        unseen = [
            model.on_common_scale(fit, scores[(self.folds == fold) & (self.labels == 0)]) for fold, fit in fits.items()
        ]
        model.controls = np.sort(np.concatenate(unseen))
        tested = pd.Series(scores, index=self.index, name="score")[self.folds > 0]
        return Validated(list(fits.values()), model, tested, float(np.mean(train_aucs)))

    def fit(self, recipe: Recipe, rows: np.ndarray) -> Fit:
        matrix, ranks = self.matrix[rows], self.ranks[rows]
        if not len(matrix):
            raise CannotFit("No rows are left to train on.")
        columns = np.flatnonzero(np.fmax.reduce(matrix) > np.fmin.reduce(matrix))
        if recipe.columns is not None:
            columns = np.intersect1d(columns, recipe.columns)
        elif not len(columns):
            raise CannotFit("No column varies among the training rows.")
        fit = Fit(None, columns, self._medians(rows, columns), [CHROMOSOMES[rank - 1] for rank in np.unique(ranks)])
        if len(columns):
            groups = None if self.protocol == "paper" else ranks
            fit.estimator = self._estimator(recipe.algorithm).fit(fit.inputs(matrix), self.labels[rows], groups=groups)
        return fit

    def _fit_and_describe(self, recipe: Recipe, rows: np.ndarray) -> tuple[Fit, np.ndarray]:
        """A fit with what is needed to read its scores later, and its score of every row."""
        fit = self.fit(recipe, rows)
        every = fit.score(self.matrix)
        # The same controls for every fit, so that quantiles put fits on one scale and chromosomes keep their own.
        fit.reference = np.quantile(every[self.labels == 0], QUANTILES)
        fit.approximate(self.matrix[rows], every[rows])
        return fit, every

    def _estimator(self, algorithm: Algorithm) -> HitClassifier:
        parameters = algorithm.parameters | (algorithm.under_paper if self.protocol == "paper" else {})
        return estimator_class(algorithm.estimator)(**parameters, random_state=self.seed, n_jobs=self.threads)

    def _medians(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """From the whole matrix, in which a column's values lie together."""
        values = (self.matrix[:, at][rows] for at in columns)
        return np.array([np.median(each[np.isfinite(each)]) for each in values], dtype=self.matrix.dtype)
