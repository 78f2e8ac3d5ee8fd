"""Class-balanced logistic regression with an elastic-net penalty, tuned as `cv.glmnet` tunes it."""

from collections.abc import Sequence
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import logit

from annorisk.models.base import LinearScores, column_sd, varying_columns
from annorisk.models.folds import Seed, tuning_folds
from annorisk.models.lambda_path import LAMBDAS, Paths, refine
from annorisk.models.log_odds import balanced_weights, probabilities
from annorisk.models.logistic_loss import Design, Floats, LogisticLoss, PreciseLogisticLoss
from annorisk.models.parallel import threads

ALPHAS = tuple(step / 20 for step in range(21))
SUREST_MARGIN = logit(1 - 1e-5)  # cv.glmnet caps what one held-out row can cost

# A path is clearly overfitted once its deviance has risen above its lowest by both of these.
OVERFIT_SHARE = 0.1
OVERFIT_ERRORS = 2
STEPS_BETWEEN_LOOKS = 4


class ElasticNet(LinearScores):
    """Each alpha gets the largest lambda whose cross-validated deviance is within one standard error of
    that alpha's lowest. Of those pairs, the one with the lowest deviance is fitted to all rows.
    With `stop_early`, a path that is clearly overfitted is not followed to its end.

    After `fit`, `alpha_` and `lambda_` are that pair. `lambdas_`, `deviance_` and `deviance_se_` have a row
    for each alpha and a column for each step of the path, NaN after its end.
    """

    def __init__(
        self,
        alphas: Sequence[float] = ALPHAS,
        folds: int = 10,
        stop_early: bool = True,
        random_state: Seed = 0,
        n_jobs: int = 1,
    ) -> None:
        self.alphas = alphas
        self.folds = folds
        self.stop_early = stop_early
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

        paths = self._cross_validate(design, weights, fold, alphas)
        steps = one_standard_error_steps(self.deviance_, self.deviance_se_)
        winner = np.argmin(self.deviance_[np.arange(len(alphas)), steps])
        step = steps[winner]
        self.alpha_, self.lambda_ = alphas[winner], self.lambdas_[winner, step]
        self.cv_deviance_, self.folds_ = self.deviance_[winner, step], int(fold.max()) + 1

        coefficients = np.zeros(design.matrix.shape[1])  # a path starts at the null model, whose odds are 1
        if step > 0:
            start = paths.at(paths.levels[step])[winner]
            coefficients = refine(PreciseLogisticLoss(design, weights), start, self.alpha_, self.lambda_)
        self._set_line(*design.in_original_units(coefficients, rows.shape[1]))
        self.scale_ = column_sd(rows)
        return self

    def _cross_validate(self, design: Design, weights: Floats, fold: NDArray[np.intp], alphas: Floats) -> Paths:
        """The paths on all rows. Sets `lambdas_` to theirs, and `deviance_` and `deviance_se_` at each."""

        def paths_on(training: NDArray[np.bool_]) -> Paths:
            return Paths(LogisticLoss(design, weights * training), alphas, training.sum() < len(design.columns))

        held_out = fold == np.arange(fold.max() + 1)[:, None]
        tests = [LogisticLoss(design, weights * rows) for rows in held_out]
        fold_weights = np.bincount(fold, weights)
        mean, error = np.full((2, len(alphas), LAMBDAS), np.nan)
        lengths = np.full(len(alphas), LAMBDAS)
        with threads(self.n_jobs) as each:
            whole, *by_fold = each(paths_on, [np.ones(len(fold), bool), *~held_out])
            done = 0
            while done < lengths.max():
                steps, done = slice(done, done + STEPS_BETWEEN_LOOKS), done + STEPS_BETWEEN_LOOKS
                whole.at(whole.levels[steps][-1])
                deviances = np.array(list(each(partial(_held_out_deviance, whole.levels[steps]), by_fold, tests)))
                mean[:, steps], error[:, steps] = _mean_and_error(deviances.swapaxes(1, 2), fold_weights)

                lengths = np.minimum(lengths, whole.lengths)
                if self.stop_early:
                    lengths[(lengths > done) & _overfitted(mean[:, :done], error[:, :done])] = done
                for paths in (whole, *by_fold):
                    paths.end(lengths <= done)
        on_path = np.arange(LAMBDAS) < lengths[:, None]
        self.lambdas_, self.deviance_, self.deviance_se_ = np.where(on_path, [whole.lambdas.T, mean, error], np.nan)
        return whole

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


def _held_out_deviance(levels: Floats, paths: Paths, test: LogisticLoss) -> list[Floats]:
    return [2 * test.evaluate(paths.at(level), SUREST_MARGIN)[0] for level in levels]


def _overfitted(deviance: Floats, error: Floats) -> NDArray[np.bool_]:
    lowest = np.arange(len(deviance)), deviance.argmin(axis=1)
    allowed = np.maximum(OVERFIT_SHARE * deviance[lowest], OVERFIT_ERRORS * error[lowest])
    return deviance[:, -1] > deviance[lowest] + allowed


def _mean_and_error(by_fold: Floats, fold_weights: NDArray) -> tuple[Floats, Floats]:
    mean = np.average(by_fold, axis=0, weights=fold_weights)
    variance = np.average((by_fold - mean) ** 2, axis=0, weights=fold_weights)
    return mean, np.sqrt(variance / (len(by_fold) - 1))
