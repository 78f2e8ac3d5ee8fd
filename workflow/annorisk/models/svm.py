"""A linear support-vector machine on a balanced sample, scaled and tuned as e1071 does it."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import check_consistent_length, check_random_state
from threadpoolctl import threadpool_limits

from annorisk.models.base import LinearScores, column_sd, varying_columns
from annorisk.models.folds import Seed, tuning_folds
from annorisk.models.hinge import Floats, minimise_hinge
from annorisk.models.parallel import threads

COSTS = (0.01, 0.1, 1.0, 10.0, 100.0)


class LinearSVM(LinearScores):
    """Hinge loss with an unpenalised intercept, on all of the smaller class and as many rows of the other.

    The cost with the lowest cross-validated error rate wins; of equals, the smallest. After `fit`,
    `cost_` is that cost, and `errors_` holds the error rate of each in rising order.
    """

    def __init__(
        self, costs: Sequence[float] = COSTS, folds: int = 10, random_state: Seed = 0, n_jobs: int = 1
    ) -> None:
        self.costs = costs
        self.folds = folds
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Rows that share a value of `groups` stay in one tuning fold."""
        costs = np.unique(np.array(self.costs, dtype=float))
        if not (len(costs) and ((costs > 0) & (costs < np.inf)).all()):
            raise ValueError(f"costs must be one or more positive numbers, not {self.costs!r}.")
        rows, is_hit = self._training_rows(X, y)
        check_consistent_length(rows, groups)
        varying_columns(rows)  # refuses rows that are all alike
        sample = balanced_sample(is_hit, self.random_state)
        rows, is_hit = rows[sample].astype(float), is_hit[sample]
        groups = None if groups is None else np.asarray(groups)[sample]
        fold = tuning_folds(is_hit, groups, self.folds, self.random_state)

        def error_rates(number: int) -> Floats:
            test = fold == number
            intercepts, slopes = hyperplanes(rows[~test], is_hit[~test], costs)
            return np.mean((rows[test] @ slopes.T + intercepts > 0) != is_hit[test, None], axis=0)

        # BLAS rounds differently with the number of its own threads, so the folds are shared out instead.
        with threadpool_limits(1, "blas"), threads(self.n_jobs) as each:
            self.folds_ = int(fold.max()) + 1
            self.errors_ = np.mean(list(each(error_rates, range(self.folds_))), axis=0)
            self.cost_ = costs[np.argmin(self.errors_.round(12))]
            intercepts, slopes = hyperplanes(rows, is_hit, np.array([self.cost_]))
        self._set_line(intercepts[0], slopes[0])
        self.scale_ = column_sd(rows)
        return self

    def importances(self) -> dict[str, Floats]:
        """The hyperplane's weights on the scaled columns."""
        return {"weight": self.coef_[0] * self.scale_}

    def tuned(self) -> dict[str, float]:
        return {"cost": float(self.cost_), "cv_error": float(self.errors_.min()), "folds": self.folds_}


def balanced_sample(is_hit: NDArray[np.bool_], seed: Seed) -> NDArray[np.intp]:
    """The rows of the smaller class, and as many of the other drawn without replacement."""
    fewer, more = sorted((np.flatnonzero(is_hit), np.flatnonzero(~is_hit)), key=len)
    return np.sort(np.r_[fewer, check_random_state(seed).choice(more, len(fewer), replace=False)])


def hyperplanes(rows: Floats, is_hit: NDArray[np.bool_], costs: Floats) -> tuple[Floats, Floats]:
    """For each cost, the intercept and slopes in the columns' own units, fitted to scaled columns."""
    mean = rows.mean(axis=0)
    inverse_sd = 1 / np.where(np.ptp(rows, axis=0) > 0, column_sd(rows), np.inf)
    labelled = np.ascontiguousarray(np.column_stack([np.where(is_hit, 1.0, -1.0), rows]))
    as_bytes = labelled.view(np.dtype((np.void, labelled.strides[0])))
    _, distinct, counts = np.unique(as_bytes, return_index=True, return_counts=True)
    signs, scaled = labelled[distinct, :1], (rows[distinct] - mean) * inverse_sd

    # The weights lie in the span of the rows, which has fewer dimensions where columns outnumber rows.
    basis = np.linalg.qr(scaled.T).Q
    signed = np.asfortranarray(signs * np.insert(scaled @ basis, 0, 1, axis=1))
    planes = np.array([minimise_hinge(signed, counts, cost) for cost in costs])
    slopes = planes[:, 1:] @ basis.T * inverse_sd
    return planes[:, 0] - slopes @ mean, slopes
