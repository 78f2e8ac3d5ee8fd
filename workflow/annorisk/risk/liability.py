"""What the covariates leave unexplained of each person's risk, as one noisy number a person."""

import numpy as np
from scipy.special import expit, log_expit, logsumexp

from annorisk.risk.logistic import fit_logistic, log_odds

GRID = np.linspace(-5, 5, 61)  # in standard deviations of the people's own effects
SPREADS = np.array([0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.0, 1.25, 1.5, 2.0, 3.0])
# The share of the variance between people that genotypes are expected to leave.
UNEXPLAINED = 0.25


def residual_log_odds(design: np.ndarray, status: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each person's log odds beyond their covariates', and the precision of that estimate.

    With one replicate these are logistic regression's working residuals and weights. Replicates measure
    a person well enough for the curve of the logistic function to matter: each person then gets a normal
    random effect, and their likelihood is replaced by the normal one that gives it the same posterior moments.
    """
    eta = np.broadcast_to(log_odds(design, fit_logistic(design, status)), status.shape)
    if len(status) == 1:
        p = np.clip(expit(eta[0]), 0.005, 0.995)
        return (status[0] - p) / (p * (1 - p)), p * (1 - p)

    mean, variance, spread = _posterior(eta, status)
    precision = np.maximum(1 / variance - 1 / spread**2, 1e-3)
    return mean / variance / precision, 1 / (1 / precision + UNEXPLAINED * spread**2)


def _posterior(eta: np.ndarray, status: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """The mean and variance of each person's effect, at the likeliest spread of those effects."""
    sign = 2.0 * status - 1
    best = (-np.inf, np.zeros(0), np.zeros(0), 0.0)
    for spread in SPREADS:
        # Given a person's effect the covariates act more strongly than they do on average.
        steeper = eta * np.sqrt(1 + 0.346 * spread**2)
        effects = spread * GRID
        joint = np.array([log_expit(sign * (steeper + effect)).sum(axis=0) for effect in effects]).T - GRID**2 / 2
        marginal = logsumexp(joint, axis=1, keepdims=True)
        if marginal.sum() < best[0]:
            break
        posterior = np.exp(joint - marginal)
        mean = posterior @ effects
        variance = np.maximum(posterior @ effects**2 - mean**2, (effects[1] - effects[0]) ** 2 / 12)
        best = (marginal.sum(), mean, variance, float(spread))
    return best[1:]
