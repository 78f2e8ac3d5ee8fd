"""Each person's sum, over sites, of what their call there adds. Calls that are the site's usual one are skipped."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from annorisk.compiling import kernel
from annorisk.variants.ld_kernels import count_bits

WIDTH = 8  # sums a person, which fill a cache line
_CALLS_A_WORD = 32
_WORDS_IN_CACHE = 128
_FOUND_AT_ONCE = 4
_LOW_BITS = np.uint64(0x5555_5555_5555_5555)


class CallSums:
    def __init__(self, people: int) -> None:
        self._people, self._words = people, -(-people // _CALLS_A_WORD)
        self._usual, self._beyond_usual = np.zeros(WIDTH), _on_cache_lines(self._words * _CALLS_A_WORD)

    def add(self, packed: NDArray[np.uint8], effects: NDArray[np.float64], usual: NDArray[np.int64]) -> None:
        """`packed` is sites × bytes, four calls to a byte. `effects` is sites × the four codes × `WIDTH`."""
        words = np.empty((len(packed), self._words), np.uint64)
        words.view(np.uint8)[:, : packed.shape[1]] = packed
        words.view(np.uint8)[:, packed.shape[1] :] = 0
        of_usual = effects[np.arange(len(effects)), usual]
        self._usual += of_usual.sum(axis=0)
        _add_unusual(words, (effects - of_usual[:, None]).reshape(-1, WIDTH), usual, self._beyond_usual)

    def totals(self) -> NDArray[np.float64]:
        return self._usual + self._beyond_usual[: self._people]


def _on_cache_lines(rows: int) -> NDArray[np.float64]:
    memory = np.zeros((rows + 1) * WIDTH)
    start = -memory.ctypes.data % 64 // memory.itemsize
    return memory[start : start + rows * WIDTH].reshape(rows, WIDTH)


def _count_trailing_zeros(_: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, args: builder.cttz(args[0], ir.IntType(1)(0))


def _add_row_as_vector(_: Any, sums: Any, row: Any, table: Any, entry: Any) -> Any:
    """`sums[row] += table[entry]`. Numba does not vectorise so short a loop."""

    def build(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> None:
        def address(array: ir.Value, at: ir.Value) -> ir.Value:
            data = context.make_array(sums)(context, builder, array).data
            return builder.gep(builder.bitcast(data, ir.VectorType(ir.DoubleType(), WIDTH).as_pointer()), [at])

        target, source = address(*args[:2]), address(*args[2:])
        builder.store(builder.fadd(builder.load(target, align=8), builder.load(source, align=8)), target, align=8)

    matrix = types.float64[:, ::1]
    return types.void(matrix, types.intp, matrix, types.intp), build


_trailing_zeros: Any = intrinsic(_count_trailing_zeros)
_add_row: Any = intrinsic(_add_row_as_vector)


@kernel()
def _add_unusual(words: NDArray[np.uint64], effects: NDArray, usual: NDArray[np.int64], sums: NDArray) -> None:
    one, three = np.uint64(1), np.uint64(3)
    found = np.empty(_CALLS_A_WORD * _WORDS_IN_CACHE + _FOUND_AT_ONCE, np.uint32)
    for first in range(0, words.shape[1], _WORDS_IN_CACHE):
        for site in range(len(words)):
            all_usual, here, count = _LOW_BITS * np.uint64(usual[site]), words[site, first:], np.uint64(0)
            for at in range(min(_WORDS_IN_CACHE, len(here))):
                differing = here[at] ^ all_usual
                unusual = (differing | differing >> one) & _LOW_BITS
                slot, count = count, count + np.uint64(count_bits(unusual))
                # A fixed number at a time, whether there are so many or not, spares the processor wrong guesses.
                while True:
                    for _ in range(_FOUND_AT_ONCE):
                        found[slot] = np.uint64(64 * at) + _trailing_zeros(unusual)
                        slot, unusual = slot + one, unusual & (unusual - one)
                    if not unusual:
                        break
            for bit in found[:count]:
                code = here[np.uint64(bit >> 6)] >> np.uint64(bit & 63) & three
                _add_row(sums, _CALLS_A_WORD * first + np.intp(bit >> 1), effects, 4 * site + np.intp(code))
