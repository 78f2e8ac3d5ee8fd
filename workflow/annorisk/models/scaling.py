"""The base of estimators that need their columns on one scale."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from annorisk.models.base import HitClassifier, varying_columns
from annorisk.models.log_odds import probabilities
from annorisk.models.parallel import score_in_blocks

# In standard deviations. A rare annotation or a long tail would otherwise outweigh all other columns.
_FURTHEST = 5


class ScaledModel(HitClassifier):
    """Works on the varying columns, standardised as in the training rows. Its score is log odds."""

    n_jobs: int

    def _learn_scale(self, X: NDArray[np.float32]) -> NDArray[np.float32]:
        self.varying_ = varying_columns(X)
        columns = X[:, self.varying_]
        self.centre_ = columns.mean(axis=0, dtype=np.float64).astype(np.float32)
        spread = columns.std(axis=0, dtype=np.float64)
        self.spread_ = np.maximum(spread, np.finfo(np.float32).tiny).astype(np.float32)
        return self._scale(X)

    def _scale(self, X: NDArray[np.float32]) -> NDArray[np.float32]:
        scaled = X.take(self.varying_, axis=1)
        scaled -= self.centre_
        scaled /= self.spread_
        return scaled.clip(-_FURTHEST, _FURTHEST, out=scaled)

    def _log_odds(self, scaled: NDArray[np.float32]) -> NDArray[np.float64]:
        raise NotImplementedError

    def decision_function(self, X: ArrayLike) -> NDArray[np.float64]:
        rows = self._rows_to_score(X, np.float32)

        def score(block: NDArray[np.float32]) -> NDArray[np.float32]:
            # A matrix product's last digits depend on where a row stands. Rounded, equal rows tie.
            return self._log_odds(self._scale(block)).astype(np.float32)

        return score_in_blocks(score, rows, self.n_jobs)

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        return probabilities(self.decision_function(X))
