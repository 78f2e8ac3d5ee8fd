"""Several algorithms combined by how well each predicts rows that it has not seen."""

from collections.abc import Sequence
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from annorisk.errors import CannotFit
from annorisk.models.base import HitClassifier
from annorisk.models.boosting import Boosting
from annorisk.models.elastic_net import ElasticNet
from annorisk.models.folds import Seed, tuning_folds
from annorisk.models.forest import BalancedForest
from annorisk.models.log_odds import balanced_log_loss, fit_log_odds, probabilities
from annorisk.models.neural_net import NeuralNet


class StackedEnsemble(HitClassifier):
    """A weighted sum of its members' scores, as log odds. No weight is negative.

    The weights are learnt from held-out scores, for which each member is tuned and fitted anew in each fold.
    `members` are by default an elastic net, a balanced forest, boosted trees and a neural network. They take
    the ensemble's seed and threads. One that cannot be fitted is left out, and `tuned()` names it.
    """

    def __init__(
        self,
        members: Sequence[HitClassifier] | None = None,
        folds: int = 5,
        random_state: Seed = 0,
        n_jobs: int = 1,
    ) -> None:
        self.members = members
        self.folds = folds
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        members = self.members
        if members is None:
            members = [ElasticNet(alphas=(0.05, 0.5), folds=5), BalancedForest(), Boosting(), NeuralNet()]
        if len(members) == 0:
            raise ValueError("members must hold at least one estimator.")
        rows, is_hit = self._training_rows(X, y, np.float32)
        folds = tuning_folds(is_hit, groups, self.folds, self.random_state)

        def fitted(member: HitClassifier, training: NDArray[np.bool_]) -> Any:
            fresh = clone(member).set_params(random_state=self.random_state, n_jobs=self.n_jobs)
            return fresh.fit(rows[training], is_hit[training], None if groups is None else np.asarray(groups)[training])

        self.members_, self.left_out_, held_out = [], [], []
        for member in members:
            scores = np.empty(len(rows))
            try:
                for fold in np.unique(folds):
                    scores[folds == fold] = fitted(member, folds != fold).decision_function(rows[folds == fold])
                self.members_.append(fitted(member, np.ones(len(rows), dtype=bool)))
                held_out.append(scores)
            except CannotFit as problem:
                self.left_out_.append(f"{type(member).__name__}: {problem}")
        if not self.members_:
            raise CannotFit(f"No member of the ensemble could be fitted. {self.left_out_[0]}")

        by_member = np.column_stack(held_out)
        self.weights_, self.bias_ = fit_log_odds(is_hit, by_member)
        self.cv_loss_ = balanced_log_loss(is_hit, by_member @ self.weights_ + self.bias_)
        say = self.weights_ * by_member.std(axis=0)
        self.shares_ = say / (say.sum() or 1.0)
        return self

    def decision_function(self, X: ArrayLike) -> NDArray[np.float64]:
        rows = self._rows_to_score(X, np.float32)
        log_odds = np.full(len(rows), self.bias_)
        for member, weight in zip(self.members_, self.weights_, strict=True):
            log_odds += weight * copy(member).set_params(n_jobs=self.n_jobs).decision_function(rows)
        return log_odds

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        return probabilities(self.decision_function(X))

    def importances(self) -> dict[str, NDArray[np.float64]]:
        """Each column's share of a member's main measure, averaged by the members' say in the score."""
        check_is_fitted(self)
        total = np.zeros(self.n_features_in_)
        for member, share in zip(self.members_, self.shares_, strict=True):
            size = np.abs(next(iter(member.importances().values()), 0.0))
            total += share * size / (size.sum() or 1.0)
        return {"share": total / (total.sum() or 1.0)}

    def tuned(self) -> dict[str, float | str]:
        """Each member's share of the weight, with their scores on one scale."""
        check_is_fitted(self)
        chosen: dict[str, float | str] = {}
        for number, (member, share) in enumerate(zip(self.members_, self.shares_, strict=True), start=1):
            name = type(member).__name__
            chosen[f"{name} {number}" if name in chosen else name] = float(share)
        if self.left_out_:
            chosen["left_out"] = " ".join(self.left_out_)
        return chosen | {"cv_loss": self.cv_loss_}
