"""Each person's sums, over sites, of what their call there adds.

One byte holds a person's calls at four sites, so a table of the 256 totals adds four sites in one look-up.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from annorisk.compiling import kernel
from annorisk.formats.genotypes.base import LOW_BITS, MISSING_CODE

WIDTH = 4  # sums a person, which fill a vector register
_TABLES = 4  # that are looked up together, and fit the fastest cache
_BYTES_IN_CACHE = 2048  # of a site's calls, whose people's sums fit the next one
_LOW_PAIRS, _LOW_HALVES = np.uint64(0x3333_3333_3333_3333), np.uint64(0x0F0F_0F0F_0F0F_0F0F)


class CallSums:
    """A call with code c at site `rows[i]` adds `doses[c] * slope[i] + level[i]`, and a missing one nothing.

    `slope` and `level` have `WIDTH` columns. Rows may repeat, and come in any order.
    """

    def __init__(self, people: int, rows: NDArray[np.int64], doses: NDArray, slope: NDArray, level: NDArray) -> None:
        self._people, self._sites_seen = people, 0
        self._order = np.argsort(rows, kind="stable")
        self._rows = rows[self._order]
        self._forms = [np.require(part, float, ["C", "W"]) for part in (doses, slope, level)]
        # Laid out by a person's place within their byte, and then by that byte.
        self._missing = np.zeros((4, -(-people // 4)), np.int32)
        self._sums = _aligned_zeros(self._missing.size)

    def add(self, packed: NDArray[np.uint8]) -> None:
        """Take the file's next sites, as sites × bytes with four calls to a byte."""
        start, self._sites_seen = self._sites_seen, self._sites_seen + len(packed)
        part = slice(*np.searchsorted(self._rows, [start, self._sites_seen]))
        if len(rows := self._rows[part] - start):
            tables = _aligned_zeros(256 * _TABLES)
            _add_calls(packed, rows, self._order[part], *self._forms, tables, self._sums, self._missing)

    def totals(self) -> NDArray[np.float64]:
        """People × `WIDTH`."""
        return self._sums.reshape(4, -1, WIDTH).swapaxes(0, 1).reshape(-1, WIDTH)[: self._people]

    def missing(self) -> NDArray[np.int64]:
        """At how many of the rows each person has no call."""
        return self._missing.T.ravel()[: self._people].astype(np.int64)


def _aligned_zeros(rows: int) -> NDArray[np.float64]:
    """No row straddles two cache lines."""
    memory = np.zeros(rows * WIDTH + 8)
    start = -memory.ctypes.data % 64 // memory.itemsize
    return memory[start : start + rows * WIDTH].reshape(rows, WIDTH)


