"""Counts an allele in the sample columns of a VCF line.

htslib spends most of its time on FORMAT fields in general. Reading GT alone is several times as fast.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from annorisk.compiling import kernel
from annorisk.formats.genotypes.base import MISSING

TAB, COLON, DOT, SLASH, BAR, ZERO = b"\t:./|0"


@kernel()
def count_allele(text: bytes, allele: int, alts: int, calls: NDArray[np.int8]) -> int:
    """Fill `calls`. Return the number of columns in `text`, or -1 less the place of a call that is none."""
    if len(text) == 4 * len(calls) - 1 and _count_fixed_width(text, allele, alts, calls):
        return len(calls)
    end, at, column = len(text), 0, 0
    while at <= end:
        ploidy, copies, missing = 0, 0, False
        while True:
            # From VCF 4.4 the first allele may have a phase mark too.
            if at < end and (text[at] == SLASH or text[at] == BAR):
                at += 1
            start, value = at, 0
            if at < end and text[at] == DOT:
                at, missing = at + 1, True
            else:
                while at < end and 0 <= text[at] - ZERO <= 9 and value <= alts:
                    at, value = at + 1, 10 * value + text[at] - ZERO
            ploidy += 1
            copies += value == allele
            if at == start or value > alts or ploidy > 2:
                return -1 - column
            if at == end or text[at] == TAB or text[at] == COLON:
                break
            if text[at] != SLASH and text[at] != BAR:
                return -1 - column
        while at < end and text[at] != TAB:
            at += 1
        if column < len(calls):
            calls[column] = MISSING if missing else copies * (3 - ploidy)
        at, column = at + 1, column + 1
    return column


@njit(inline="always")
def _count_fixed_width(text: bytes, allele: int, alts: int, calls: NDArray[np.int8]) -> bool:
    """The usual line, of calls like 0|1 alone, without a branch so that it runs in vector registers."""
    wanted, highest = np.uint8(ZERO + min(allele, 10)), np.uint8(ZERO + min(alts, 9))
    chars = np.frombuffer(text, np.uint8)
    regular = True
    for column in range(len(calls)):
        first, mark, second = chars[4 * column], chars[4 * column + 1], chars[4 * column + 2]
        missing = (first == DOT) | (second == DOT)
        regular &= (mark == SLASH) | (mark == BAR)
        regular &= (first == DOT) | ((first >= ZERO) & (first <= highest))
        regular &= (second == DOT) | ((second >= ZERO) & (second <= highest))
        calls[column] = MISSING if missing else np.int8(first == wanted) + np.int8(second == wanted)
    for column in range(len(calls) - 1):
        regular &= chars[4 * column + 3] == TAB
    return regular
