"""The one loop that fits any model under any protocol. Test rows reach a fit only to be scored."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module

import numpy as np
import pandas as pd

from annorisk.config.algorithms import Algorithm
from annorisk.errors import CannotFit
from annorisk.evaluation.auc import auc
from annorisk.evaluation.fitted import QUANTILES, Fit, FittedModel
from annorisk.models.base import HitClassifier
from annorisk.variants.chromosomes import CHROMOSOMES, chromosome_rank


@dataclass
class Validated:
    tested: list[Fit]
    """The fit behind each fold's test scores."""
    model: FittedModel
    scores: pd.Series
    train_auc: float


@dataclass
class CrossValidation:
    algorithm: Algorithm
    protocol: str
    seed: int = 1
    threads: int = 1

    def run(
        self, features: pd.DataFrame, variants: pd.DataFrame, chooser: FittedModel | None = None, to_keep: bool = True
    ) -> Validated:
        """`chooser` is the model whose non-zero coefficients, fold by fold, give this one its columns.

        A model that is not `to_keep` is spared the fit to all rows.
        """
        variants = variants[variants.index.isin(features.index)]
        matrix, folds = features.loc[variants.index].to_numpy(), variants["fold"].to_numpy()
        labels = variants["label"].to_numpy()
        numbers = np.unique(folds[folds > 0])
        if not len(numbers):
            raise CannotFit("The annotation set covers none of the test rows.")
        if (folds == numbers[0]).all():
            raise CannotFit("All hits lie on one chromosome, so none can be held out.")
        choosers: Sequence[Fit | None] = (chooser.folds or [chooser.overall]) if chooser else [None] * len(numbers)

        scores, fits, train_aucs = np.full(len(variants), np.nan), [], []
        for number, choosing in zip(numbers, choosers, strict=True):
            test = folds == number
            fit = self._fit(matrix[~test], variants[~test], choosing)
            every = fit.score(matrix)
            scores[test] = every[test]
            fit.reference = _quantiles(every[test & (labels == 0)], every[labels == 0])
            train_aucs.append(auc(labels[~test], every[~test]))
            fits.append(fit)

        model = FittedModel(list(features.columns), [], fits[0])
        if self.protocol != "paper" and to_keep:
            model.folds, model.overall = fits, self._fit(matrix, variants, chooser.overall if chooser else None)
            model.overall.reference = np.quantile(model.overall.score(matrix[labels == 0]), QUANTILES)
        tested = pd.Series(scores, index=variants.index, name="score")[folds > 0]
        return Validated(fits, model, tested, float(np.mean(train_aucs)))

    def _fit(self, matrix: np.ndarray, variants: pd.DataFrame, chooser: Fit | None) -> Fit:
        labels, ranks = variants["label"].to_numpy(), chromosome_rank(variants["chrom"])
        columns = _varying(matrix) if chooser is None else _non_zero(chooser)
        if chooser is None and not len(columns):
            raise CannotFit("No column varies among the training rows.")
        fit = Fit(None, columns, _medians(matrix[:, columns]), [CHROMOSOMES[rank - 1] for rank in np.unique(ranks)])
        if len(columns):
            groups = None if self.protocol == "paper" else ranks
            fit.estimator = self._estimator().fit(fit.inputs(matrix), labels, groups=groups)
        return fit

    def _estimator(self) -> HitClassifier:
        module, name = self.algorithm.estimator.split(".")
        parameters = self.algorithm.parameters | (self.algorithm.under_paper if self.protocol == "paper" else {})
        build = getattr(import_module(f"annorisk.models.{module}"), name)
        return build(**parameters, random_state=self.seed, n_jobs=self.threads)


def _varying(matrix: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.fmax.reduce(matrix) > np.fmin.reduce(matrix))


def _non_zero(fit: Fit) -> np.ndarray:
    return fit.columns[fit.estimator.coef_[0] != 0] if fit.estimator is not None else fit.columns


def _medians(matrix: np.ndarray) -> np.ndarray:
    return np.array([np.median(column[np.isfinite(column)]) for column in matrix.T], dtype=matrix.dtype)


def _quantiles(unseen: np.ndarray, every: np.ndarray) -> np.ndarray:
    return np.quantile(unseen if len(unseen) else every, QUANTILES)
