"""Grows one tree from binned columns, for the forest and for boosting alike.

Each row brings a pull and a weight. A node's value is its total pull over its total weight, and the best
split has the greatest sum of pull² / weight over its two sides. With hits as pulls and draws as weights that
is the Gini criterion; with gradients and curvatures it is Newton boosting.

Both are integers, packed into one word: a histogram takes one addition a row, and its sums are exact.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from annorisk.compiling import kernel
from annorisk.models.binning import MAX_BINS, Binned
from annorisk.models.tree_scoring import LEAF, NODE_TYPES, Tree

MAX_TOTAL = 2**30  # of the weights, and of the absolute pulls
_WEIGHT_BITS = 32
_WEIGHT_MASK = 2**_WEIGHT_BITS - 1


class Limits(NamedTuple):
    columns_a_split: int
    min_split_weight: float = 0.0
    min_leaf_weight: float = 0.0
    max_depth: int = 2**31
    ridge: float = 0.0  # added to every node's weight
    stop_when_pure: bool = False  # for pulls that count hits


class Grown(NamedTuple):
    tree: Tree
    gain: NDArray[np.float64]  # of each node's split


def draw_rows(
    strata: list[NDArray[np.intp]], draws: int, random: np.random.Generator
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Draw from each stratum with replacement: the rows drawn, and how often each was."""
    drawn = [rows[random.integers(len(rows), size=draws)] for rows in strata]
    rows = np.sort(np.concatenate(drawn, dtype=np.int32)).astype(np.intp)
    times = np.empty_like(rows)
    distinct = _count_runs(rows, times)
    return rows[:distinct], times[:distinct]


@kernel()
def _count_runs(ordered: NDArray, times: NDArray) -> int:
    """Move the distinct values to the front, and count them. `np.unique` would take as long as growing the tree."""
    last = run = 0
    previous = ordered[0]
    for value in ordered:
        is_new = value != previous
        last, run, previous = last + is_new, run * (1 - is_new) + 1, value
        ordered[last], times[last] = value, run
    return last + 1


def grow_tree(
    binned: Binned,
    rows: NDArray[np.intp],
    pulls: NDArray[np.int64],
    weights: NDArray[np.int64],
    limits: Limits,
    random: np.random.Generator,
) -> Grown:
    most = 2 * min(len(rows), 2 ** min(limits.max_depth, 31))
    tree = Tree._make(np.empty(most, dtype=kind) for kind in NODE_TYPES)
    gain = np.empty(most)
    packed = (pulls << _WEIGHT_BITS) + weights
    pending = np.empty((most, 4), dtype=np.int64)
    pending[0] = 0, len(rows), 0, packed.sum()
    nodes = _grow(
        binned,
        limits,
        random.integers(2**63, dtype=np.uint64),
        rows.astype(np.uint32),
        packed,
        pending,
        tree,
        gain,
        np.arange(len(binned.bins)),
        np.zeros(MAX_BINS, dtype=np.int64),
        np.empty(len(rows), dtype=np.uint32),
        np.empty_like(packed),
    )
    return Grown(Tree._make(part[:nodes].copy() for part in tree), gain[:nodes].copy())


def gain_shares(grown: list[Grown], columns: int) -> NDArray[np.float64]:
    """Each column's share of what all splits gained."""
    column = np.concatenate([each.tree.column for each in grown])
    gain = np.concatenate([each.gain for each in grown])
    totals = np.bincount(column[column != LEAF], gain[column != LEAF], minlength=columns)
    return totals / (totals.sum() or 1.0)


