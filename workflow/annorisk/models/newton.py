"""Proximal Newton steps for several elastic nets on the same rows, one a lane.

Gradients are exact and computed for all lanes at once. Hessians cost more, so a lane borrows the one taken
nearest to it, and a new one is taken only when the old ones have wasted about as much time as it costs.
A fit ends only when its exact gradient meets the conditions for an optimum.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from annorisk.compiling import kernel
from annorisk.errors import CannotFit
from annorisk.models.logistic_loss import Floats, LogisticLoss

TOLERANCE = 5e-10
MAX_PASSES = 2000
PASSES_FOR_AIM = 50
MAX_SWEEPS = 1000
KEPT_HESSIANS = 6
ROUNDING = 1e-5  # the relative error, at worst, of a loss summed in float32


class Point(NamedTuple):
    """A row a lane: coefficients of the standardised columns, intercept first; the gradient; the loss."""

    coefficients: Floats
    gradient: Floats
    loss: Floats


class Penalty(NamedTuple):
    """l1 |b| + l2 b² / 2 on every coefficient but the intercept, with a pair of weights for each lane."""

    l1: Floats
    l2: Floats

    @classmethod
    def of(cls, alphas: Floats | float, lambdas: Floats | float) -> Penalty:
        return cls(np.ravel(lambdas * alphas), np.ravel(lambdas * (1 - alphas)))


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
        self._taken_at = np.empty((KEPT_HESSIANS, loss.width))
        self._taken = self._wasted_passes = 0
        self._passes_a_hessian = 1 + loss.entries_a_row / 10
        self._keep(hessian, null)

    def evaluate(self, coefficients: Floats) -> Point:
        loss, gradient = self.loss.evaluate(coefficients * self.inverse_sd)
        return Point(coefficients, gradient * self.inverse_sd, loss)

    def solve(self, start: Point, guess: Point, penalty: Penalty, aims: Floats) -> Point:
        """The point in each lane from which no one coefficient can lower the objective by the lane's aim.

        An aim below `TOLERANCE` is given up after a while: nearly equal columns can trade weight almost for ever.
        The first step is taken from `guess`, whose gradient may be an estimate. `start` has to be exact, and is
        overwritten.
        """
        best, overshot = start, np.empty(len(aims), bool)
        proposal, _ = self._step(guess, penalty, aims, settled=0.0)
        for passes in range(MAX_PASSES):
            if passes == PASSES_FOR_AIM:
                aims = np.maximum(aims, TOLERANCE)
            point = self.evaluate(proposal)
            _keep_better(*best, *point, *penalty, aims, overshot)
            proposal, gains = self._step(best, penalty, aims, settled=1.0)
            if gains.max() <= 1:
                return best
            self._wasted_passes += 1
            if self._wasted_passes > self._passes_a_hessian:
                worst = best.coefficients[np.argmax(gains)]
                self._keep(self.loss.hessian(worst * self.inverse_sd), worst)
                proposal, _ = self._step(best, penalty, aims, settled=1.0)
            if overshot.any():
                proposal[overshot] = (best.coefficients[overshot] + point.coefficients[overshot]) / 2
        raise CannotFit("The elastic net did not converge.")

    def _step(self, point: Point, penalty: Penalty, aims: Floats, settled: float) -> tuple[Floats, Floats]:
        """The quadratic model's optimum, and the most that one coefficient could gain at `point`, in `aims`.

        A lane whose gain is no more than `settled` stays where it is.
        """
        moved, gains = point.coefficients.copy(), np.empty(len(aims))
        scratch, taken_at = np.empty(self.loss.width, np.float32), self._taken_at[: self._taken]
        _descend(self._hessians, taken_at, point.gradient, *penalty, aims, settled, scratch, moved, gains)
        return moved, gains

    def _keep(self, hessian: Floats, point: Floats) -> None:
        """Store a Hessian with the intercept eliminated; row 0 keeps its curvature and the columns' means."""
        hessian = hessian * self.inverse_sd * self.inverse_sd[:, None]
        means = hessian[0, 1:] / hessian[0, 0]
        hessian[1:, 1:] -= np.outer(means, hessian[0, 1:])
        hessian[0, 1:] = means
        # Collinear and constant columns make it singular, and rounding to float32 could make it indefinite.
        np.fill_diagonal(hessian, hessian.diagonal() * (1 + 1e-6) + 1e-12)
        oldest = self._taken % KEPT_HESSIANS
        self._hessians[oldest], self._taken_at[oldest] = hessian, point
        self._taken, self._wasted_passes = self._taken + 1, 0


