"""Logistic regression on a few columns, over people in one or more replicates."""

import numpy as np
from scipy.special import expit, log_expit

# On standardised columns. It keeps the coefficient of a centre that has only cases finite.
RIDGE = 1.0


def beside(design: np.ndarray, *columns: np.ndarray) -> np.ndarray:
    """The design (replicates × people × terms) with further columns (people × any) for every replicate."""
    parts = [np.broadcast_to(part, (len(design), *part.shape)) for part in columns]
    return np.concatenate([design, *parts], axis=2)


def with_intercept(design: np.ndarray) -> np.ndarray:
    return np.concatenate([np.ones((*design.shape[:2], 1)), design], axis=2)


def fit_logistic(design: np.ndarray, status: np.ndarray, offset: np.ndarray | float = 0.0) -> np.ndarray:
    """The intercept and then a coefficient for each term. `status` is replicates × people."""
    x = with_intercept(design)
    offsets = np.broadcast_to(offset, status.shape)
    if len(x) == 1 and np.ndim(offset) < 2:
        # Replicates that differ only in their status fit as one.
        y, offsets, times = status.mean(axis=0), offsets[0], len(status)
    else:
        x, y, offsets, times = np.broadcast_to(x, (*status.shape, x.shape[2])), status.ravel(), offsets.ravel(), 1
    x = x.reshape(len(y), -1)
    penalty = np.r_[1e-9, np.full(x.shape[1] - 1, RIDGE / times)]

    def loss(beta: np.ndarray) -> float:
        eta = offsets + x @ beta
        return float(np.sum((1 - y) * eta - log_expit(eta)) + penalty @ beta**2 / 2)

    beta = np.zeros(x.shape[1])
    best = loss(beta)
    for _ in range(100):
        p = expit(offsets + x @ beta)
        information = (x.T * (p * (1 - p))) @ x + np.diag(penalty)
        step = np.linalg.solve(information, x.T @ (y - p) - penalty * beta)
        while (reached := loss(beta + step)) > best + 1e-9:
            step /= 2
        beta, best = beta + step, reached
        if np.abs(step).max() < 1e-6:
            break
    return beta


def log_odds(design: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    return coefficients[0] + design @ coefficients[1:]
