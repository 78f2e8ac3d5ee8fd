"""How LD proxies pass their annotations on."""

from functools import cached_property

import numpy as np
import pandas as pd

from annorisk.config.tracks import Track
from annorisk.variants.intervals import Positions, expand_ranges


class Sites:
    """The positions to measure at: some variants' own, and those of their proxies.

    `proxies` has the 1-based `pos` of each, and as `row` its variant's place among the sorted, 0-based `own`.
    """

    def __init__(self, own: np.ndarray, proxies: pd.DataFrame | None) -> None:
        self.own = sites = own
        self._proxies = None
        if proxies is not None and len(proxies):
            sites, place = np.unique(np.r_[own, proxies["pos"].to_numpy() - 1], return_inverse=True)
            self._own, self._proxies = place[: len(own)], (proxies["row"].to_numpy(), place[len(own) :])
        self.at = Positions(sites)

    def passed_on(self, track: Track, measured: np.ndarray) -> np.ndarray:
        """For each variant, the highest value among it and its proxies, or the shortest distance."""
        if self._proxies is None:
            return measured
        if measured.dtype == bool and not track.bases:
            return self._held_or_tagged(measured)
        measured = measured.astype(np.float64)
        values, (variant, proxy) = measured[self._own], self._proxies
        # A side of a start site, or a base, has no best value to pass on.
        if track.measure != "signed_distance" and not track.bases:
            best = np.fmin if track.measure in ("distance", "log_distance", "coarse_distance") else np.fmax
            best.at(values, variant, measured[proxy])
        return values

    def _held_or_tagged(self, held: np.ndarray) -> np.ndarray:
        """A track holds few of the sites, so only their pairs are visited."""
        starts, variants = self._variants_by_proxy
        values, sites = held[self._own], np.flatnonzero(held)
        values[variants[expand_ranges(starts[sites], starts[sites + 1])[1]]] = True
        return values

    @cached_property
    def _variants_by_proxy(self) -> tuple[np.ndarray, np.ndarray]:
        """Where each site's run begins, and in that run the variants that it is a proxy of."""
        assert self._proxies is not None
        variant, proxy = self._proxies
        return np.bincount(proxy + 1, minlength=len(self.at) + 1).cumsum(), variant[np.argsort(proxy)]