def _sum_rows_as_vectors(_: Any, sums: Any, target: Any, source: Any, table: Any, entries: Any) -> Any:
    """`sums[target] = sums[source] + table[entries].sum(axis=0)`. Numba does not vectorise so short a loop."""

    def build(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> None:
        def address(array: ir.Value, at: ir.Value) -> ir.Value:
            data = context.make_array(matrix)(context, builder, array).data
            return builder.gep(builder.bitcast(data, ir.VectorType(ir.DoubleType(), WIDTH).as_pointer()), [at])

        total = builder.load(address(args[0], args[2]), align=8)
        for entry in range(len(entries)):
            added = builder.load(address(args[3], builder.extract_value(args[4], entry)), align=8)
            total = builder.fadd(total, added)
        builder.store(total, address(args[0], args[1]), align=8)

    matrix = types.float64[:, ::1]
    return types.void(matrix, types.intp, types.intp, matrix, types.UniTuple(types.intp, len(entries))), build


_sum_rows: Any = intrinsic(_sum_rows_as_vectors)


@njit(inline="always")
def _exchange(a: np.uint64, b: np.uint64, shift: np.uint64, low: np.uint64) -> tuple[np.uint64, np.uint64]:
    """Swap the high fields of `a` with the low ones of `b`."""
    differing = (a >> shift ^ b) & low
    return a ^ differing << shift, b ^ differing


@njit(inline="always")
def _transpose(words: NDArray[np.uint64], length: int) -> None:
    """From four rows of bytes with four people each, to a row for each of those people with four sites a byte."""
    two, four = np.uint64(2), np.uint64(4)
    first, second, third, fourth = words[0], words[1], words[2], words[3]
    for at in range(length):
        a, b = _exchange(first[at], second[at], two, _LOW_PAIRS)
        c, d = _exchange(third[at], fourth[at], two, _LOW_PAIRS)
        first[at], third[at] = _exchange(a, c, four, _LOW_HALVES)
        second[at], fourth[at] = _exchange(b, d, four, _LOW_HALVES)


@njit(inline="always")
def _missing_by_byte(word: np.uint64) -> np.uint64:
    missing = word & ~(word >> np.uint64(1)) & LOW_BITS
    pairs = (missing + (missing >> np.uint64(2))) & _LOW_PAIRS
    return (pairs + (pairs >> np.uint64(4))) & _LOW_HALVES


@njit(inline="always")
def _fill_tables(tables: NDArray, effects: NDArray) -> None:
    """From what each code adds at each site, what each byte adds at each four of them."""
    for table in range(_TABLES):
        start = 256 * table
        tables[start] = 0
        for site in range(4):
            filled = 1 << 2 * site
            for code in range(3, -1, -1):  # code 0 comes last, as it overwrites what the others start from
                for entry in range(start, start + filled):
                    _sum_rows(tables, entry + code * filled, entry, effects, (16 * table + 4 * site + code,))


@kernel()
def _add_calls(
    packed: NDArray[np.uint8],
    rows: NDArray[np.int64],
    forms: NDArray[np.int64],
    doses: NDArray[np.float64],
    slope: NDArray[np.float64],
    level: NDArray[np.float64],
    tables: NDArray[np.float64],
    sums: NDArray[np.float64],
    missing: NDArray[np.int32],
) -> None:
    words = np.zeros((4 * _TABLES, _BYTES_IN_CACHE // 8), np.uint64)
    tally = np.zeros(_BYTES_IN_CACHE // 8, np.uint64)
    calls, tally_by_byte = words.view(np.uint8), tally.view(np.uint8)
    effects = np.empty((16 * _TABLES, WIDTH))
    for first in range(0, packed.shape[1], _BYTES_IN_CACHE):
        size = min(_BYTES_IN_CACHE, packed.shape[1] - first)
        length = (size + 7) // 8
        for start in range(0, len(rows), 4 * _TABLES):
            effects[:] = 0
            sites = min(4 * _TABLES, len(rows) - start)
            words[sites:, :length] = 0
            for site in range(sites):
                source, target, form = packed[rows[start + site], first:], calls[site], forms[start + site]
                for at in range(size):
                    target[at] = source[at]
                for code in range(4):
                    if code != MISSING_CODE:
                        for column in range(WIDTH):
                            effects[4 * site + code, column] = doses[code] * slope[form, column] + level[form, column]
            _fill_tables(tables, effects)
            for table in range(_TABLES):
                _transpose(words[4 * table :], length)
            for place in range(4):
                a, b, c, d = calls[place], calls[4 + place], calls[8 + place], calls[12 + place]
                offset, counts = place * missing.shape[1] + first, missing[place, first:]
                for at in range(size):
                    entries = np.intp(a[at]), 256 + np.intp(b[at]), 512 + np.intp(c[at]), 768 + np.intp(d[at])
                    _sum_rows(sums, offset + at, offset + at, tables, entries)
                tally[:length] = 0
                for table in range(_TABLES):
                    row = words[4 * table + place]
                    for at in range(length):
                        tally[at] += _missing_by_byte(row[at])
                for at in range(size):
                    counts[at] += tally_by_byte[at]
