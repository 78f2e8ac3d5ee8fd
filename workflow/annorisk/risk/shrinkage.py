"""Empirical-Bayes estimates of the means δ behind many z ~ N(δ, 1)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.interpolate import CubicSpline

PriorKind = Literal["auto", "lindsey", "mixture"]

# With fewer features the histogram's tails are empty, and its fitted slope can be anything.
MIN_FOR_LINDSEY = 1_000
BINS = 90
EM_ROUNDS = 500
NULL_COUNTS = 9


@dataclass(frozen=True)
class Pooled:
    """`z` has unit variance under the null. `delta` is back on the scale of one replicate."""

    z: np.ndarray
    delta: np.ndarray
    correlation: float
    scale: float


def shrink(z: np.ndarray, prior: PriorKind = "auto", spline_df: int = 7) -> np.ndarray:
    if not len(z):
        return z
    if prior == "mixture" or (prior == "auto" and len(z) < MIN_FOR_LINDSEY) or z.min() == z.max():
        return mixture(z)
    return np.clip(tweedie(z, spline_df), np.minimum(z, 0), np.maximum(z, 0))


def tweedie(z: np.ndarray, spline_df: int = 7) -> np.ndarray:
    """z plus the slope of its log density, which is a Poisson regression of the histogram on a spline."""
    counts, edges = np.histogram(z, BINS)
    middles = (edges[:-1] + edges[1:]) / 2
    knots = np.linspace(middles[0], middles[-1], spline_df + 1)
    spline = CubicSpline(knots, np.eye(len(knots)), bc_type="natural")
    heights = _poisson_regression(spline(middles), counts)
    return z + spline(np.clip(z, knots[0], knots[-1]), 1) @ heights


def mixture(z: np.ndarray) -> np.ndarray:
    """Posterior means under a prior that mixes a point mass at 0 with centred normals."""
    steps = max(1, int(2 * np.log2(max(20 * np.abs(z).max(), 1))) + 1)
    variances = np.r_[0, 0.01 * 2.0 ** np.arange(steps)]
    log_density = -(z[:, None] ** 2 / (1 + variances) + np.log1p(variances)) / 2
    density = np.exp(log_density - log_density.max(axis=1, keepdims=True))
    shares = np.full(len(variances), 1 / len(variances))
    for _ in range(EM_ROUNDS):
        shares *= (1 / (density @ shares)) @ density
        shares[0] += NULL_COUNTS
        shares /= shares.sum()
    return z * (density @ (shares * variances / (1 + variances))) / (density @ shares)


def pooled_scale(replicates: int, correlation: float) -> float:
    """The standard deviation of the mean of equally correlated z."""
    return float(np.sqrt((1 + (replicates - 1) * correlation) / replicates))


def pool(z: np.ndarray, prior: PriorKind = "auto", spline_df: int = 7) -> Pooled:
    """Shrink z (replicates × features) of the same people."""
    correlation = float(np.clip(1 - z.var(axis=0, ddof=1).mean(), 0, 1)) if len(z) > 1 and z.size else 0.0
    scale = pooled_scale(len(z), correlation)
    pooled = z.mean(axis=0) / scale
    return Pooled(pooled, scale * shrink(pooled, prior, spline_df), correlation, scale)


def _poisson_regression(x: np.ndarray, counts: np.ndarray) -> np.ndarray:
    def loss(beta: np.ndarray) -> float:
        return float(np.sum(np.exp(np.minimum(x @ beta, 50)) - counts * (x @ beta)))

    beta = np.linalg.lstsq(x, np.log(counts + 0.5))[0]
    for _ in range(100):
        fitted, before = np.exp(x @ beta), loss(beta)
        step = np.linalg.lstsq((x.T * fitted) @ x, x.T @ (counts - fitted))[0]
        while loss(beta + step) > before + 1e-9:
            step /= 2
        beta = beta + step
        if before - loss(beta) < 1e-9:
            break
    return beta
