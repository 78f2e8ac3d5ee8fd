"""Questions about positions and the intervals of one chromosome.

Intervals and positions are 0-based here, and an interval's end is excluded.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

# The distance to an interval on a chromosome that has none: further than any real one.
FAR = 250_000_000


def by_chromosome(variants: pd.DataFrame) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Each chromosome, its rows' numbers in order of position, and those positions made 0-based."""
    codes, names = pd.factorize(variants["chrom"], sort=True)
    grouped = np.argsort(codes.astype(np.min_scalar_type(-len(names))), kind="stable")
    bounds = np.searchsorted(codes, np.arange(len(names) + 1), sorter=grouped)
    positions = variants["pos"].to_numpy()
    for name, first, last in zip(names, bounds[:-1], bounds[1:], strict=True):
        rows = grouped[first:last]
        at = positions[rows] - 1
        order = slice(None) if (at[1:] >= at[:-1]).all() else np.argsort(at, kind="stable")
        yield name, rows[order], at[order]


def expand_ranges(first: np.ndarray, stop: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every number of the ranges first[i]..stop[i], as (i, number)."""
    sizes = np.maximum(stop - first, 0)
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) + (first - (np.cumsum(sizes) - sizes))[owner]


class Positions:
    """Sorted positions, which many tracks are searched against."""

    def __init__(self, at: np.ndarray) -> None:
        self.at = at

    def __len__(self) -> int:
        return len(self.at)

    def before(self, keys: np.ndarray) -> np.ndarray:
        """How many positions lie before each key: `searchsorted`, but for most keys by two look-ups."""
        shift, table = self._buckets
        found = table.take(keys >> shift, mode="clip")
        found += self.closed[found] < keys
        crowded = np.flatnonzero(self.closed[found] < keys)
        found[crowded] = np.searchsorted(self.at, keys[crowded])
        return found

    def passed(self, values: np.ndarray, offset: int = 0) -> np.ndarray:
        """How many of the sorted values are at most each position plus `offset`."""
        if len(self) <= len(values) // 4:
            return np.searchsorted(values, self.at + offset, side="right")
        runs = _run_lengths(self.before(values - offset), len(self))
        return np.repeat(np.arange(len(runs)), runs)

    @cached_property
    def closed(self) -> np.ndarray:
        """The positions, and one after them that no interval reaches."""
        return np.append(self.at, np.iinfo(np.int32).max).astype(np.int32)

    @cached_property
    def _buckets(self) -> tuple[int, np.ndarray]:
        """The number of positions before each stretch of 2**shift bases; there are about as many of either."""
        shift = (int(self.at.max(initial=0)) // (2 * len(self) + 1)).bit_length()
        return shift, np.bincount((np.maximum(self.at, 0) >> shift) + 1, minlength=1).cumsum()


@dataclass(frozen=True)
class Intervals:
    """Intervals in order of start, which may overlap. `forward` marks those on the plus strand."""

    start: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int32))
    end: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int32))
    value: np.ndarray = field(default_factory=lambda: np.zeros(0, np.float32))
    forward: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))

    @classmethod
    def of(cls, table: pd.DataFrame) -> Intervals:
        """From the columns `start` and `end`, in any order."""
        order = np.argsort(table["start"].to_numpy(), kind="stable")
        return cls(table["start"].to_numpy()[order], table["end"].to_numpy()[order])

    def overlap(self, at: Positions, window: int = 0) -> np.ndarray:
        """Whether any interval comes within `window` bases."""
        # Most intervals hold no position, and so only their start is sought.
        first = at.before(self.start - window)
        holding = np.flatnonzero(at.closed[first] - window < self.end)
        # The positions now fall into runs that are outside and inside by turns.
        bounds = np.repeat(first[holding], 2)
        bounds[1::2] = at.before(self.end[holding] + window)
        inside = np.zeros(len(bounds) + 1, bool)
        inside[1::2] = True
        return np.repeat(inside, _run_lengths(np.maximum.accumulate(bounds), len(at)))

    def count(self, at: Positions, window: int = 0) -> np.ndarray:
        """How many intervals come within `window` bases."""
        return at.passed(self.start, window) - at.passed(np.sort(self.end), -window)

    def distance(self, at: Positions) -> np.ndarray:
        """Bases to the nearest interval: 0 inside one, and 1 next to it."""
        return np.minimum(*self._gaps(at))

    def signed_distance(self, at: Positions) -> np.ndarray:
        """As `bedtools closest -D b`: negative upstream of the interval, and positive in a tie.

        As there, an interval without a strand counts as one on the minus strand.
        """
        forward = self.forward
        past_plus, before_plus = Intervals(self.start[forward], self.end[forward])._gaps(at)
        past_minus, before_minus = Intervals(self.start[~forward], self.end[~forward])._gaps(at)
        downstream, upstream = np.minimum(past_plus, before_minus), np.minimum(before_plus, past_minus)
        return np.where(downstream <= upstream, downstream, -upstream)

    def covered(self, at: Positions, window: int) -> np.ndarray:
        """How many of the bases within `window` lie in any interval."""
        return self._covered_before(at, window + 1) - self._covered_before(at, -window)

    def highest(self, at: Positions) -> np.ndarray:
        """The largest value among the intervals at each position; NaN where there is none."""
        interval, position = self.pairs(at)
        highest = np.full(len(at), np.nan)
        np.fmax.at(highest, position, self.value[interval].astype(np.float64))
        return highest

    def total(self, at: Positions, window: int) -> np.ndarray:
        """The sum of the values of the intervals within `window` bases, each counted once."""
        order = np.argsort(self.end, kind="stable")
        begun = _running(self.value)[at.passed(self.start, window)]
        ended = _running(self.value[order])[at.passed(self.end[order], -window)]
        return np.where(self.count(at, window) > 0, begun - ended, 0)

    def area(self, at: Positions, window: int) -> tuple[np.ndarray, np.ndarray]:
        """Within `window`, the sum of value × bases over the intervals, and the sum of their bases."""
        edges = np.concatenate([[-2 * FAR], self.start, self.end])
        order = np.argsort(edges, kind="stable")
        edges = edges[order]
        depth = np.cumsum(np.repeat([0, 1, -1], [1, len(self.start), len(self.end)])[order])
        height = np.cumsum(np.r_[0, self.value, -self.value][order], dtype=np.float64) * (depth > 0)

        def integral(level: np.ndarray) -> np.ndarray:
            before = _running(level[:-1] * np.diff(edges))
            ends = []
            for offset in (-window, window + 1):
                step = at.passed(edges, offset) - 1
                ends.append(before[step] + level[step] * (at.at + offset - edges[step]))
            return ends[1] - ends[0]

        return integral(height), integral(depth)

    def pairs(self, at: Positions) -> tuple[np.ndarray, np.ndarray]:
        """The numbers of every interval and position such that the one holds the other."""
        return expand_ranges(at.before(self.start), at.before(self.end))

    @cached_property
    def edges(self) -> np.ndarray:
        """Start, end, start, end... of the merged intervals."""
        reach = np.maximum.accumulate(self.end)
        if (self.start[1:] >= reach[:-1]).all():
            return np.column_stack([self.start, self.end]).ravel()
        breaks = np.flatnonzero(self.start[1:] > reach[:-1])
        return np.column_stack([self.start[np.r_[0, breaks + 1]], reach[np.r_[breaks, -1]]]).ravel()

    def _gaps(self, at: Positions) -> tuple[np.ndarray, np.ndarray]:
        """The distances to the nearest covered base on the left and on the right."""
        starts, ends = self.edges[::2], self.edges[1::2]
        begun = at.passed(starts)
        left = np.clip(at.at + 1 - np.r_[-FAR, ends][begun], 0, FAR)
        right = np.minimum(np.r_[starts, 2 * FAR][begun] - at.at, FAR)
        return left, np.where(left == 0, 0, right)

    def _covered_before(self, at: Positions, offset: int) -> np.ndarray:
        starts, ends = self.edges[::2], self.edges[1::2]
        begun = at.passed(starts, offset)
        return _running(ends - starts)[begun] - np.maximum(np.r_[-2 * FAR, ends][begun] - at.at - offset, 0)


def _run_lengths(bounds: np.ndarray, total: int) -> np.ndarray:
    lengths = np.append(bounds, total)
    lengths[1:] -= bounds
    return lengths


def _running(values: np.ndarray) -> np.ndarray:
    return np.r_[0, np.cumsum(values, dtype=np.float64)]
