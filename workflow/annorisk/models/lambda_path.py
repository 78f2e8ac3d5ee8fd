"""glmnet's path of penalties for each alpha, and the fits along it."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from annorisk.models.lanes import LANES
from annorisk.models.logistic_loss import Floats, LogisticLoss
from annorisk.models.newton import TOLERANCE, Penalty, Point, Solver

FINAL_AIM = 1e-16
ROUGH_AIM = 1e-7  # about glmnet's own
LONGEST_STRIDE = 8

# glmnet's defaults.
LAMBDAS = 100
FEWEST_LAMBDAS = 5
LEAST_GAIN = 1e-5
MOST_EXPLAINED = 0.999
RIDGE_ALPHA = 1e-3  # no penalty zeroes a ridge fit, so its path starts where this alpha's would


class Paths:
    """Every alpha's fits from the null model down, made only as far as they are asked for.

    A step's level is lambda times alpha, which all alphas share. The levels span four orders of magnitude, or
    two if the data are `wide`: more columns than rows. An alpha's path ends after `lengths` steps.
    """

    def __init__(self, loss: LogisticLoss, alphas: Floats, wide: bool) -> None:
        self._solver, self._alphas = Solver(loss), alphas
        null = self._solver.null
        steepest = max(np.abs(null.gradient[0, 1:]).max(), 1e-6)
        self.levels = np.geomspace(steepest, steepest * (1e-2 if wide else 1e-4), LAMBDAS)
        self.lambdas = self.levels[:, None] / np.maximum(alphas, RIDGE_ALPHA)
        self.lengths = np.full(len(alphas), LAMBDAS)
        self._fits = Point(*(np.empty((*self.lambdas.shape, *part.shape[1:])) for part in null))
        for path, part in zip(self._fits, null, strict=True):
            path[0] = part
        self._aims = np.full(len(alphas), TOLERANCE)
        self._done = 1

    def at(self, levels: Floats | float) -> Floats:
        """Each alpha's coefficients at each level, interpolated between steps as glmnet's `predict` does."""
        after = np.searchsorted(-self.levels[1:-1], -levels) + 1
        while self._done <= min(after.max(), self.lengths.max() - 1):
            self._advance()
        high, low = self.levels[after - 1], self.levels[after]
        share = np.clip((high - levels) / (high - low), 0, 1)[..., None, None]
        steps = np.minimum(np.array([after - 1, after])[..., None], self.lengths - 1)
        earlier, later = self._fits.coefficients[steps, np.arange(len(self._alphas))]
        return ((1 - share) * earlier + share * later) * self._solver.inverse_sd

    def end(self, which: NDArray[np.bool_]) -> None:
        """Fit these alphas no further."""
        self.lengths[which] = np.minimum(self.lengths[which], self._done)

    def hurry(self, which: NDArray[np.bool_]) -> None:
        """Fit these alphas less closely from here on."""
        self._aims[which] = ROUGH_AIM

    def _advance(self) -> None:
        done, running = self._done, np.flatnonzero(self.lengths > self._done)
        # Lanes that finished alphas have left free take further steps of the others.
        stride = max(min(LANES // len(running), LONGEST_STRIDE, LAMBDAS - done), 1)
        steps = slice(done, done + stride)
        lanes = running[np.arange(stride * len(running)) % len(running)]
        start = Point(*(path[done - 1, lanes] for path in self._fits))
        guess = _extrapolate(self._fits, done, running, stride, degree=min(2, done - 1))
        penalty = Penalty.of(self._alphas[running], self.lambdas[steps, running])
        for path, solved in zip(self._fits, self._solver.solve(start, guess, penalty, self._aims[lanes]), strict=True):
            path[steps, running] = solved.reshape(stride, len(running), *solved.shape[1:])
        self._done += stride
        self.lengths[running] = _lengths(self._fits.loss[: self._done, running])


def refine(loss: LogisticLoss, coefficients: Floats, alpha: float, lambda_: float) -> Floats:
    """One fit of a path, taken much closer to its optimum."""
    solver = Solver(loss)
    start = solver.evaluate(coefficients[None] / solver.inverse_sd)
    point = solver.solve(start, start, Penalty.of(alpha, lambda_), np.array([FINAL_AIM]))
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
    last = explained > MOST_EXPLAINED
    last[1:] |= explained[1:] - explained[:-1] < LEAST_GAIN
    last[: FEWEST_LAMBDAS - 1] = False
    return np.where(last.any(axis=0), last.argmax(axis=0) + 1, LAMBDAS)
