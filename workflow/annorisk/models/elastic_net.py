"""Class-balanced logistic regression with an elastic-net penalty, tuned as `cv.glmnet` tunes it."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import logit

from annorisk.models.base import LinearScores, column_sd, varying_columns
from annorisk.models.folds import Seed, tuning_folds
from annorisk.models.lambda_path import Paths, fit_paths, refine
from annorisk.models.log_odds import balanced_weights, probabilities
from annorisk.models.logistic_loss import Design, Floats, LogisticLoss, PreciseLogisticLoss
from annorisk.models.parallel import threads

ALPHAS = tuple(step / 20 for step in range(21))
SUREST_MARGIN = logit(1 - 1e-5)  # cv.glmnet caps what one held-out row can cost


class ElasticNet(LinearScores):
    """Each alpha gets the largest lambda whose cross-validated deviance is within one standard error of
    that alpha's lowest. Of those pairs, the one with the lowest deviance is fitted to all rows.

    After `fit`, `alpha_` and `lambda_` are that pair. `lambdas_`, `deviance_` and `deviance_se_` have a row
    for each alpha and a column for each step of the path, NaN after its end.
    """

    def __init__(
        self, alphas: Sequence[float] = ALPHAS, folds: int = 10, random_state: Seed = 0, n_jobs: int = 1
    ) -> None:
        self.alphas = alphas
        self.folds = folds
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Rows that share a value of `groups` stay in one tuning fold."""
        alphas = np.array(self.alphas, dtype=float, ndmin=1)
        if not (len(alphas) and ((alphas >= 0) & (alphas <= 1)).all()):
            raise ValueError(f"alphas must be one or more numbers from 0 to 1, not {self.alphas!r}.")
        rows, is_hit = self._training_rows(X, y)
        fold = tuning_folds(is_hit, groups, self.folds, self.random_state)
        design = Design.of(rows, is_hit, varying_columns(rows))
        weights = balanced_weights(is_hit)

        paths, deviances = _cross_validate(design, weights, fold, alphas, self.n_jobs)
        mean, error = _mean_and_error(deviances, np.bincount(fold, weights))
        on_path = np.arange(len(paths.lambdas)) < paths.lengths[:, None]
        self.lambdas_, self.deviance_, self.deviance_se_ = np.where(on_path, [paths.lambdas.T, mean.T, error.T], np.nan)
        steps = one_standard_error_steps(self.deviance_, self.deviance_se_)
        winner = np.argmin(self.deviance_[np.arange(len(alphas)), steps])
        step = steps[winner]
        self.alpha_, self.lambda_ = alphas[winner], self.lambdas_[winner, step]
        self.cv_deviance_, self.folds_ = self.deviance_[winner, step], len(deviances)

        coefficients = np.zeros(design.matrix.shape[1])  # a path starts at the null model, whose odds are 1
        if step > 0:
            start = paths.coefficients[step, winner]
            coefficients = refine(PreciseLogisticLoss(design, weights), start, self.alpha_, self.lambda_)
        self._set_line(*design.in_original_units(coefficients, rows.shape[1]))
        self.scale_ = column_sd(rows)
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The probabilities of control and hit, were the two equally common."""
        return probabilities(self.decision_function(X))

    def importances(self) -> dict[str, Floats]:
        """Log odds for each standard deviation of a column, and for each unit of it."""
        return {"scaled_coefficient": self.coef_[0] * self.scale_, "coefficient": self.coef_[0].copy()}

    def tuned(self) -> dict[str, float]:
        return {
            "alpha": float(self.alpha_),
            "lambda": float(self.lambda_),
            "cv_deviance": float(self.cv_deviance_),
            "folds": self.folds_,
        }


def one_standard_error_steps(deviance: Floats, error: Floats) -> NDArray[np.intp]:
    """For each row, the first step whose deviance is within one standard error of the row's lowest."""
    lowest = np.nanargmin(deviance, axis=1)[:, None]
    return np.argmax(deviance <= np.take_along_axis(deviance + error, lowest, axis=1), axis=1)


def _cross_validate(
    design: Design, weights: Floats, fold: NDArray[np.intp], alphas: Floats, n_jobs: int
) -> tuple[Paths, Floats]:
    """The paths on all rows, and the held-out deviance at their lambdas by fold, step and alpha."""

    def paths_without(number: int) -> Paths:
        training = fold != number
        return fit_paths(LogisticLoss(design, weights * training), alphas, training.sum() < len(design.columns))

    def held_out_deviance(number: int) -> list[Floats]:
        test = LogisticLoss(design, weights * (fold == number))
        return [2 * test.evaluate(by_fold[number].at(step), SUREST_MARGIN)[0] for step in whole.lambdas]

    with threads(n_jobs) as each:
        whole, *by_fold = each(paths_without, range(-1, fold.max() + 1))  # no row is in fold -1
        return whole, np.array(list(each(held_out_deviance, range(len(by_fold)))))


def _mean_and_error(by_fold: Floats, fold_weights: NDArray) -> tuple[Floats, Floats]:
    mean = np.average(by_fold, axis=0, weights=fold_weights)
    variance = np.average((by_fold - mean) ** 2, axis=0, weights=fold_weights)
    return mean, np.sqrt(variance / (len(by_fold) - 1))