@kernel(fastmath={"reassoc"})
def _keep_better(
    coefficients: Floats,
    gradient: Floats,
    loss: Floats,
    new_coefficients: Floats,
    new_gradient: Floats,
    new_loss: Floats,
    l1: Floats,
    l2: Floats,
    aims: Floats,
    overshot: NDArray[np.bool_],
) -> None:
    """Move each lane to its new point, or mark it as `overshot` if the objective is higher there."""
    for lane in range(len(loss)):
        old, new = coefficients[lane], new_coefficients[lane]
        by_gradients = penalty_rise = 0.0
        for j in range(len(old)):
            move = new[j] - old[j]
            by_gradients += (gradient[lane, j] + new_gradient[lane, j]) * move / 2
            if j > 0:
                penalty_rise += l1[lane] * (abs(new[j]) - abs(old[j])) + l2[lane] * move * (old[j] + new[j]) / 2
        # Where rounding hides the change of the loss, the gradients at both ends give it.
        measured, doubt = new_loss[lane] - loss[lane], ROUNDING * loss[lane]
        rise = min(max(by_gradients, measured - doubt), measured + doubt) + penalty_rise
        overshot[lane] = not rise <= aims[lane] / 100
        if not overshot[lane]:
            loss[lane] = new_loss[lane]
            for j in range(len(old)):
                old[j], gradient[lane, j] = new[j], new_gradient[lane, j]


@njit(fastmath={"reassoc"})
def _nearest(points: Floats, target: Floats) -> int:
    nearest, least = 0, np.inf
    for index in range(len(points)):
        distance = 0.0
        for j in range(len(target)):
            distance += (points[index, j] - target[j]) ** 2
        if distance < least:
            nearest, least = index, distance
    return nearest


@njit(inline="always")
def _best_value(value: float, slope: float, curvature: float, l1: float, l2: float) -> tuple[float, float]:
    """Where the penalised parabola through one coefficient is lowest, and the least that the move gains."""
    pull = curvature * value - slope
    best = (pull - min(max(pull, -l1), l1)) / (curvature + l2)
    return best, (curvature + l2) * (best - value) ** 2 / 2


@kernel(fastmath={"contract"}, error_model="numpy")
def _descend(
    hessians: NDArray[np.float32],
    taken_at: Floats,
    gradients: Floats,
    l1: Floats,
    l2: Floats,
    aims: Floats,
    settled: float,
    change: NDArray[np.float32],
    coefficients: Floats,
    gains: Floats,
) -> None:
    """Coordinate descent on each lane's quadratic model. Fills `gains` and moves `coefficients`."""
    for lane in range(len(gains)):
        b, g = coefficients[lane], gradients[lane]
        hessian = hessians[_nearest(taken_at, b)]
        most = g[0] ** 2 / hessian[0, 0] / 2
        for j in range(1, len(b)):
            _, gain = _best_value(b[j], g[j] - hessian[0, j] * g[0], hessian[j, j], l1[lane], l2[lane])
            most = max(most, gain)
        gains[lane] = most / aims[lane]
        if gains[lane] <= settled:
            continue

        worthwhile = max(aims[lane] / 8, most / 1000)  # far from the optimum the model is rough anyway
        change[:] = 0
        b[0] -= g[0] / hessian[0, 0]
        for _ in range(MAX_SWEEPS):
            moved = False
            for j in range(1, len(b)):
                slope = g[j] - hessian[0, j] * g[0] + change[j]
                best, gain = _best_value(b[j], slope, hessian[j, j], l1[lane], l2[lane])
                if gain > worthwhile or (best == 0 and b[j] != 0):
                    moved, move = True, best - b[j]
                    b[j] = best
                    b[0] -= hessian[0, j] * move
                    for k in range(len(b)):
                        change[k] += np.float32(move) * hessian[j, k]
            if not moved:
                break
