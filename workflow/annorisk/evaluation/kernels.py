"""The bootstrap's two inner loops. Both work on many samples side by side, a sample a column."""

import numpy as np
from numba import njit

from annorisk.compiling import kernel


@njit(inline="always")
def _scramble(state: np.uint64) -> np.uint64:
    """The random word that SplitMix64 makes of its state."""
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@kernel("void(uint64, int64[::1], int64[:, ::1], uint8[:, ::1])")
def tally_draws(state: np.uint64, sizes: np.ndarray, draws: np.ndarray, counts: np.ndarray) -> None:
    """Spread `draws` (samples × runs) over the runs of rows of `counts`, whose `sizes` are powers of two up to 256."""
    first = np.uint64(0)
    for run in range(len(sizes)):
        mask = np.uint64(sizes[run] - 1)
        for sample in range(len(draws)):
            for left in range(draws[sample, run], 0, -8):
                state += np.uint64(0x9E3779B97F4A7C15)
                word = _scramble(state)
                for byte in range(8):
                    counts[first + ((word >> np.uint64(8 * byte)) & mask), sample] += byte < left
        first += np.uint64(sizes[run])


@kernel("void(uint8[:, ::1], uint32[::1], bool_[::1], int64[:, ::1])")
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
