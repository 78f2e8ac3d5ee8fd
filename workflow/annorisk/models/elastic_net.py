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
from annorisk.models.tuning_curves import Curves, one_standard_error_steps

ALPHAS = tuple(step / 20 for step in range(21))
SUREST_MARGIN = logit(1 - 1e-5)  # cv.glmnet caps what one held-out row can cost
STEPS_BETWEEN_LOOKS = 4


class ElasticNet(LinearScores):
    """Each alpha gets the largest lambda whose cross-validated deviance is within one standard error of
    that alpha's lowest. Of those pairs, the one with the lowest deviance is fitted to all rows.
    With `stop_early`, a path whose deviance has clearly turned upwards is not followed to its end.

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

        paths = self._cross_validate(design, weights, fold, alphas, trust_turns=True)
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

    def _cross_validate(
        self, design: Design, weights: Floats, fold: NDArray[np.intp], alphas: Floats, trust_turns: bool
    ) -> Paths:
        """The paths on all rows. Sets `lambdas_` to theirs, and `deviance_` and `deviance_se_` at each.

        With `trust_turns`, only a few scouts go on once their deviance has turned. Should one of them find a signal
        that shows only at smaller lambdas, all is done again without that trust.
        """

        def paths_on(training: NDArray[np.bool_]) -> Paths:
            return Paths(LogisticLoss(design, weights * training), alphas, int(training.sum()) < len(design.columns))

        held_out = fold == np.arange(fold.max() + 1)[:, None]
        tests = [LogisticLoss(design, weights * rows) for rows in held_out]
        fold_weights = np.bincount(fold, weights)
        deviances = np.zeros((len(tests), len(alphas), LAMBDAS))
        lengths, turned, scouts = np.full(len(alphas), LAMBDAS), np.zeros(len(alphas), bool), _scouts(alphas)
        with threads(self.n_jobs) as each:
            whole, *by_fold = each(paths_on, [np.ones(len(fold), bool), *~held_out])
            done = 0
            while done < lengths.max():
                steps, done = slice(done, done + STEPS_BETWEEN_LOOKS), done + STEPS_BETWEEN_LOOKS
                levels, running = whole.levels[steps], np.flatnonzero(lengths > steps.start)
                _, *by_test = each(partial(_held_out_deviance, levels, running), [whole, *by_fold], [None, *tests])
                deviances[:, :, steps] = deviances[:, :, steps.start - 1, None]
                deviances[:, running, steps] = by_test

                lengths = np.minimum(lengths, whole.lengths)
                if self.stop_early:
                    curves = Curves(deviances[:, :, :done], fold_weights)
                    if turned.any() and curves.fell_again()[scouts].any():
                        return self._cross_validate(design, weights, fold, alphas, trust_turns=False)
                    if trust_turns and (now := curves.turned())[alphas.argmax()]:
                        turned |= now
                    lengths[(lengths > done) & (curves.overfitted() | turned & ~scouts)] = done
                for paths in (whole, *by_fold):
                    paths.end(lengths <= done)
                    paths.hurry(turned)
        curves, on_path = Curves(deviances, fold_weights), np.arange(LAMBDAS) < lengths[:, None]
        tuning = np.where(on_path, [whole.lambdas.T, curves.mean, curves.error], np.nan)
        self.lambdas_, self.deviance_, self.deviance_se_ = tuning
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


def _scouts(alphas: Floats) -> NDArray[np.bool_]:
    """Ridge, and the first and last of the others."""
    return (alphas <= alphas[alphas > 0].min(initial=1)) | (alphas == alphas.max())


def _held_out_deviance(levels: Floats, alphas: NDArray[np.intp], paths: Paths, test: LogisticLoss | None) -> Floats:
    """Alphas × levels. The path on all rows has no `test`, and only keeps up with the folds."""
    coefficients = paths.at(levels)[:, alphas]
    if test is None:
        return np.empty(0)
    return 2 * test.losses(np.concatenate(coefficients), SUREST_MARGIN).reshape(len(levels), -1).T
