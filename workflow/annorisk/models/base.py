"""What every estimator shares: checks of its input, and scikit-learn's conventions."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from annorisk.errors import CannotFit

FLOATS = (np.float64, np.float32)


class HitClassifier(ClassifierMixin, BaseEstimator):
    """Tells hits from controls. Of two labels, the one that sorts last marks the hits.

    An algorithm takes `random_state` and `n_jobs`, and has `fit(X, y, groups=None)` and `decision_function`. What it
    learns is saved if the attribute's name ends in `_` and it holds arrays, numbers, text or other estimators.
    """

    def decision_function(self, X: ArrayLike) -> NDArray[np.float64]:
        """A score for each row, above zero where a hit is the better guess."""
        raise NotImplementedError

    def predict(self, X: ArrayLike) -> NDArray:
        is_hit = self.decision_function(X) > 0
        return self.classes_[is_hit.astype(int)]

    def importances(self) -> dict[str, NDArray[np.float64]]:
        """For each measure, the main one first, a value a column."""
        check_is_fitted(self)
        return {}

    def tuned(self) -> dict[str, Any]:
        """The settings that `fit` chose, as JSON can hold them."""
        check_is_fitted(self)
        return {}

    def _training_rows(
        self, X: ArrayLike, y: ArrayLike, dtype: type | tuple[type, ...] = FLOATS
    ) -> tuple[NDArray, NDArray[np.bool_]]:
        """The checked matrix and which rows are hits. Sets `classes_` and `n_features_in_`."""
        rows, labels = validate_data(self, X, y, dtype=dtype, ensure_min_features=0)
        if rows.shape[1] == 0:
            raise CannotFit(
                f"No column is left to learn from: 0 feature(s) (shape={rows.shape}) while a minimum of 1 is required."
            )
        check_classification_targets(labels)
        self.classes_ = np.unique(labels)
        if len(self.classes_) > 2:
            raise ValueError(f"Only binary classification is supported. Found {len(self.classes_)} labels.")
        if len(self.classes_) < 2:
            raise CannotFit("The training rows hold only one class; both hits and controls are needed.")
        return rows, labels == self.classes_[1]

    def _rows_to_score(self, X: ArrayLike, dtype: type | tuple[type, ...] = FLOATS) -> NDArray:
        check_is_fitted(self)
        return validate_data(self, X, dtype=dtype, reset=False)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class LinearScores(HitClassifier):
    """A model whose score is `X @ coef_[0] + intercept_[0]`, in the units of the columns as given."""

    def decision_function(self, X: ArrayLike) -> NDArray[np.float64]:
        rows = self._rows_to_score(X)
        # Unlike a BLAS product, this sums every row in the same order, so equal rows tie exactly.
        scores = np.full(len(rows), self.intercept_[0])
        used = np.flatnonzero(self.coef_[0])
        for start in range(0, len(rows), 4096):
            block = slice(start, start + 4096)
            for column, slope in zip(rows[block].T[used], self.coef_[0, used], strict=True):
                scores[block] += slope * column
        return scores

    def _set_line(self, intercept: float, slopes: NDArray[np.float64]) -> None:
        self.intercept_, self.coef_ = np.array([intercept]), slopes[None]


def column_sd(X: NDArray) -> NDArray[np.float64]:
    """As R's `sd`. Column by column, so that float32 rows are never all copied to float64."""
    return np.array([column.astype(float).std(ddof=1) for column in X.T])


def varying_columns(X: NDArray) -> NDArray[np.intp]:
    """The columns that take more than one value. The others are left out of every fit."""
    varying = np.flatnonzero(X.max(axis=0) > X.min(axis=0))
    if len(varying) == 0:
        raise CannotFit("No column varies among the training rows.")
    return varying
