"""Efron's empirical-Bayes classifier, on any matrix."""

from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from annorisk.errors import CannotFit
from annorisk.models.base import HitClassifier
from annorisk.models.folds import Seed, tuning_folds
from annorisk.risk.discriminant import MAX_FEATURES, best_count, contrast, efron_count, running_sums, strongest
from annorisk.risk.shrinkage import PriorKind, shrink


class EmpiricalBayes(HitClassifier):
    """Diagonal linear discriminant analysis on the strongest features, each effect shrunk by empirical Bayes.

    `n_features` is a number, `"error"` or `"auc"` for the best over `cv` folds, or `"efron"` for the fewest
    whose expected error is 0.025. `prior` is `"lindsey"`, `"mixture"`, or `"auto"` for the mixture under
    1,000 features. The score is a log odds only for independent normal features.

    After fitting, `t_`, `z_`, `delta_` and `coef_` hold a value a feature, and `selected_` the features used.
    """

    def __init__(
        self,
        n_features: int | str = "error",
        prior: PriorKind = "auto",
        spline_df: int = 7,
        cv: int = 10,
        random_state: Seed = 0,
        n_jobs: int = 1,
    ) -> None:
        self.n_features = n_features
        self.prior = prior
        self.spline_df = spline_df
        self.cv = cv
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """`groups`, such as families, stay within one tuning fold."""
        if self.prior not in ("auto", "lindsey", "mixture"):
            raise ValueError(f"prior must be 'auto', 'lindsey' or 'mixture', not {self.prior!r}.")
        rows, is_case = self._training_rows(X, y, dtype=np.float64)
        if len(rows) < 3:
            raise CannotFit("A variance within classes needs at least three rows.")
        found = contrast(rows, is_case[None])
        z = found.z()[0]
        self.t_, self.z_, self.midpoint_ = found.t[0], found.spread_out(z), found.midpoint
        self.delta_ = found.spread_out(shrink(z, self.prior, self.spline_df))
        self.log_odds_ = found.log_odds

        self.selected_ = strongest(self.delta_**2)[: self._count(rows, is_case, groups, found.d0)]
        self.coef_ = np.zeros(len(self.delta_))
        self.coef_[self.selected_] = found.coefficients(self.delta_)[self.selected_]
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        return (self._rows_to_score(X) - self.midpoint_) @ self.coef_ + self.log_odds_

    def _count(self, rows: np.ndarray, is_case: np.ndarray, groups: ArrayLike | None, d0: float) -> int:
        if isinstance(self.n_features, Integral) and int(self.n_features) >= 0:
            return int(self.n_features)
        if self.n_features == "efron":
            return efron_count(self.delta_**2, d0)
        if self.n_features not in ("error", "auc"):
            raise ValueError(f"n_features must be a count, 'error', 'auc' or 'efron', not {self.n_features!r}.")
        most, held_out = min(MAX_FEATURES, rows.shape[1]), []
        folds = tuning_folds(is_case, groups, self.cv, self.random_state)
        for out in (folds == fold for fold in range(folds.max() + 1)):
            inner = EmpiricalBayes(most, self.prior, self.spline_df).fit(rows[~out], is_case[~out])
            terms = ((rows[out] - inner.midpoint_) * inner.coef_)[:, inner.selected_]
            held_out.append((is_case[None, out], np.array(inner.log_odds_), running_sums(terms, most)))
        return best_count(held_out, str(self.n_features), least=1)
