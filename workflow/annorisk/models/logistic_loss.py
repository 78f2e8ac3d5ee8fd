"""The weighted logistic loss and its derivatives, for many coefficient vectors in one pass over the rows."""

from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit

from annorisk.compiling import kernel
from annorisk.models.lanes import LANES, add_scaled, load, store, zeros

Floats = NDArray[np.float64]

BLOCK = 64  # rows whose margins stay in the first cache
FLOAT32_ROWS = 256  # whose sums float32 holds accurately
NO_LIMIT = 1e30
ONE = np.uint64(1)  # unsigned indices need no check for a count from the end
f32 = np.float32


@dataclass(frozen=True)
class Design:
    """The distinct training rows, in the form that the kernels read fastest.

    Column 0 is the intercept's; the others are `(X[:, columns] - centre) / reach`, fullest first. Centring
    on the median leaves a mostly constant column sparse. A control's row is negated, so that a row times the
    coefficients is its margin.
    """

    matrix: sparse.csr_array
    row_of: NDArray[np.intp]
    columns: NDArray[np.intp]
    centre: Floats
    reach: Floats

    @classmethod
    def of(cls, X: NDArray, is_hit: NDArray[np.bool_], columns: NDArray[np.intp]) -> Design:
        sample = X[:: 1 + len(X) // 1000, columns]
        centre = np.quantile(sample, 0.5, axis=0, method="lower").astype(float)
        order = np.argsort((sample == centre).sum(axis=0), kind="stable")
        columns, centre = columns[order], centre[order]
        reach = np.maximum(X.max(axis=0)[columns] - centre, centre - X.min(axis=0)[columns])

        def signed(rows: slice) -> sparse.csr_array:
            block = np.insert((X[rows, columns] - centre) / reach, 0, 1, axis=1).astype(f32)
            return sparse.csr_array(block * np.where(is_hit[rows, None], f32(1), f32(-1)))

        matrix = sparse.vstack([signed(slice(start, start + 1024)) for start in range(0, len(X), 1024)])
        # Two random projections tell rows apart without sorting a copy of the matrix.
        fingerprints = matrix @ np.random.default_rng(0).normal(size=(matrix.shape[1], 2))
        _, first, row_of = np.unique(fingerprints.view(complex)[:, 0], return_index=True, return_inverse=True)
        # Rows of equal length together let the processor foresee where each ends.
        by_length = np.argsort(np.diff(matrix.indptr)[first], kind="stable")
        return cls(matrix[first[by_length]], np.argsort(by_length)[row_of], columns, centre, reach)

    def in_original_units(self, coefficients: Floats, width: int) -> tuple[float, Floats]:
        """The intercept, and a coefficient for each of X's `width` columns."""
        slopes = np.zeros(width)
        slopes[self.columns] = coefficients[1:] / self.reach
        return coefficients[0] - slopes[self.columns] @ self.centre, slopes


class LogisticLoss:
    """The weighted mean of log(1 + exp(-margin)). `weights` has an entry for each row of X; 0 leaves it out."""

    def __init__(self, design: Design, weights: Floats) -> None:
        merged = np.bincount(design.row_of, weights) / weights.sum()
        self.rows = rows = np.flatnonzero(merged)
        matrix = design.matrix
        self.weights = merged[rows]
        self.hit_share = self.weights[matrix.data[matrix.indptr[rows]] > 0].sum()
        self.width = matrix.shape[1]
        starts, ends = matrix.indptr[rows].astype(np.uint64), matrix.indptr[rows + 1].astype(np.uint64)
        self._entries = (
            starts,
            ends,
            matrix.indices.astype(np.int32, copy=False).view(np.uint32),
            matrix.data,
        )
        self.entries_a_row = (ends - starts).mean()
        self._scratch, self._sums = zeros(3 * BLOCK + 2 * self.width + 1), np.zeros((self.width + 1, LANES))

    def evaluate(self, coefficients: Floats) -> tuple[Floats, Floats]:
        """The loss and its gradient at each row of `coefficients`."""
        return self._sum(coefficients, NO_LIMIT, np.empty_like(coefficients))

    def losses(self, coefficients: Floats, limit: float) -> Floats:
        """The loss alone, with margins clipped to ±`limit`."""
        return self._sum(coefficients, limit, np.empty((len(coefficients), 0)))[0]

    def _sum(self, coefficients: Floats, limit: float, gradients: Floats) -> tuple[Floats, Floats]:
        losses = np.empty(len(coefficients))
        for start in range(0, len(coefficients), LANES):
            some = slice(start, start + LANES)
            batch = coefficients[some], f32(limit), losses[some], gradients[some]
            _sum_loss_and_gradient(*self._entries, self.weights, *batch, self._scratch, self._sums)
        return losses, gradients

    def hessian(self, coefficients: Floats) -> Floats:
        lower = np.zeros((self.width, self.width))
        _sum_hessian(*self._entries, self.weights, coefficients, lower)
        return lower + np.tril(lower, -1).T


class PreciseLogisticLoss(LogisticLoss):
    """The same loss without the float32 kernel's rounding, for the one fit that is kept."""

    def __init__(self, design: Design, weights: Floats) -> None:
        super().__init__(design, weights)
        self._matrix = design.matrix[self.rows].astype(float)

    def evaluate(self, coefficients: Floats) -> tuple[Floats, Floats]:
        margins = (self._matrix @ coefficients.T).T
        return np.logaddexp(0, -margins) @ self.weights, -(expit(-margins) * self.weights) @ self._matrix


@njit(inline="always")
def _exp_of_minus(x: np.float32) -> np.float32:
    """exp(-x) for x from 0 to 30. A call to the C library would keep the loop from being vectorised."""
    halvings = np.int32(x * f32(1 / np.log(2)) + f32(0.5))
    r = f32(halvings) * f32(np.log(2)) - x
    tail = f32(1 / 24) + r * (f32(1 / 120) + r * f32(1 / 720))
    series = f32(1) + r * (f32(1) + r * (f32(1 / 2) + r * (f32(1 / 6) + r * tail)))
    return series * np.int32((127 - halvings) << 23).view(np.float32)


@njit(inline="always")
def _log_of_one_plus(x: np.float32) -> np.float32:
    """log(1 + x) for x from 0 to 1, as 2 artanh(x / (2 + x))."""
    s = x / (f32(2) + x)
    q = s * s
    tail = f32(2 / 7) + q * (f32(2 / 9) + q * (f32(2 / 11) + q * f32(2 / 13)))
    return s * (f32(2) + q * (f32(2 / 3) + q * (f32(2 / 5) + q * tail)))


@kernel(fastmath=True, error_model="numpy")
def _sum_loss_and_gradient(
    starts: NDArray,
    ends: NDArray,
    columns: NDArray,
    values: NDArray,
    weights: Floats,
    coefficients: Floats,
    limit: np.float32,
    total_losses: Floats,
    gradients: Floats,
    scratch: NDArray[np.float32],
    sums: Floats,
) -> None:
    """Fill `total_losses`, and `gradients` unless that has no columns. `scratch` and `sums` are left for reuse."""
    lanes, width = coefficients.shape
    margins, errors, losses = scratch[:BLOCK], scratch[BLOCK : 2 * BLOCK], scratch[2 * BLOCK : 3 * BLOCK]
    by_column, partial = scratch[3 * BLOCK : 3 * BLOCK + width], scratch[3 * BLOCK + width :]
    flat_margins, flat_errors, flat_losses = margins.ravel(), errors.ravel(), losses.ravel()
    flat_sums, flat_partial = sums.ravel(), partial.ravel()
    for k in range(len(flat_sums)):
        flat_sums[k] = 0
    for lane in range(lanes):
        for j in range(width):
            by_column[j, lane] = coefficients[lane, j]

    zero = load(partial, 0)
    for first in range(0, len(starts), BLOCK):
        count = min(BLOCK, len(starts) - first)
        for i in range(count):
            k, end = starts[first + i], ends[first + i]
            even = odd = zero  # two sums, so that an addition need not wait for the one before
            while k + ONE < end:
                even = add_scaled(even, values[k], load(by_column, columns[k]))
                odd = add_scaled(odd, values[k + ONE], load(by_column, columns[k + ONE]))
                k += ONE + ONE
            if k < end:
                even = add_scaled(even, values[k], load(by_column, columns[k]))
            store(margins, i, add_scaled(even, f32(1), odd))

        _link(flat_margins, limit, flat_errors, flat_losses)

        loss = load(partial, width)
        for i in range(count):
            loss = add_scaled(loss, f32(weights[first + i]), load(losses, i))
        store(partial, width, loss)
        for i in range(count if gradients.size else 0):
            error = add_scaled(zero, -f32(weights[first + i]), load(errors, i))
            for k in range(starts[first + i], ends[first + i]):
                column = columns[k]
                store(partial, column, add_scaled(load(partial, column), values[k], error))
        if (first + BLOCK) % FLOAT32_ROWS == 0 or first + count == len(starts):
            for k in range(len(flat_sums)):
                flat_sums[k] += flat_partial[k]
                flat_partial[k] = 0

    for lane in range(lanes):
        total_losses[lane] = sums[width, lane]
        for j in range(gradients.shape[1]):
            gradients[lane, j] = sums[j, lane]


@njit(inline="always")
def _link(margins: NDArray, limit: np.float32, errors: NDArray, losses: NDArray) -> None:
    """For each margin, the probability given to the wrong class, and the loss."""
    for k in range(len(margins)):
        size = min(abs(margins[k]), limit)
        odds = _exp_of_minus(min(size, f32(30)))
        wrong = margins[k] < 0
        errors[k] = (f32(1) if wrong else odds) / (f32(1) + odds)
        losses[k] = _log_of_one_plus(odds) + (size if wrong else f32(0))


@kernel(fastmath=True, error_model="numpy")
def _sum_hessian(
    starts: NDArray,
    ends: NDArray,
    columns: NDArray,
    values: NDArray,
    weights: Floats,
    coefficients: Floats,
    lower: Floats,
) -> None:
    for i in range(len(starts)):
        present, row = columns[starts[i] : ends[i]], values[starts[i] : ends[i]]
        margin, unbroken = 0.0, 0
        for k in range(len(row)):
            margin += row[k] * coefficients[present[k]]
            unbroken += present[k] == k
        odds = np.exp(-min(abs(margin), 30.0))
        curvature = weights[i] * odds / (1 + odds) ** 2
        for k in range(len(row)):
            j, factor = present[k], curvature * row[k]
            for other in range(min(k + 1, unbroken)):  # the full columns need no look-up, so they vectorise
                lower[j, other] += factor * row[other]
            for other in range(np.uint64(unbroken), np.uint64(k + 1)):
                lower[j, present[other]] += factor * row[other]
