"""Proximal Newton steps for several elastic nets on the same rows, one a lane.

Gradients are exact and computed for all lanes at once. Hessians cost more, so a lane borrows the one taken
nearest to it, and a new one is taken only when the old ones have wasted about as much time as it costs. A
poor Hessian slows a fit but cannot change it: a fit ends only when its exact gradient shows it is optimal.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from annorisk.errors import CannotFit
from annorisk.models.logistic_loss import Floats, LogisticLoss

MAX_PASSES = 2000
MAX_SWEEPS = 1000
KEPT_HESSIANS = 12
ROUNDING = 1e-6  # of a loss summed in float32
STATS = {"pass": 0, "hess": 0, "upd": 0, "step": 0, "over": 0}
INNER = 30
PAT = 10
REL = 0.0
OMEGA = 1.0


class Point(NamedTuple):
    """A row a lane: coefficients of the standardised columns, intercept first; the gradient and loss there."""

    coefficients: Floats
    gradient: Floats
    loss: Floats


class Penalty(NamedTuple):
    """l1 |b| + l2 b² / 2 on every coefficient but the intercept, with a pair of weights for each lane."""

    l1: Floats
    l2: Floats

    @classmethod
    def of(cls, alphas: Floats, lambdas: Floats) -> "Penalty":
        return cls(np.ravel(lambdas * alphas), np.ravel(lambdas * (1 - alphas)))

    def objective(self, point: Point) -> Floats:
        slopes = point.coefficients[:, 1:]
        return point.loss + self.l1 * np.abs(slopes).sum(axis=1) + self.l2 / 2 * np.vecdot(slopes, slopes)


class Solver:
    """Minimises one loss under penalty after penalty. Coefficients times `inverse_sd` suit the design."""

    def __init__(self, loss: LogisticLoss) -> None:
        self.loss = loss
        null = np.zeros(loss.width)
        null[0] = np.log(loss.hit_share / (1 - loss.hit_share))

        # Without slopes every row has the same curvature, so the Hessian holds the columns' moments.
        hessian = loss.hessian(null)
        mean, square = hessian[0] / hessian[0, 0], hessian.diagonal() / hessian[0, 0]
        variance = square - mean**2
        self.inverse_sd = np.where(variance > 1e-10 * square, variance, np.inf) ** -0.5
        self.inverse_sd[0] = 1
        self.null = self.evaluate(null[None])

        self._hessians = np.empty((KEPT_HESSIANS, loss.width, loss.width), np.float32)
        self._taken_at = np.full((KEPT_HESSIANS, loss.width), 1e9)
        self._taken = self._wasted_passes = 0
        self._keep(hessian, null)

    def evaluate(self, coefficients: Floats) -> Point:
        STATS["pass"] += 1
        loss, gradient = self.loss.evaluate(coefficients * self.inverse_sd)
        return Point(coefficients, gradient * self.inverse_sd, loss)

    def solve(self, start: Point, guess: Point, penalty: Penalty, tolerance: float) -> Point:
        """The optimum in each lane: no one coefficient can lower the objective by half the `tolerance`.

        The first step is taken from `guess`, whose gradient may be an estimate. `start` has to be exact.
        """
        STATS["step"] += 1
        best, lowest = start, penalty.objective(start)
        hessian_of = self._nearest(guess.coefficients)
        proposal = self._step(guess, penalty, hessian_of, tolerance)[0]
        for _ in range(MAX_PASSES):
            point = self.evaluate(proposal)
            reached = penalty.objective(point)
            overshot = reached > lowest + ROUNDING
            if overshot.any():
                STATS["over"] += 1
                halfway = (best.coefficients + proposal)[overshot] / 2
                point = Point(
                    *(np.where(overshot, old.T, new.T).T.copy() for old, new in zip(best, point, strict=True))
                )
            best, lowest = point, np.where(overshot, lowest, reached)

            proposal, gaps = self._step(best, penalty, hessian_of, tolerance, only_if_needed=True)
            if gaps.max() <= tolerance:
                return best
            self._wasted_passes += 1
            if self._wasted_passes > 1 + self.loss.entries_a_row / PAT:
                worst = best.coefficients[np.argmax(gaps)]
                self._keep(self.loss.hessian(worst * self.inverse_sd), worst)
                hessian_of = self._nearest(best.coefficients)
                proposal = self._step(best, penalty, hessian_of, tolerance, only_if_needed=True)[0]
            if overshot.any():
                proposal[overshot] = halfway
        raise CannotFit("The elastic net did not converge.")

    def _step(
        self,
        point: Point,
        penalty: Penalty,
        hessian_of: NDArray,
        tolerance: float,
        only_if_needed: bool = False,
    ) -> tuple[Floats, Floats]:
        coefficients, gaps = point.coefficients.copy(), np.empty(len(hessian_of))
        change = np.empty(self.loss.width, np.float32)
        STATS["upd"] += _descend(
            self._hessians,
            hessian_of,
            coefficients,
            point.gradient,
            *penalty,
            tolerance if only_if_needed else 0.0,
            tolerance / INNER,
            change,
            gaps,
            REL,
            OMEGA,
        )
        return coefficients, gaps

    def _nearest(self, coefficients: Floats) -> NDArray[np.intp]:
        offsets = coefficients[:, None] - self._taken_at
        return np.argmin(np.vecdot(offsets, offsets), axis=1)

    def _keep(self, hessian: Floats, point: Floats) -> None:
        """Store a Hessian with the intercept eliminated; row 0 keeps its curvature and the columns' means."""
        STATS["hess"] += 1
        hessian = hessian * self.inverse_sd * self.inverse_sd[:, None]
        means = hessian[0, 1:] / hessian[0, 0]
        hessian[1:, 1:] -= np.outer(means, hessian[0, 1:])
        hessian[0, 1:] = means
        np.fill_diagonal(hessian, hessian.diagonal() * (1 + 1e-6) + 1e-12)
        oldest = self._taken % KEPT_HESSIANS
        self._hessians[oldest], self._taken_at[oldest] = hessian, point
        self._taken, self._wasted_passes = self._taken + 1, 0


