"""Questions about positions and the intervals of one chromosome, answered by binary search.

Intervals and positions are 0-based here, and an interval's end is excluded. Positions come sorted.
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
    grouped = np.argsort(codes.astype(np.int16 if len(names) < 2**15 else np.int32), kind="stable")
    bounds = np.searchsorted(codes, np.arange(len(names) + 1), sorter=grouped)
    positions = variants["pos"].to_numpy()
    for name, first, last in zip(names, bounds[:-1], bounds[1:], strict=True):
        rows = grouped[first:last]
        rows = rows[np.argsort(positions[rows], kind="stable")]
        yield name, rows, positions[rows] - 1


def expand_ranges(first: np.ndarray, stop: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every number of the ranges first[i]..stop[i], as (i, number)."""
    sizes = np.maximum(stop - first, 0)
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) + (first - (np.cumsum(sizes) - sizes))[owner]


@dataclass(frozen=True)
class Intervals:
    """Intervals in order of start, which may overlap. `forward` marks those on the plus strand."""

    start: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int32))
    end: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int32))
    value: np.ndarray = field(default_factory=lambda: np.zeros(0, np.float32))
    forward: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))

    @classmethod
    def of(cls, table: pd.DataFrame) -> "Intervals":
        """From the columns `start` and `end`, in any order."""
        order = np.argsort(table["start"].to_numpy(), kind="stable")
        return cls(table["start"].to_numpy()[order], table["end"].to_numpy()[order])

    def overlap(self, at: np.ndarray, window: int = 0) -> np.ndarray:
        """Whether any interval comes within `window` bases."""
        if window:
            return self.distance(at) <= window
        # Positions fall into runs that are outside and inside by turns.
        runs = np.diff(np.searchsorted(at, self._edges), prepend=0, append=len(at))
        inside = np.zeros(len(runs), bool)
        inside[1::2] = True
        return np.repeat(inside, runs)

    def count(self, at: np.ndarray, window: int = 0) -> np.ndarray:
        """How many intervals come within `window` bases."""
        return _rank(self.start, at + window) - _rank(np.sort(self.end), at - window)

    def distance(self, at: np.ndarray) -> np.ndarray:
        """Bases to the nearest interval: 0 inside one, and 1 next to it."""
        return np.minimum(*self._gaps(at))

    def signed_distance(self, at: np.ndarray) -> np.ndarray:
        """As `bedtools closest -D b`: negative upstream of the interval, and positive in a tie.

        As there, an interval without a strand counts as one on the minus strand.
        """
        forward = self.forward
        past_plus, before_plus = Intervals(self.start[forward], self.end[forward])._gaps(at)
        past_minus, before_minus = Intervals(self.start[~forward], self.end[~forward])._gaps(at)
        downstream, upstream = np.minimum(past_plus, before_minus), np.minimum(before_plus, past_minus)
        return np.where(downstream <= upstream, downstream, -upstream)

    def covered(self, at: np.ndarray, window: int) -> np.ndarray:
        """How many of the bases within `window` lie in any interval."""
        return self._covered_before(at + window + 1) - self._covered_before(at - window)

    def highest(self, at: np.ndarray) -> np.ndarray:
        """The largest value among the intervals at each position; NaN where there is none."""
        interval, position = self.pairs(at)
        highest = np.full(len(at), np.nan)
        np.fmax.at(highest, position, self.value[interval].astype(np.float64))
        return highest

    def total(self, at: np.ndarray, window: int) -> np.ndarray:
        """The sum of the values of the intervals within `window` bases, each counted once."""
        order = np.argsort(self.end, kind="stable")
        begun = _running(self.value)[_rank(self.start, at + window)]
        ended = _running(self.value[order])[_rank(self.end[order], at - window)]
        return np.where(self.count(at, window) > 0, begun - ended, 0)

    def area(self, at: np.ndarray, window: int) -> tuple[np.ndarray, np.ndarray]:
        """Within `window`, the sum of value × bases over the intervals, and the sum of their bases."""
        edges = np.concatenate([[-2 * FAR], self.start, self.end])
        order = np.argsort(edges, kind="stable")
        edges = edges[order]
        depth = np.cumsum(np.repeat([0, 1, -1], [1, len(self.start), len(self.end)])[order])
        height = np.cumsum(np.r_[0, self.value, -self.value][order], dtype=np.float64) * (depth > 0)

        def integral(level: np.ndarray) -> np.ndarray:
            before = _running(level[:-1] * np.diff(edges))
            bounds = at - window, at + window + 1
            steps = [_rank(edges, bound) - 1 for bound in bounds]
            low, high = (before[i] + level[i] * (x - edges[i]) for i, x in zip(steps, bounds, strict=True))
            return high - low

        return integral(height), integral(depth)

    def pairs(self, at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The numbers of every interval and position such that the one holds the other."""
        return expand_ranges(np.searchsorted(at, self.start), np.searchsorted(at, self.end))

    @cached_property
    def _edges(self) -> np.ndarray:
        """Start, end, start, end... of the merged intervals."""
        reach = np.maximum.accumulate(self.end)
        if (self.start[1:] >= reach[:-1]).all():
            return np.column_stack([self.start, self.end]).ravel()
        breaks = np.flatnonzero(self.start[1:] > reach[:-1])
        return np.column_stack([self.start[np.r_[0, breaks + 1]], reach[np.r_[breaks, -1]]]).ravel()

    def _gaps(self, at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The distances to the nearest covered base on the left and on the right."""
        starts, ends = self._edges[::2], self._edges[1::2]
        begun = _rank(starts, at)
        left = np.clip(at + 1 - np.r_[-FAR, ends][begun], 0, FAR)
        right = np.minimum(np.r_[starts, 2 * FAR][begun] - at, FAR)
        return left, np.where(left == 0, 0, right)

    def _covered_before(self, bound: np.ndarray) -> np.ndarray:
        starts, ends = self._edges[::2], self._edges[1::2]
        begun = _rank(starts, bound)
        return _running(ends - starts)[begun] - np.maximum(np.r_[-2 * FAR, ends][begun] - bound, 0)


def _rank(values: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """How many values are at most each key. Both are sorted, so the shorter is sought in the longer."""
    if len(keys) <= len(values):
        return np.searchsorted(values, keys, side="right")
    runs = np.diff(np.searchsorted(keys, values), prepend=0, append=len(keys))
    return np.repeat(np.arange(len(runs)), runs)


def _running(values: np.ndarray) -> np.ndarray:
    return np.r_[0, np.cumsum(values, dtype=np.float64)]
