"""The share of the bases around a position that intervals cover, nearer bases counting for more."""

import numpy as np

from annorisk.variants.intervals import Positions


def decayed_coverage(edges: np.ndarray, at: Positions, reach: float) -> np.ndarray:
    """Weights fall by a factor of e every `reach` bases, and sum to 1. `edges` are start, end, start... in order.

    Between two edges, each side's share only relaxes towards 1 in an interval and towards 0 outside one. So the
    shares at the edges are enough, and the cost does not grow with `reach`.
    """
    places = edges / reach
    left = np.r_[0, _shares_on_the_left(places)]
    right = np.r_[_shares_on_the_left(-places[::-1])[::-1], 0]
    passed = at.passed(edges)
    inside, here = (passed & 1).astype(np.float32), (at.at + 0.5) / reach
    total = 2 * inside
    for shares, neighbours in ((left, np.r_[-np.inf, places]), (right, np.r_[places, np.inf])):
        gap = np.abs((here - neighbours[passed]).astype(np.float32))
        total += (shares.astype(np.float32)[passed] - inside) * np.exp(-gap)
    return np.clip(total / 2, 0, 1)


def _shares_on_the_left(places: np.ndarray) -> np.ndarray:
    starts, ends = places[::2], places[1::2]
    # In logarithms, as exp(place) would overflow. An interval without bases adds log 0.
    with np.errstate(divide="ignore"):
        sums = np.logaddexp.accumulate(ends + np.log(-np.expm1(starts - ends)))
    return np.exp(np.repeat(np.r_[-np.inf, sums], 2)[1:-1] - places)