@njit(inline="always")
def _best_coordinate(value: float, slope: float, curvature: float, l1: float, l2: float) -> float:
    pull = curvature * value - slope
    return (pull - min(max(pull, -l1), l1)) / (curvature + l2)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _descend(
    hessians, hessian_of, coefficients, gradient, l1, l2, needed, tolerance, change, gaps, rel, omega
) -> int:
    count = 0
    for lane in range(len(gaps)):
        hessian, b, g = hessians[hessian_of[lane]], coefficients[lane], gradient[lane]
        gaps[lane] = g[0] ** 2 / hessian[0, 0]
        for j in range(1, len(b)):
            move = (
                _best_coordinate(b[j], g[j] - hessian[0, j] * g[0], hessian[j, j], l1[lane], l2[lane]) - b[j]
            )
            gaps[lane] = max(gaps[lane], (hessian[j, j] + l2[lane]) * move**2)
        if gaps[lane] <= needed:
            continue
        change[:] = 0
        b[0] -= g[0] / hessian[0, 0]
        for sweep in range(MAX_SWEEPS):
            moved = False
            for j in range(1, len(b)):
                slope = g[j] - hessian[0, j] * g[0] + change[j]
                new = _best_coordinate(b[j], slope, hessian[j, j], l1[lane], l2[lane])
                move = new - b[j]
                if (hessian[j, j] + l2[lane]) * move**2 > max(tolerance, rel * gaps[lane]) or (
                    new == 0 and move != 0
                ):
                    moved = True
                    if sweep > 2 and new * b[j] > 0 and new * (b[j] + omega * move) > 0:
                        move *= omega
                        new = b[j] + move
                    count += 1
                    b[j] = new
                    b[0] -= hessian[0, j] * move
                    for k in range(len(b)):
                        change[k] += np.float32(move) * hessian[j, k]
            if not moved:
                break
    return count
