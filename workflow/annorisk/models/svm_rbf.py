"""A support vector machine with a Gaussian kernel, at a cost that grows only linearly with the rows."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import eigh, solve
from sklearn.utils.validation import check_is_fitted
from threadpoolctl import threadpool_limits

from annorisk.models.folds import Seed, tuning_folds
from annorisk.models.log_odds import balanced_log_loss, balanced_weights, best_trial, fit_log_odds
from annorisk.models.parallel import generators, threads
from annorisk.models.scaling import ScaledModel

_MOST_ROWS_A_CLASS = 30_000
_LEAST_EIGENVALUE = 1e-9  # as a share of the largest; smaller ones are rounding error
_MOST_STEPS = 50
_SHORTEST_STEP = 1e-6
_BLOCK_ROWS = 4096


class _Trial(NamedTuple):
    loss: float
    gamma: float
    cost: float
    slope: float
    intercept: float


class KernelSVM(ScaledModel):
    """Squared hinge loss on standardised columns, with both classes weighing the same.

    The function is built from the kernels of `n_landmarks` training rows (Nyström's method), and is exact
    where there are no more rows than that. `gammas` are in units of 1 / columns. They and the `costs` are
    tried in turn until the cross-validated loss clearly rises. Held-out margins set the scale of log odds.
    """

    def __init__(
        self,
        gammas: tuple[float, ...] = (0.05, 0.25, 1, 4),
        costs: tuple[float, ...] = (0.01, 0.05, 0.25, 1, 5, 25, 100),
        n_landmarks: int = 400,
        folds: int = 5,
        random_state: Seed = 0,
        n_jobs: int = 1,
    ) -> None:
        self.gammas = gammas
        self.costs = costs
        self.n_landmarks = n_landmarks
        self.folds = folds
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        if min(self.gammas, default=0) <= 0 or min(self.costs, default=0) <= 0 or self.n_landmarks < 2:
            raise ValueError("gammas and costs must be one or more positive numbers, and n_landmarks at least 2.")
        rows, is_hit = self._training_rows(X, y, np.float32)
        folds = tuning_folds(is_hit, groups, self.folds, self.random_state)
        scaled = self._learn_scale(rows)
        (random,) = generators(self.random_state, 1)
        used = _thin(is_hit, folds, random)
        scaled, is_hit, folds = scaled[used], is_hit[used], folds[used]
        # Yes/no columns give many equal rows, and a second copy of a landmark adds nothing.
        distinct = np.unique(scaled, axis=0)
        self.landmarks_ = random.permutation(distinct)[: self.n_landmarks].astype(np.float64)

        with threadpool_limits(1):
            best = best_trial(self._try(gamma / scaled.shape[1], scaled, is_hit, folds) for gamma in self.gammas)
            features, basis = self._features(scaled, best.gamma)
            line = _Machine(features, is_hit, np.ones(len(scaled), dtype=bool)).solve(best.cost)
        self.cv_loss_, self.gamma_, self.cost_ = best.loss, best.gamma, best.cost
        self.weights_ = best.slope * basis @ line[:-1]
        self.bias_ = float(best.slope * line[-1] + best.intercept)
        return self

    def _try(self, gamma: float, scaled: NDArray, is_hit: NDArray[np.bool_], folds: NDArray[np.intp]) -> _Trial:
        features, _ = self._features(scaled, gamma)
        machines = [_Machine(features, is_hit, folds != fold) for fold in range(folds.max() + 1)]

        def try_cost(cost: float) -> _Trial:
            with threads(self.n_jobs) as each:
                lines = np.array(list(each(lambda machine: machine.solve(cost), machines)))
            held_out = (features @ lines.T)[np.arange(len(folds)), folds]
            (slope,), intercept = fit_log_odds(is_hit, held_out[:, None])
            return _Trial(balanced_log_loss(is_hit, slope * held_out + intercept), gamma, cost, slope, intercept)

        return best_trial(map(try_cost, self.costs))

    def _features(self, scaled: NDArray, gamma: float) -> tuple[NDArray, NDArray]:
        """Columns whose inner products are the kernel, then a constant; and what maps kernels to them."""
        values, vectors = eigh(_kernel(self.landmarks_, self.landmarks_, gamma))
        kept = values > _LEAST_EIGENVALUE * values[-1]
        basis = vectors[:, kept] / np.sqrt(values[kept])
        features = np.ones((len(scaled), kept.sum() + 1))
        for start in range(0, len(scaled), _BLOCK_ROWS):
            block = slice(start, start + _BLOCK_ROWS)
            features[block, :-1] = _kernel(scaled[block], self.landmarks_, gamma) @ basis
        return features, basis

    def _log_odds(self, scaled: NDArray[np.float32]) -> NDArray[np.float64]:
        return _kernel(scaled, self.landmarks_, self.gamma_) @ self.weights_ + self.bias_

    def tuned(self) -> dict[str, float]:
        check_is_fitted(self)
        return {"gamma": self.gamma_, "cost": float(self.cost_), "cv_loss": self.cv_loss_}


def _thin(is_hit: NDArray[np.bool_], folds: NDArray[np.intp], random: np.random.Generator) -> NDArray[np.intp]:
    """Rows beyond the limit add little but time. Each fold keeps its share, and so both classes."""
    kept = []
    for in_class in is_hit, ~is_hit:
        share = _MOST_ROWS_A_CLASS / in_class.sum()
        for fold in np.unique(folds):
            rows = np.flatnonzero(in_class & (folds == fold))
            kept.append(random.permutation(rows)[: int(np.ceil(share * len(rows)))])
    return np.sort(np.concatenate(kept))


def _kernel(rows: NDArray, landmarks: NDArray[np.float64], gamma: float) -> NDArray[np.float64]:
    rows = rows.astype(np.float64)
    exponent = rows @ (2 * gamma * landmarks.T)
    exponent -= gamma * np.square(landmarks).sum(axis=1)
    exponent -= gamma * np.square(rows).sum(axis=1, keepdims=True)
    return np.exp(exponent, out=exponent)


class _Machine:
    """Minimises |w|² / 2 + cost × Σ weight × max(0, 1 − margin)² over the `training` rows, by Newton steps.

    Weights average 1. The Hessian is a sum over the rows inside the margin, so it is kept from step to step
    and from cost to cost, and only rows that cross the margin change it.
    """

    def __init__(self, features: NDArray, is_hit: NDArray[np.bool_], training: NDArray[np.bool_]) -> None:
        self.features, self.sign = features, np.where(is_hit, 1.0, -1.0)
        self.weights = np.zeros(len(features))
        self.weights[training] = balanced_weights(is_hit[training]) * training.sum()
        self.line, self.scores = np.zeros(features.shape[1]), np.zeros(len(features))
        self.inside = np.zeros(len(features), dtype=bool)
        self.gram = np.zeros((features.shape[1], features.shape[1]))
        self.pull = np.zeros(features.shape[1])

    def solve(self, cost: float) -> NDArray[np.float64]:
        ridge = np.full(len(self.line), 0.5 / cost)
        ridge[-1] = 1e-9  # the intercept is free

        def objective(line: NDArray, scores: NDArray) -> float:
            return ridge @ line**2 + self.weights @ np.maximum(0, 1 - self.sign * scores) ** 2

        self._follow_margin()
        for _ in range(_MOST_STEPS):
            line = solve(self.gram + np.diag(ridge), self.pull, assume_a="pos")
            scores = self.features @ line
            before = objective(self.line, self.scores)
            length = 1.0
            while objective(line, scores) > before and length > _SHORTEST_STEP:  # full steps can go round in circles
                line, scores, length = (line + self.line) / 2, (scores + self.scores) / 2, length / 2
            self.line, self.scores = line, scores
            if self._follow_margin() == 0 and (length == 1 or length <= _SHORTEST_STEP):
                break
        return self.line

    def _follow_margin(self) -> int:
        """Bring the sums up to date with the rows that crossed the margin, and count those."""
        inside = (self.sign * self.scores < 1) & (self.weights > 0)
        crossed = inside != self.inside
        for direction, moved in (1, crossed & inside), (-1, crossed & ~inside):
            rows = np.flatnonzero(moved)
            for start in range(0, len(rows), _BLOCK_ROWS):
                block = rows[start : start + _BLOCK_ROWS]
                root = np.sqrt(self.weights[block])
                weighted = self.features[block] * root[:, None]
                self.gram += direction * (weighted.T @ weighted)
                self.pull += direction * (root * self.sign[block]) @ weighted
        self.inside = inside
        return int(crossed.sum())
