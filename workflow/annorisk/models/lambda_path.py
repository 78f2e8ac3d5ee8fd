"""glmnet's path of penalties for each alpha, and the fits along it."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from annorisk.models.lanes import LANES
from annorisk.models.logistic_loss import Floats, LogisticLoss
from annorisk.models.newton import Penalty, Point, Solver

FINAL_AIM = 1e-16
LONGEST_STRIDE = 8

# glmnet's defaults.
LAMBDAS = 100
FEWEST_LAMBDAS = 5
LEAST_GAIN = 1e-5
MOST_EXPLAINED = 0.999
RIDGE_ALPHA = 1e-3  # no penalty zeroes a ridge fit, so its path starts where this alpha's would


@dataclass(frozen=True)
class Paths:
    """Arrays are indexed by step, then alpha. An alpha's fits after its `lengths` steps repeat its last."""

    lambdas: Floats
    coefficients: Floats
    lengths: NDArray[np.intp]

    def at(self, lambdas: Floats) -> Floats:
        """Each alpha's coefficients at a lambda of its own, interpolated as glmnet's `predict` does."""
        lanes = np.arange(len(lambdas))
        after = np.clip((self.lambdas > lambdas).sum(axis=0), 1, len(self.lambdas) - 1)
        high, low = self.lambdas[after - 1, lanes], self.lambdas[after, lanes]
        share = np.clip((high - lambdas) / (high - low), 0, 1)[:, None]
        return (1 - share) * self.coefficients[after - 1, lanes] + share * self.coefficients[after, lanes]


def fit_paths(loss: LogisticLoss, alphas: Floats, wide: bool) -> Paths:
    """Follow every alpha from the null model down, until its deviance stops falling.

    The path spans four orders of magnitude, or two if the data are `wide`: more columns than rows.
    """
    solver = Solver(loss)
    steepest = max(np.abs(solver.null.gradient[0, 1:]).max(), 1e-6)
    falling = np.geomspace(steepest, steepest * (1e-2 if wide else 1e-4), LAMBDAS)
    lambdas = falling[:, None] / np.maximum(alphas, RIDGE_ALPHA)

    fits = Point(*(np.full((*lambdas.shape, *null.shape[1:]), null) for null in solver.null))
    lengths = np.full(len(alphas), LAMBDAS)
    done = 1
    while len(running := np.flatnonzero(lengths > done)):
        # Lanes that finished alphas have left free take further steps of the others.
        stride = np.clip(LANES // len(running), 1, min(LONGEST_STRIDE, LAMBDAS - done))
        steps = slice(done, done + stride)
        start, guess = (_extrapolate(fits, done, running, stride, degree) for degree in (0, min(2, done - 1)))
        penalty = Penalty.of(alphas[running], lambdas[steps, running])
        for path, solved in zip(fits, solver.solve(start, guess, penalty), strict=True):
            path[steps, running] = solved.reshape(stride, len(running), *solved.shape[1:])
        done += stride
        lengths[running] = _lengths(fits.loss[:done, running])

    steps = np.minimum(np.arange(lengths.max())[:, None], lengths - 1)
    coefficients = fits.coefficients[steps, np.arange(len(alphas))] * solver.inverse_sd
    return Paths(lambdas[: len(steps)], coefficients, lengths)


def refine(loss: LogisticLoss, coefficients: Floats, alpha: float, lambda_: float) -> Floats:
    """One fit of a path, taken much closer to its optimum."""
    solver = Solver(loss)
    start = solver.evaluate(coefficients[None] / solver.inverse_sd)
    point = solver.solve(start, start, Penalty.of(alpha, lambda_), FINAL_AIM)
    return point.coefficients[0] * solver.inverse_sd


def _extrapolate(fits: Point, done: int, alphas: NDArray[np.intp], stride: int, degree: int) -> Point:
    """The next `stride` steps of these alphas, a lane each, on a polynomial through their latest fits."""
    weights, latest = _polynomial_weights(stride, degree), slice(done - degree - 1, done)
    return Point(
        *((weights @ path[latest, alphas].reshape(degree + 1, -1)).reshape(-1, *path.shape[2:]) for path in fits)
    )


@cache
def _polynomial_weights(stride: int, degree: int) -> Floats:
    known, wanted = np.arange(-degree, 1), np.arange(1, stride + 1)
    return np.vander(wanted, degree + 1) @ np.linalg.inv(np.vander(known, degree + 1))


def _lengths(losses: Floats) -> NDArray[np.intp]:
    """Where each column's path ends, as far as its losses so far can tell."""
    explained = 1 - losses / losses[0]
    last = (np.diff(explained, axis=0, prepend=0) < LEAST_GAIN) | (explained > MOST_EXPLAINED)
    last[: FEWEST_LAMBDAS - 1] = False
    return np.where(last.any(axis=0), last.argmax(axis=0) + 1, LAMBDAS)
