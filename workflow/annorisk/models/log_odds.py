"""Scores read as log odds, where hits and controls are equally likely beforehand."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit


def probabilities(log_odds: NDArray[np.float64]) -> NDArray[np.float64]:
    """A column for controls and one for hits, as `predict_proba` gives them."""
    return expit(np.column_stack([-log_odds, log_odds]))


def balanced_weights(is_hit: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Row weights that sum to one half in each class."""
    return np.where(is_hit, 0.5 / is_hit.sum(), 0.5 / (~is_hit).sum())


def balanced_log_loss(is_hit: NDArray[np.bool_], log_odds: NDArray) -> float:
    """Guessing gives log 2."""
    return float(np.sum(balanced_weights(is_hit) * np.logaddexp(0, np.where(is_hit, -log_odds, log_odds))))
