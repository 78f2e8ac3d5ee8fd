"""The bootstrap's two inner loops. Both work on many samples side by side, a sample a column."""

import numpy as np
from numba import njit


@njit("void(uint32[:, ::1], uint8[:, ::1])", cache=True, nogil=True)
def tally_draws(bits: np.ndarray, counts: np.ndarray) -> None:
    """Let each random word draw one row of `counts`, and count the draws of each column."""
    units = np.uint64(counts.shape[0])
    for draw in range(bits.shape[0]):
        for sample in range(bits.shape[1]):
            counts[(np.uint64(bits[draw, sample]) * units) >> np.uint64(32), sample] += 1


@njit("void(uint8[:, ::1], uint32[::1], bool_[::1], int64[:, ::1])", cache=True, nogil=True)
def count_pairs(counts: np.ndarray, units: np.ndarray, is_hit: np.ndarray, totals: np.ndarray) -> None:
    """Walk up a ranking; add up its hits, its controls, and the pairs with the hit above the control."""
    hits, controls, pairs = totals[0], totals[1], totals[2]
    for step in range(len(units)):
        drawn = counts[units[step]]
        if is_hit[step]:
            for sample in range(len(drawn)):
                hits[sample] += drawn[sample]
                pairs[sample] += drawn[sample] * controls[sample]
        else:
            for sample in range(len(drawn)):
                controls[sample] += drawn[sample]
