"""A baseline that knows nothing but where the training hits lie."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from annorisk.models.base import HitClassifier
from annorisk.models.folds import Seed
from annorisk.models.log_odds import balanced_weights
from annorisk.models.parallel import score_in_blocks

_CHROMOSOME_SPAN = 2.0**36  # far more than any chromosome's length


class PositionNeighbours(HitClassifier):
    """The share of hits among the nearest training variants on the chromosome, each weighted by 1 / distance.

    X has two columns: a whole number for the chromosome, and the position. Give it as float64, since float32
    rounds positions. Both classes weigh the same, and a chromosome without training variants gets one half.
    """

    def __init__(self, n_neighbours: int = 5, random_state: Seed = 0, n_jobs: int = 1) -> None:
        self.n_neighbours = n_neighbours
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        if self.n_neighbours < 1:
            raise ValueError(f"n_neighbours must be at least 1, not {self.n_neighbours}.")
        rows, is_hit = self._training_rows(X, y, np.float64)
        if rows.shape[1] != 2:
            raise ValueError(f"Expected two columns, chromosome and position, not {rows.shape[1]} feature(s).")
        places = _along_genome(rows)
        order = np.lexsort((is_hit, places))
        self.places_, self.is_hit_ = places[order], is_hit[order]
        self.weights_ = balanced_weights(self.is_hit_)
        return self

    def decision_function(self, X: ArrayLike) -> NDArray[np.float64]:
        return self.predict_proba(X)[:, 1] - 0.5

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        hit = score_in_blocks(self._share_of_hits, self._rows_to_score(X, np.float64), self.n_jobs)
        return np.column_stack([1 - hit, hit])

    def _share_of_hits(self, rows: NDArray) -> NDArray[np.float64]:
        places, k = _along_genome(rows), self.n_neighbours
        wanted = np.searchsorted(self.places_, places)[:, None] + np.arange(-k, k)
        around = wanted.clip(0, len(self.places_) - 1)
        distance = np.abs(self.places_[around] - places[:, None])
        distance[(around != wanted) | (distance > _CHROMOSOME_SPAN / 2)] = np.inf
        distance[distance > np.sort(distance, axis=1)[:, [k - 1]]] = np.inf
        votes = self.weights_[around] / np.maximum(distance, 1)
        for_hit, total = (votes * self.is_hit_[around]).sum(axis=1), votes.sum(axis=1)
        return np.divide(for_hit, total, out=np.full(len(rows), 0.5), where=total > 0)


def _along_genome(rows: NDArray) -> NDArray[np.float64]:
    return rows[:, 0] * _CHROMOSOME_SPAN + rows[:, 1]
