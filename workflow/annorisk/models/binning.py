"""Columns cut into at most 256 bins, so that trees can be grown from histograms."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annorisk.compiling import kernel
from annorisk.errors import CannotFit

MAX_BINS = 256
# A tile that stays in the first cache while its rows become columns.
_ROWS_AT_ONCE, _COLUMNS_AT_ONCE = 64, 32
_LEAP = 64


class Binned(NamedTuple):
    codes: NDArray[np.uint8]  # varying columns × rows
    lowest: NDArray[np.float32]  # varying columns × bins: the smallest value in each bin
    highest: NDArray[np.float32]
    bins: NDArray[np.int64]
    source: NDArray[np.int64]  # where each varying column stands in the matrix


def bin_columns(X: NDArray[np.float32], each: Callable = map, places: NDArray[np.intp] | None = None) -> Binned:
    """Every value has a bin to itself if they fit; otherwise bins hold about equally many rows.

    Constant columns are left out. `each` is `map`, or a thread pool's. Row i's codes stand at `places[i]`.
    """
    rows, columns = X.shape
    places = np.arange(rows) if places is None else places
    codes = np.empty((columns, rows), dtype=np.uint8)
    lowest, highest = np.full((2, columns, MAX_BINS), np.inf, dtype=np.float32)

    def bin_some(first: int) -> list[int]:
        some = np.empty((min(_COLUMNS_AT_ONCE, columns - first), rows), np.float32)
        _take_columns(X, first, places, some)
        return [
            _bin_column(values, np.sort(values), codes[column], lowest[column], highest[column])
            for column, values in enumerate(some, first)
        ]

    bins = np.concatenate(list(each(bin_some, range(0, columns, _COLUMNS_AT_ONCE))), dtype=np.int64)
    varying = np.flatnonzero(bins > 1)
    if len(varying) == 0:
        raise CannotFit("No column varies among the training rows.")
    kept = varying if len(varying) < columns else slice(None)
    return Binned(codes[kept], lowest[kept], highest[kept], bins[kept], varying)


@kernel()
def _take_columns(X: NDArray, first: int, places: NDArray, columns: NDArray) -> None:
    for start in range(0, len(X), _ROWS_AT_ONCE):
        block, block_places = X[start : start + _ROWS_AT_ONCE, first:], places[start : start + _ROWS_AT_ONCE]
        for column in range(len(columns)):
            for row in range(len(block)):
                columns[column, np.uint64(block_places[row])] = block[row, column]


@kernel()
def _bin_column(values: NDArray, ordered: NDArray, codes: NDArray, lowest: NDArray, highest: NDArray) -> int:
    rows = len(ordered)
    values_left = 1
    for i in range(rows - 1):
        values_left += ordered[i + 1] != ordered[i]

    # A value that would overfill a bin starts the next, and the bins still free share the rows still left:
    # a column that is mostly zero spends one bin on the zeros.
    bins = bin_start = start = 0
    while start < rows:
        end = start + 1
        while end + _LEAP < rows and ordered[end + _LEAP] == ordered[start]:
            end += _LEAP
        while end < rows and ordered[end] == ordered[start]:
            end += 1
        free = MAX_BINS - bins
        if bins == 0 or values_left <= free or (free > 0 and (end - bin_start) * (free + 1) > rows - bin_start):
            lowest[bins], bin_start = ordered[start], start
            bins += 1
        highest[bins - 1] = ordered[end - 1]
        values_left -= 1
        start = end

    # A binary search of all rows in step, a bit at a time, has no branch to mispredict.
    bit = 0
    while 2 << bit < bins:
        bit += 1
    middle = lowest[1 << bit]
    for i in range(rows):
        codes[i] = (values[i] >= middle) << bit
    while bit > 0:
        bit -= 1
        above = lowest[1 << bit :]
        for i in range(rows):
            codes[i] |= (values[i] >= above[codes[i]]) << bit
    return bins
