"""Trees as plain arrays, and the sum of their leaves for many rows."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import ArrayLike, NDArray

from annorisk.compiling import kernel
from annorisk.models.base import HitClassifier
from annorisk.models.parallel import score_in_blocks

LEAF = -1
NODE_TYPES = (np.int32, np.float32, np.int32, np.float32)  # of a Tree's arrays
_ROWS_IN_CACHE = 512
_MOST_NODES_SWEPT = 2000
_NODES_ALWAYS_SWEPT = 200
_NODES_SWEPT_A_LEVEL = 30  # in the time that a walk takes to go down one
_NODE_BITS = _MOST_NODES_SWEPT.bit_length()


class Tree(NamedTuple):
    """A row goes to node `left` if its value in `column` is at most `threshold`, else to `left + 1`.

    Node 0 is the root, and children come after their parent. A leaf has `LEAF` for its column.
    """

    column: NDArray[np.int32]
    threshold: NDArray[np.float32]
    left: NDArray[np.int32]
    value: NDArray[np.float32]


class TreeModel(HitClassifier):
    """An estimator that keeps its trees end to end, tree t being nodes `starts_[t]` to `starts_[t + 1]`."""

    n_jobs: int

    def _keep_trees(self, trees: list[Tree]) -> None:
        self.starts_ = np.cumsum([0, *(len(tree.column) for tree in trees)], dtype=np.int64)
        self.column_, self.threshold_, self.left_, self.value_ = map(np.concatenate, zip(*trees, strict=True))

    def _trees(self) -> Tree:
        return Tree(self.column_, self.threshold_, self.left_, self.value_)

    def _sum_of_leaves(self, X: ArrayLike) -> NDArray[np.float64]:
        rows = self._rows_to_score(X, np.float32)
        return score_in_blocks(lambda block: sum_leaves(self._trees(), self.starts_, block), rows, self.n_jobs)

    def _check_loaded(self) -> None:
        """The kernel follows indices unchecked, so those that come from a file are checked here."""
        parts: list[NDArray] = [*self._trees(), self.starts_]
        if [(part.ndim, part.dtype) for part in parts] != [(1, kind) for kind in (*NODE_TYPES, np.int64)]:
            raise ValueError("a tree array has the wrong type")
        sizes = np.diff(self.starts_)
        if len(sizes) == 0 or self.starts_[0] != 0 or self.starts_.min() < 0 or sizes.min() < 1:
            raise ValueError("the trees' starts are out of order")
        if any(len(part) != self.starts_[-1] for part in self._trees()):
            raise ValueError("the tree arrays differ in length")
        if self.column_.min() < LEAF or self.column_.max() >= self.n_features_in_:
            raise ValueError("a tree splits on a column that does not exist")
        if not (np.isfinite(self.threshold_).all() and np.isfinite(self.value_).all()):
            raise ValueError("a tree holds a number that is not finite")
        node = np.arange(len(self.left_)) - np.repeat(self.starts_[:-1], sizes)
        has_children = (self.left_ > node) & (self.left_ < np.repeat(sizes - 1, sizes))
        if not has_children[self.column_ != LEAF].all():
            raise ValueError("a branch leads out of its tree, or backwards")


def sum_leaves(trees: Tree, starts: NDArray[np.int64], X: NDArray[np.float32]) -> NDArray[np.float64]:
    """For each row, the sum over the trees of the value of the leaf it reaches."""
    sums = np.zeros(len(X))
    by_column = np.empty((X.shape[1], _ROWS_IN_CACHE), dtype=np.float32)
    for start in range(0, len(X), _ROWS_IN_CACHE):
        block = X[start : start + _ROWS_IN_CACHE]
        by_column[:, : len(block)] = block.T
        add_leaves(trees, starts, by_column, sums[start : start + _ROWS_IN_CACHE])
    return sums


@kernel()
def add_leaves(trees: Tree, starts: NDArray, by_column: NDArray, sums: NDArray) -> None:
    """Add the leaves' values to `sums`, for as many rows as it has. `by_column` is columns × rows."""
    at, travelling = np.empty(len(sums), np.uint32), np.empty(len(sums), np.uint32)
    for index in range(len(starts) - 1):
        nodes = slice(starts[index], starts[index + 1])
        tree = Tree(trees.column[nodes], trees.threshold[nodes], trees.left[nodes], trees.value[nodes])
        for row in range(len(at)):
            at[row] = 0
        if _is_quicker_swept(tree):
            _sweep(tree, by_column, at)
        else:
            _walk(tree, by_column, at, travelling)
        for row in range(len(at)):
            sums[row] += tree.value[at[row]]


@njit(inline="always")
def _is_quicker_swept(tree: Tree) -> bool:
    """Rare annotations split off a few rows at a time, which makes a tree deep for its size."""
    nodes = len(tree.column)
    if not _NODES_ALWAYS_SWEPT < nodes <= _MOST_NODES_SWEPT:
        return nodes <= _NODES_ALWAYS_SWEPT
    depths = np.zeros(nodes)
    for node in range(nodes):
        if tree.column[node] != LEAF:
            depths[tree.left[node]] = depths[tree.left[node] + 1] = depths[node] + 1
    return nodes <= _NODES_SWEPT_A_LEVEL * float(depths.mean())


@njit(inline="always")
def _sweep(tree: Tree, by_column: NDArray, at: NDArray) -> None:
    """Try every split on every row: more comparisons than a walk, but the processor does many at once."""
    for node in range(len(tree.column)):
        if tree.column[node] != LEAF:
            values, threshold = by_column[tree.column[node]], tree.threshold[node]
            here, left = np.int32(node), tree.left[node]
            for row in range(len(at)):
                now, child = np.int32(at[row]), np.int32(left + np.int32(values[row] > threshold))
                # Negative for a row elsewhere. A condition would compile to masked stores, which are slow on AMD.
                at[row] = max(now, np.int32(child - np.int32(np.int32(now ^ here) << _NODE_BITS)))


@njit(inline="always")
def _walk(tree: Tree, by_column: NDArray, at: NDArray, travelling: NDArray) -> None:
    """Take all rows down a level at a time, so that no step waits for the one before."""
    count = len(at) if tree.column[0] != LEAF else 0
    for row in range(count):
        travelling[row] = row
    while count > 0:
        going_on = np.uint32(0)
        for i in range(count):
            row = travelling[i]
            node = at[row]
            goes_right = by_column[np.uint32(tree.column[node]), row] > tree.threshold[node]
            child = np.uint32(tree.left[node] + goes_right)
            at[row], travelling[going_on] = child, row
            going_on = np.uint32(going_on + np.uint32(tree.column[child] != LEAF))
        count = int(going_on)
