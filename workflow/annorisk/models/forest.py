"""The balanced random forest of GWAVA and of Gagliano et al. (2015)."""

from math import isqrt
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from annorisk.evaluation.auc import auc
from annorisk.models.binning import bin_columns
from annorisk.models.folds import Seed, tuning_folds
from annorisk.models.parallel import generators, threads
from annorisk.models.tree_growing import Grown, Limits, draw_rows, gain_shares, grow_tree
from annorisk.models.tree_scoring import TreeModel


class BalancedForest(TreeModel):
    """Each tree draws m rows with replacement from each class, m being the size of the smaller one.

    Splits are by Gini impurity among √p columns. The probability of a hit is the mean over the trees of the
    share of hits in the row's leaf, and `decision_function` is that less one half.

    min_split_share: a node with less than this share of the tree's draws is not split; 0 grows trees fully.
    balanced: if false, each tree draws n rows from all n, as an ordinary forest does.
    estimate_folds: if not 0, `tuned()` gives the AUC by cross-validation, at one more forest a fold.
    """

    def __init__(
        self,
        n_trees: int = 100,
        min_split_share: float = 0.1,
        balanced: bool = True,
        estimate_folds: int = 0,
        random_state: Seed = 0,
        n_jobs: int = 1,
    ) -> None:
        self.n_trees = n_trees
        self.min_split_share = min_split_share
        self.balanced = balanced
        self.estimate_folds = estimate_folds
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        if self.n_trees < 1:
            raise ValueError(f"n_trees must be at least 1, not {self.n_trees}.")
        if not 0 <= self.min_split_share <= 1:
            raise ValueError(f"min_split_share must lie between 0 and 1, not {self.min_split_share}.")
        rows, is_hit = self._training_rows(X, y, np.float32)
        strata = [np.flatnonzero(is_hit), np.flatnonzero(~is_hit)] if self.balanced else [np.arange(len(rows))]
        draws = min(map(len, strata))
        # Rounding keeps 0.1 × 30 from counting as more than 3.
        smallest = round(float(self.min_split_share) * draws * len(strata), 6)

        # Half of a tree's rows come from the smaller class, and are quicker to fetch if they lie together.
        by_class = np.argsort(is_hit, kind="stable")
        places = np.empty_like(by_class)
        places[by_class] = np.arange(len(rows))
        strata, hit_at = [places[stratum] for stratum in strata], is_hit[by_class]

        with threads(self.n_jobs) as each:
            binned = bin_columns(rows, each, places)
            limits = Limits(isqrt(len(binned.bins)), min_split_weight=smallest, stop_when_pure=True)

            def grow(random: np.random.Generator) -> Grown:
                drawn, times = draw_rows(strata, draws, random)
                return grow_tree(binned, drawn, times * hit_at[drawn], times, limits, random)

            grown = list(each(grow, generators(self.random_state, self.n_trees)))
        self._keep_trees([each.tree for each in grown])
        self.gini_ = gain_shares(grown, rows.shape[1])
        self.fold_aucs_ = self._cross_validate(rows, is_hit, groups) if self.estimate_folds else np.empty(0)
        return self

    def _cross_validate(self, X: NDArray, is_hit: NDArray[np.bool_], groups: ArrayLike | None) -> NDArray:
        folds = tuning_folds(is_hit, groups, self.estimate_folds, self.random_state)
        aucs = []
        for fold in np.unique(folds):
            held = folds == fold
            forest = clone(self).set_params(estimate_folds=0).fit(X[~held], is_hit[~held])
            aucs.append(auc(is_hit[held], forest.decision_function(X[held])))
        return np.array(aucs)

    def decision_function(self, X: ArrayLike) -> NDArray[np.float64]:
        return self.predict_proba(X)[:, 1] - 0.5

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        hit = self._sum_of_leaves(X) / (len(self.starts_) - 1)
        return np.column_stack([1 - hit, hit])

    def importances(self) -> dict[str, NDArray[np.float64]]:
        """Each column's share of the fall in Gini impurity."""
        check_is_fitted(self)
        return {"gini": self.gini_}

    def tuned(self) -> dict[str, float]:
        """The forest tunes nothing; this is its cross-validated AUC, if that was asked for."""
        check_is_fitted(self)
        return {"cv_auc": float(self.fold_aucs_.mean())} if len(self.fold_aucs_) else {}
