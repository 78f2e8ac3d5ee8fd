"""Held-out deviance along the elastic net's paths: which step to choose, and when the rest of a path is of no use."""

import numpy as np
from numpy.typing import NDArray

from annorisk.models.logistic_loss import Floats

CLEAR_ERRORS = 2
OVERFIT_SHARE = 0.1
TURN_STEPS = 8  # in which lambda halves


class Curves:
    """`by_fold` is folds × alphas × steps. `mean` and `error` are taken over the folds."""

    def __init__(self, by_fold: Floats, fold_weights: NDArray) -> None:
        self._by_fold, self._shares = by_fold, fold_weights / fold_weights.sum()
        self.mean, self.error = self._mean_and_error(by_fold)
        self._lowest = np.arange(len(self.mean)), self.mean.argmin(axis=1)

    def overfitted(self) -> NDArray[np.bool_]:
        """The alphas whose latest deviance lies far above their lowest."""
        lowest = self.mean[self._lowest]
        return self.mean[:, -1] > lowest + np.maximum(OVERFIT_SHARE * lowest, CLEAR_ERRORS * self.error[self._lowest])

    def turned(self) -> NDArray[np.bool_]:
        """The alphas whose lowest deviance is some way back, and whose folds agree that it has risen since."""
        rise, error = self._mean_and_error(self._by_fold[:, :, -1] - self._by_fold[:, *self._lowest])
        return (self._lowest[1] < self.mean.shape[1] - TURN_STEPS) & (rise > CLEAR_ERRORS * error)

    def fell_again(self) -> NDArray[np.bool_]:
        """The alphas that reached a new low after some way without one."""
        record = np.minimum.accumulate(self.mean, axis=1)
        stalled = record[:, TURN_STEPS:] == record[:, :-TURN_STEPS]
        return (stalled & (record[:, TURN_STEPS:] > record[:, -1:])).any(axis=1)

    def _mean_and_error(self, by_fold: Floats) -> tuple[Floats, Floats]:
        mean = np.einsum("f,f...", self._shares, by_fold)
        variance = np.einsum("f,f...", self._shares, (by_fold - mean) ** 2)
        return mean, np.sqrt(variance / (len(by_fold) - 1))


def one_standard_error_steps(deviance: Floats, error: Floats) -> NDArray[np.intp]:
    """For each row, the first step whose deviance is within one standard error of the row's lowest."""
    lowest = np.nanargmin(deviance, axis=1)[:, None]
    return np.argmax(deviance <= np.take_along_axis(deviance + error, lowest, axis=1), axis=1)
