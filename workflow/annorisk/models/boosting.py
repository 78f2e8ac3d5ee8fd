"""Boosted trees with both classes weighing the same."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit
from sklearn.utils.validation import check_is_fitted

from annorisk.models.binning import Binned, bin_columns
from annorisk.models.folds import Seed, tuning_folds
from annorisk.models.log_odds import LEAST_GAIN, balanced_log_loss, best_trial, probabilities
from annorisk.models.parallel import generators, threads
from annorisk.models.tree_growing import MAX_TOTAL, Grown, Limits, draw_rows, gain_shares, grow_tree
from annorisk.models.tree_scoring import TreeModel, add_leaves

_MOST_DRAWS = 4000  # from each class for one tree; later trees see the other rows
_TREES_A_STAGE = 20
_PATIENCE = 3  # stages without a better held-out loss
# In curvature, of which a draw has a quarter at most.
_RIDGE = 20.0
_MIN_LEAF = 5.0


class _Trial(NamedTuple):
    loss: float
    depth: int
    n_trees: int


class Boosting(TreeModel):
    """Newton boosting of the logistic loss. Each tree draws equally many hits and controls.

    The depth and the number of trees are those with the least cross-validated loss. `depths` are tried in
    turn until one is clearly worse. `decision_function` gives log odds at even prior odds.
    """

    def __init__(
        self,
        depths: tuple[int, ...] = (2, 4, 6),
        max_trees: int = 1000,
        learning_rate: float = 0.05,
        folds: int = 5,
        random_state: Seed = 0,
        n_jobs: int = 1,
    ) -> None:
        self.depths = depths
        self.max_trees = max_trees
        self.learning_rate = learning_rate
        self.folds = folds
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        if min(self.depths, default=0) < 1 or self.max_trees < 1 or not 0 < self.learning_rate <= 1:
            raise ValueError("depths and max_trees must be at least 1, and learning_rate in (0, 1].")
        rows, is_hit = self._training_rows(X, y, np.float32)
        folds = tuning_folds(is_hit, groups, self.folds, self.random_state)
        with threads(self.n_jobs) as each:
            data = _Data(bin_columns(rows, each), np.array(rows.T, order="C"), is_hit)

        best = best_trial(self._try_depth(depth, data, folds) for depth in self.depths)
        self.cv_loss_, self.depth_, self.n_trees_ = best

        everything = np.ones(len(rows), dtype=bool)
        booster = _Booster(data, everything, best.depth, self.learning_rate, *generators(self.random_state, 1))
        grown = [booster.add_tree() for _ in range(best.n_trees)]
        self._keep_trees([each.tree for each in grown])
        self.gain_ = gain_shares(grown, rows.shape[1])
        return self

    def _try_depth(self, depth: int, data: _Data, folds: NDArray[np.intp]) -> _Trial:
        """Boost all folds side by side until their pooled held-out loss stops falling."""
        boosters = [
            _Booster(data, folds != fold, depth, self.learning_rate, random)
            for fold, random in enumerate(generators(self.random_state, int(folds.max()) + 1))
        ]
        best, n_trees = _Trial(np.inf, depth, 0), 0
        with threads(self.n_jobs) as each:
            while n_trees < min(self.max_trees, best.n_trees + _PATIENCE * _TREES_A_STAGE):
                stage = min(_TREES_A_STAGE, self.max_trees - n_trees)
                by_fold = np.array(list(each(_Booster.advance, boosters, [stage] * len(boosters))))
                loss = balanced_log_loss(data.is_hit, by_fold[folds, np.arange(len(folds))])
                n_trees += stage
                if loss < best.loss - LEAST_GAIN:
                    best = _Trial(loss, depth, n_trees)
        return best

    def decision_function(self, X: ArrayLike) -> NDArray[np.float64]:
        return self._sum_of_leaves(X)

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        return probabilities(self.decision_function(X))

    def importances(self) -> dict[str, NDArray[np.float64]]:
        """Each column's share of the fall in training loss."""
        check_is_fitted(self)
        return {"gain": self.gain_}

    def tuned(self) -> dict[str, float]:
        check_is_fitted(self)
        return {"depth": self.depth_, "trees": self.n_trees_, "cv_loss": self.cv_loss_}


class _Data(NamedTuple):
    binned: Binned
    by_column: NDArray[np.float32]
    is_hit: NDArray[np.bool_]


class _Booster:
    """Learns from the `training` rows, and keeps the log odds of all rows up to date."""

    def __init__(
        self, data: _Data, training: NDArray[np.bool_], depth: int, rate: float, random: np.random.Generator
    ) -> None:
        self.data, self.rate, self.random = data, rate, random
        self.log_odds = np.zeros(len(training))
        self.strata = [np.flatnonzero(training & data.is_hit), np.flatnonzero(training & ~data.is_hit)]
        self.draws = min(_MOST_DRAWS, *map(len, self.strata))
        self.unit = MAX_TOTAL / (2 * self.draws)  # gradients are at most 1, and trees grow on integers
        columns = len(data.binned.bins)
        # A small study must still be able to split.
        caution = self.unit * min(1, self.draws / 200)
        self.limits = Limits(
            columns_a_split=max(columns // 4, min(columns, 4)),
            min_leaf_weight=_MIN_LEAF * caution,
            max_depth=int(depth),
            ridge=_RIDGE * caution,
        )

    def advance(self, n_trees: int) -> NDArray[np.float64]:
        for _ in range(n_trees):
            self.add_tree()
        return self.log_odds

    def add_tree(self) -> Grown:
        rows, times = draw_rows(self.strata, self.draws, self.random)
        expected = expit(self.log_odds[rows])
        pulls = np.rint(self.unit * times * (self.data.is_hit[rows] - expected)).astype(np.int64)
        weights = np.ceil(self.unit * times * expected * (1 - expected)).astype(np.int64)
        grown = grow_tree(self.data.binned, rows, pulls, weights, self.limits, self.random)
        grown.tree.value[:] *= self.rate
        add_leaves(grown.tree, np.array([0, len(grown.gain)]), self.data.by_column, self.log_odds)
        return grown
