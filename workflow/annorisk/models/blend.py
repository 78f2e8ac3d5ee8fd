"""A trait's own model and one that other traits lend it, as one score."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import softmax

from annorisk.models.base import HitClassifier, column_sd
from annorisk.models.log_odds import balanced_log_loss, balanced_weights, fit_log_odds, probabilities

SHARES = np.linspace(0, 1, 21)


class Blend(HitClassifier):
    """A weighted sum of two fitted estimators' scores, as log odds. No weight is negative.

    Each member reads its own columns of X, and either may be None. `fit` learns only the weights. It takes `lent`
    to have seen none of the rows, and needs `held_out`: for each row, a score from a fit like `own` that left the
    row out, in standard deviations.
    """

    def __init__(
        self,
        own: Any = None,
        own_columns: NDArray[np.intp] | None = None,
        lent: Any = None,
        lent_columns: NDArray[np.intp] | None = None,
    ) -> None:
        self.own = own
        self.own_columns = own_columns
        self.lent = lent
        self.lent_columns = lent_columns

    def fit(self, X: ArrayLike, y: ArrayLike, held_out: NDArray[np.float64]) -> Self:
        rows, is_hit = self._training_rows(X, y)
        scores = self._scores(rows)
        varies = np.ptp(scores, axis=0) > 0
        centre, spread = scores.mean(axis=0), np.where(varies, scores.std(axis=0), 1)
        unseen = np.column_stack([held_out, (scores[:, 1] - centre[1]) / spread[1]]) * varies
        self.share_ = _lent_share(is_hit, unseen) if varies.all() else float(varies[1])
        mix = np.array([1 - self.share_, self.share_])
        (slope,), bias = fit_log_odds(is_hit, unseen @ mix[:, None])
        # Where the folds are too few to hold one out, the scores still rank.
        self.weights_ = (slope or 1.0) * mix / spread
        self.bias_, self.scale_ = float(bias - self.weights_ @ centre), column_sd(rows)
        return self

    @property
    def coef_(self) -> NDArray[np.float64]:
        """Two lines add up to one. Where a member has no such attribute, neither has the blend."""
        slopes = np.zeros((1, self.n_features_in_))
        for place, member, columns in self._members():
            slopes[0, columns] += self.weights_[place] * member.coef_[0]
        return slopes

    def decision_function(self, X: ArrayLike) -> NDArray[np.float64]:
        return self.bias_ + (self._scores(self._rows_to_score(X)) * self.weights_).sum(axis=1)

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        return probabilities(self.decision_function(X))

    def importances(self) -> dict[str, NDArray[np.float64]]:
        """Unless both are linear, each column's share of a member's main measure, by the member's share."""
        if hasattr(self, "coef_"):
            return {"scaled_coefficient": self.coef_[0] * self.scale_, "coefficient": self.coef_[0]}
        total = np.zeros(self.n_features_in_)
        for place, member, columns in self._members():
            size = np.abs(next(iter(member.importances().values()), 0.0))
            total[columns] += (self.share_ if place else 1 - self.share_) * size / (size.sum() or 1.0)
        return {"share": total}

    def tuned(self) -> dict[str, Any]:
        return ({} if self.own is None else self.own.tuned()) | {"borrowed_share": float(self.share_)}

    def _members(self) -> Iterator[tuple[int, Any, Any]]:
        members = [(0, self.own, self.own_columns), (1, self.lent, self.lent_columns)]
        return (member for member in members if member[1] is not None)

    def _scores(self, rows: NDArray) -> NDArray[np.float64]:
        scores = np.zeros((len(rows), 2))
        for place, member, columns in self._members():
            scores[:, place] = member.decision_function(rows[:, columns])
        return scores


def _lent_share(is_hit: NDArray[np.bool_], scores: NDArray[np.float64]) -> float:
    """The mean of the second column's share, weighted by likelihood: near a half where few hits cannot tell."""
    losses = []
    for share in SHARES:
        mixed = scores @ np.array([[1 - share], [share]])
        slope, bias = fit_log_odds(is_hit, mixed)
        losses.append(balanced_log_loss(is_hit, mixed @ slope + bias))
    effective_rows = 1 / np.sum(balanced_weights(is_hit) ** 2)
    return float(SHARES @ softmax(-effective_rows * np.array(losses)))