@kernel(error_model="numpy")
def _grow(
    binned: Binned,
    limits: Limits,
    random: np.uint64,
    rows: NDArray,
    packed: NDArray,
    pending: NDArray,
    tree: Tree,
    gain: NDArray,
    deck: NDArray,
    histogram: NDArray,
    spare_rows: NDArray,
    spare_packed: NDArray,
) -> int:
    """Fill `tree` level by level. A row of `pending` is a node's span of `rows`, its depth and its sum."""
    node, nodes = -1, 1
    while node + 1 < nodes:
        node += 1
        start, end, depth, total = pending[node, 0], pending[node, 1], pending[node, 2], pending[node, 3]
        pull, weight = total >> _WEIGHT_BITS, total & _WEIGHT_MASK
        tree.value[node] = pull / (weight + limits.ridge)
        tree.column[node], tree.threshold[node], tree.left[node], gain[node] = LEAF, 0, 0, 0
        if depth == limits.max_depth or weight < limits.min_split_weight:
            continue
        if limits.stop_when_pure and (pull == 0 or pull == weight):
            continue

        node_rows, node_packed = rows[start:end], packed[start:end]
        best, best_column, best_below, best_above, best_sum = -1.0, LEAF, 0, 0, 0
        for dealt in range(len(deck)):
            # As in scikit-learn, dealing goes on while no column dealt so far can split the node.
            if dealt >= limits.columns_a_split and best_column != LEAF:
                break
            random = random * np.uint64(6364136223846793005) + np.uint64(1)  # Knuth's MMIX multiplier
            pick = dealt + np.int64(random >> np.uint64(33)) % (len(deck) - dealt)
            column = deck[pick]
            deck[pick], deck[dealt] = deck[dealt], column
            bins = histogram[: binned.bins[column]]
            _fill(bins, binned.codes[column], node_rows, node_packed, total)
            merit, below, above, left_sum = _best_cut(bins, total, limits)
            if merit > best:
                best, best_column, best_below, best_above, best_sum = merit, column, below, above, left_sum
        gained = best - _merit(total, limits.ridge)
        if best_column == LEAF or (limits.ridge > 0 and gained <= 0):  # only a ridge can make a split a loss
            continue

        low, high = binned.highest[best_column, best_below], binned.lowest[best_column, best_above]
        halfway = np.float32(low / 2 + high / 2)
        tree.column[node], tree.left[node] = binned.source[best_column], nodes
        tree.threshold[node] = halfway if halfway < high else low
        gain[node] = max(0.0, gained)
        codes = binned.codes[best_column]
        middle = start + _partition(codes, best_below, node_rows, node_packed, spare_rows, spare_packed)
        for span in (start, middle, depth + 1, best_sum), (middle, end, depth + 1, total - best_sum):
            pending[nodes, 0], pending[nodes, 1], pending[nodes, 2], pending[nodes, 3] = span
            nodes += 1
    return nodes


@njit(inline="always")
def _merit(total: int, ridge: float) -> float:
    pull = float(total >> _WEIGHT_BITS)
    return pull * pull / ((total & _WEIGHT_MASK) + ridge)


@njit(inline="always")
def _fill(histogram: NDArray, codes: NDArray, rows: NDArray, packed: NDArray, total: int) -> None:
    if len(histogram) == 2:
        # A yes/no column is summed in a register; additions to one cell would wait for each other.
        upper = 0
        for i in range(len(rows)):
            upper += packed[i] * codes[rows[i]]
        histogram[0], histogram[1] = total - upper, upper
    else:
        for i in range(len(rows)):
            histogram[codes[rows[i]]] += packed[i]


@njit(inline="always")
def _best_cut(histogram: NDArray, total: int, limits: Limits) -> tuple[float, int, int, int]:
    """The best cut's merit (-1 if none), the bins on either side, and the sum below. Clears `histogram`."""
    best = (-1.0, 0, 0, 0)
    below = left = 0
    for above in range(len(histogram)):
        if histogram[above] == 0:
            continue
        lighter = min(left & _WEIGHT_MASK, (total - left) & _WEIGHT_MASK)
        if lighter > 0 and lighter >= limits.min_leaf_weight:
            merit = _merit(left, limits.ridge) + _merit(total - left, limits.ridge)
            if merit > best[0]:
                best = (merit, below, above, left)
        left += histogram[above]
        histogram[above], below = 0, above
    return best


@njit(inline="always")
def _partition(
    codes: NDArray, last_left: int, rows: NDArray, packed: NDArray, spare_rows: NDArray, spare_packed: NDArray
) -> int:
    """Move the left side's rows to the front and count them. Both sides stay sorted, for the cache."""
    kept = moved = 0
    for i in range(len(rows)):
        row, word = rows[i], packed[i]
        rows[kept], packed[kept], spare_rows[moved], spare_packed[moved] = row, word, row, word
        kept += codes[row] <= last_left
        moved = i + 1 - kept
    for i in range(moved):
        rows[kept + i], packed[kept + i] = spare_rows[i], spare_packed[i]
    return kept
