"""How LD proxies pass their annotations on."""

import numpy as np
import pandas as pd

from annorisk.config.tracks import Track
from annorisk.variants.intervals import Positions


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
        measured = measured.astype(np.float64)
        values, (variant, proxy) = measured[self._own], self._proxies
        # A side of a start site, or a base, has no best value to pass on.
        if track.measure != "signed_distance" and not track.bases:
            best = np.fmin if track.measure in ("distance", "log_distance", "coarse_distance") else np.fmax
            best.at(values, variant, measured[proxy])
        return values
