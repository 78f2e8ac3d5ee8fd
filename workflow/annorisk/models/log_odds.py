"""Scores as log odds, hits and controls being equally likely beforehand, and tuning by their loss."""

from collections.abc import Iterable
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

LEAST_GAIN = 1e-4  # in held-out loss, for a more flexible model to count as better
_CLEARLY_WORSE = 2e-3

# Precisions of normal priors on the log odds for one standard deviation of a score.
_TOWARDS_EQUAL = 100.0
_TOWARDS_ZERO = 0.1
_LEAST_SLOPE = 1e-3


class _HasLoss(Protocol):
    @property
    def loss(self) -> float: ...


def probabilities(log_odds: NDArray[np.float64]) -> NDArray[np.float64]:
    """A column for controls and one for hits, as `predict_proba` gives them."""
    return expit(np.column_stack([-log_odds, log_odds]))


def balanced_weights(is_hit: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Row weights that sum to one half in each class."""
    return np.where(is_hit, 0.5 / is_hit.sum(), 0.5 / (~is_hit).sum())


def balanced_log_loss(is_hit: NDArray[np.bool_], log_odds: NDArray) -> float:
    """Guessing gives log 2."""
    return float(np.sum(balanced_weights(is_hit) * np.logaddexp(0, np.where(is_hit, -log_odds, log_odds))))


def best_trial[Trial: _HasLoss](trials: Iterable[Trial]) -> Trial:
    """The least `loss` among trials of ever more flexible settings, which end once one is clearly worse.

    A level stretch does not end them: an interaction may be out of reach of all the stiffer settings.
    """
    best = next(remaining := iter(trials))
    for trial in remaining:
        if trial.loss > best.loss + _CLEARLY_WORSE:
            break
        if trial.loss < best.loss - LEAST_GAIN:
            best = trial
    return best


def fit_log_odds(is_hit: NDArray[np.bool_], scores: NDArray) -> tuple[NDArray[np.float64], float]:
    """The weights, none negative, and the intercept that best turn columns of held-out scores into log odds.

    The weights are drawn towards each other, since few hits cannot tell similar columns apart.
    """
    from scipy.optimize import minimize  # slow to import, and most estimators need none

    centre, spread = scores.mean(axis=0), scores.std(axis=0)
    varies = np.ptp(scores, axis=0) > 0
    if not varies.any():
        return np.zeros(scores.shape[1]), 0.0
    design = np.column_stack([(scores - centre)[:, varies] / spread[varies], np.ones(len(scores))])
    row_weights = balanced_weights(is_hit)
    evidence = 1 / np.sum(row_weights**2)  # the effective number of rows

    def objective(line: NDArray) -> tuple[float, NDArray]:
        # einsum adds in one order, however many threads BLAS has.
        log_odds, slopes = np.einsum("ij,j", design, line), line[:-1]
        pull = (_TOWARDS_EQUAL * (slopes - slopes.mean()) + _TOWARDS_ZERO * slopes) / evidence
        gradient = np.einsum("ij,i", design, row_weights * (expit(log_odds) - is_hit)) + np.append(pull, 0)
        return balanced_log_loss(is_hit, log_odds) + pull @ slopes / 2, gradient

    # A slope of zero would lose the ranking, and a weak signal's best slope can be zero by chance.
    bounds = [(_LEAST_SLOPE, None)] * varies.sum() + [(None, None)]
    start = np.zeros(design.shape[1])
    line = minimize(objective, start, jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-12).x
    weights = np.zeros(scores.shape[1])
    weights[varies] = line[:-1] / spread[varies]
    return weights, float(line[-1] - weights @ centre)
