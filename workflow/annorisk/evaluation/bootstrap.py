"""Stratified bootstrap samples of rows, or of whole clusters of rows, as counts."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import ArrayLike

SAMPLES = 2000
SAMPLES_AT_ONCE = 64


class Bootstrap:
    """Draws clusters with replacement: those that hold a hit, and apart from them those that hold none.

    With a cluster for each row this is the usual stratified bootstrap. The samples depend on the seed and
    on the clusters' sorted names alone, so whatever is measured with one object is paired.
    """

    def __init__(
        self, is_hit: np.ndarray, clusters: ArrayLike, samples: int = SAMPLES, seed: int = 0, threads: int = 1
    ) -> None:
        names, cluster = np.unique(np.asarray(clusters), return_inverse=True)
        holds_hit = np.bincount(cluster[is_hit], minlength=len(names)) > 0
        place = np.argsort(np.argsort(holds_hit, kind="stable"))
        self.unit_of_row = place[cluster].astype(np.uint32)
        self.units = len(names)
        self.units_without_hit = int((~holds_hit).sum())
        self.samples, self.seed, self.threads = samples, seed, threads

    def measure(self, statistic: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """Apply a function of counts (units × samples) whose result has the samples on its last axis."""
        blocks = range(-(-self.samples // SAMPLES_AT_ONCE))
        with ThreadPoolExecutor(self.threads) as pool:
            parts = list(pool.map(lambda block: statistic(self._counts(block)), blocks))
        return np.concatenate(parts, axis=-1)[..., : self.samples]

    def _counts(self, block: int) -> np.ndarray:
        from annorisk.evaluation.kernels import tally_draws  # Numba loads only when a sample is drawn.

        random = np.random.default_rng([self.seed, block])
        counts = np.zeros((self.units, SAMPLES_AT_ONCE), np.uint8)
        for stratum in filter(len, np.split(counts, [self.units_without_hit])):
            # A draw picks a run of units and then one of them. That takes one random byte, and stays in the cache.
            sizes = _run_sizes(len(stratum))
            draws = random.multinomial(len(stratum), sizes / len(stratum), SAMPLES_AT_ONCE)
            tally_draws(random.integers(2**64, dtype=np.uint64), sizes, draws, stratum)
        return counts


def _run_sizes(units: int) -> np.ndarray:
    """Powers of two, up to 256, that add up to `units`."""
    powers = 1 << np.arange(8)
    return np.concatenate([np.full(units // 256, 256), powers[powers & units > 0]])


def percentile_interval(values: np.ndarray) -> tuple[float, float]:
    """The middle 95% of the bootstrap samples in which the statistic exists."""
    values = values[~np.isnan(values)]
    if not len(values):
        return np.nan, np.nan
    low, high = np.quantile(values, [0.025, 0.975])
    return float(low), float(high)


def two_sided_p(differences: np.ndarray) -> float:
    """The level at which the percentile interval would reach zero; at least 2 / (samples + 1)."""
    differences = differences[~np.isnan(differences)]
    if not len(differences):
        return np.nan
    beyond = min((differences <= 0).sum(), (differences >= 0).sum())
    return float(min(1, 2 * (beyond + 1) / (len(differences) + 1)))
