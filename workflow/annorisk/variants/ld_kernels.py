"""r² between sites by counting bits.

A site is three planes of bits, one bit a sample: who has no copy of the allele, one, and two. A missing
call is in none of them. r² is the squared correlation of allele counts over the samples called at both sites.
"""

from typing import Any

import numpy as np
from numba import int64, njit
from numba.extending import intrinsic
from numpy.typing import NDArray

from annorisk.compiling import kernel
from annorisk.formats.genotypes.base import LOW_BITS, Packed

Bits = NDArray[np.uint64]
WORDS_A_STEP = 4  # a plane's length is a multiple of this


def _population_count(_: Any, word: Any) -> Any:
    """The number of set bits, by whichever instruction the machine has for it."""
    return int64(word), lambda context, builder, signature, args: builder.ctpop(args[0])


count_bits: Any = intrinsic(_population_count)


@njit(inline="always")
def _even_bits(word: np.uint64) -> np.uint64:
    """Every other bit, closed up in the low half."""
    word &= LOW_BITS
    word = (word | word >> np.uint64(1)) & np.uint64(0x3333_3333_3333_3333)
    word = (word | word >> np.uint64(2)) & np.uint64(0x0F0F_0F0F_0F0F_0F0F)
    word = (word | word >> np.uint64(4)) & np.uint64(0x00FF_00FF_00FF_00FF)
    word = (word | word >> np.uint64(8)) & np.uint64(0x0000_FFFF_0000_FFFF)
    return (word | word >> np.uint64(16)) & np.uint64(0xFFFF_FFFF)


@kernel()
def planes_of_codes(packed: Packed, everyone: Bits) -> Bits:
    """Codes 11, 10 and 00 are none, one and two copies. `everyone` is a plane with each sample's bit set."""
    planes = np.empty((len(packed), 3, len(everyone)), np.uint64)
    words, one, half = np.zeros(2 * len(everyone), np.uint64), np.uint64(1), np.uint64(32)
    row = words.view(np.uint8)
    for site in range(len(packed)):
        for at in range(packed.shape[1]):
            row[at] = packed[site, at]
        for word in range(len(everyone)):
            first, second = words[2 * word], words[2 * word + 1]
            low = _even_bits(first) | _even_bits(second) << half
            high = _even_bits(first >> one) | _even_bits(second >> one) << half
            planes[site, 0, word] = high & low & everyone[word]
            planes[site, 1, word] = high & ~low & everyone[word]
            planes[site, 2, word] = ~(high | low) & everyone[word]
    return planes


@kernel()
def genotype_counts(planes: Bits) -> NDArray[np.int64]:
    counts = np.zeros((len(planes), 3), np.int64)
    for site in range(len(planes)):
        for genotype in range(3):
            for word in range(planes.shape[2]):
                counts[site, genotype] += count_bits(planes[site, genotype, word])
    return counts


@kernel()
def split_by_usual(planes: Bits, commonest: NDArray[np.int64]) -> tuple[Bits, Bits, Bits]:
    """Who has each site's commonest genotype, who has another (words by sites), and who is called anywhere."""
    sites, _, words = planes.shape
    usual, unusual = np.empty((sites, words), np.uint64), np.empty((words, sites), np.uint64)
    anywhere = np.zeros(words, np.uint64)
    for site in range(sites):
        for word in range(words):
            called = planes[site, 0, word] | planes[site, 1, word] | planes[site, 2, word]
            usual[site, word] = planes[site, commonest[site], word]
            unusual[word, site] = called ^ usual[site, word]
            anywhere[word] |= called
    return usual, unusual, anywhere


@njit(inline="always")
def _count_in_four(a: np.uint64, b: np.uint64, c: np.uint64, d: np.uint64) -> int:
    """Three of the words are added as by a full adder, which costs less than the count that it saves."""
    odd = a ^ b
    return count_bits(odd ^ c) + 2 * count_bits(a & b | odd & c) + count_bits(d)


@njit(inline="always")
def _r2(planes: Bits, a: int, others: Bits, b: int) -> tuple[float, int]:
    """r², NaN where a site does not vary, and the samples behind it. Calls are coded -1, 0 and 1."""
    n = squares_a = squares_b = twos_a = twos_b = both = opposite = 0
    for word in range(planes.shape[2]):
        two_a, two_b = planes[a, 2, word], others[b, 2, word]
        hom_a, hom_b = planes[a, 0, word] | two_a, others[b, 0, word] | two_b
        called = (hom_a | planes[a, 1, word]) & (hom_b | others[b, 1, word])
        n += count_bits(called)
        squares_a += count_bits(hom_a & called)
        squares_b += count_bits(hom_b & called)
        twos_a += count_bits(two_a & called)
        twos_b += count_bits(two_b & called)
        both += count_bits(hom_a & hom_b)
        opposite += count_bits(hom_a & hom_b & (two_a ^ two_b))
    sum_a, sum_b = 2 * twos_a - squares_a, 2 * twos_b - squares_b
    covariance = float(n * (both - 2 * opposite) - sum_a * sum_b)
    variances = float(n * squares_a - sum_a * sum_a) * float(n * squares_b - sum_b * sum_b)
    return (covariance * covariance / variances if variances > 0 else np.nan), n


@kernel()
def later_partners(
    planes: Bits,
    usual: Bits,
    unusual: Bits,
    missing: NDArray[np.float32],
    allowance: NDArray[np.float32],
    ends: NDArray[np.int64],
    threshold: float,
    start: int,
    stop: int,
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float32]]:
    """For each site a from start to stop, the sites b before ends[a] with b > a and r² above the threshold.

    Nearly all pairs are ruled out by one bit count in place of seven, and none wrongly. If r² > t, the
    regression of b on a leaves a residual sum of squares below (1 - t) times b's own: b's `allowance`.
    Among the samples with a's `usual` (commonest) genotype the regression is flat, so if k of them have an
    `unusual` genotype at b and z the usual one, they alone leave at least kz / (k + z).
    """
    firsts, seconds, values = [np.int32(0)][:0], [np.int32(0)][:0], [np.float32(0)][:0]
    widest = (ends[start:stop] - np.arange(start, stop)).max()
    counts = np.empty(widest, np.int64)
    possible = np.zeros(8 * (widest // 8 + 1), np.uint8)
    eight_possible = possible.view(np.uint64)
    for a in range(start, stop):
        low, high = a + 1, ends[a]
        width, group = high - low, 0
        counts[:width] = 0
        # `unusual` is words by sites, so that these loops run along sites in vector registers.
        for word in range(0, usual.shape[1], WORDS_A_STEP):
            a0, a1, a2, a3 = usual[a, word], usual[a, word + 1], usual[a, word + 2], usual[a, word + 3]
            b0, b1 = unusual[word, low:high], unusual[word + 1, low:high]
            b2, b3 = unusual[word + 2, low:high], unusual[word + 3, low:high]
            group += count_bits(a0) + count_bits(a1) + count_bits(a2) + count_bits(a3)
            if a2 | a3:
                for at in range(width):
                    counts[at] += _count_in_four(a0 & b0[at], a1 & b1[at], a2 & b2[at], a3 & b3[at])
            else:  # as where these two are padding
                for at in range(width):
                    counts[at] += count_bits(a0 & b0[at]) + count_bits(a1 & b1[at])
        their_missing, their_allowance = missing[low:high], allowance[low:high]
        for at in range(width):
            k = np.float32(np.int32(counts[at]))
            z = max(np.float32(group) - k - their_missing[at], np.float32(0))
            possible[at] = k * z <= their_allowance[at] * (k + z)
        for eight in range((width + 7) // 8):
            if eight_possible[eight]:
                for at in range(8 * eight, min(8 * eight + 8, width)):
                    if possible[at]:
                        r2, _ = _r2(planes, a, planes, low + at)
                        if r2 > threshold:
                            firsts.append(np.int32(a))
                            seconds.append(np.int32(low + at))
                            values.append(np.float32(r2))
    return np.array(firsts), np.array(seconds), np.array(values)


@kernel()
def partner_lists(
    pos: NDArray[np.int64], first: NDArray[np.int32], second: NDArray[np.int32], r2: NDArray[np.float32]
) -> tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.float32]]:
    """Sorted pairs as each site's list of partners at other positions, the strongest at each position."""
    sizes = np.zeros(len(pos), np.int64)
    offsets = np.zeros(len(pos) + 1, np.int64)
    latest = np.empty(len(pos), np.int64)
    partners, values = np.empty(0, np.int32), np.empty(0, np.float32)
    for filling in (False, True):
        if filling:
            for site in range(len(pos)):
                offsets[site + 1] = offsets[site] + sizes[site]
            partners, values = np.empty(offsets[-1], np.int32), np.zeros(offsets[-1], np.float32)
        sizes[:], latest[:] = 0, -1
        for pair in range(len(r2)):
            for site, other in ((first[pair], second[pair]), (second[pair], first[pair])):
                if pos[other] == pos[site]:
                    continue
                if pos[other] != latest[site]:
                    sizes[site] += 1
                    latest[site] = pos[other]
                slot = offsets[site] + sizes[site] - 1
                if filling and r2[pair] > values[slot]:
                    partners[slot], values[slot] = other, r2[pair]
    return offsets, partners, values


@kernel()
def r2_weighted_sums(
    planes: Bits,
    neighbours: Bits,
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    values: NDArray[np.float32],
) -> NDArray[np.float64]:
    """For each site, the rows of `values` from its start to its end, summed with unbiased r² as weights."""
    sums = np.zeros((len(planes), values.shape[1]))
    for row in range(len(planes)):
        for other in range(starts[row], ends[row]):
            r2, n = _r2(planes, row, neighbours, other)
            if n > 2 and not np.isnan(r2):
                weight = r2 - (1 - r2) / (n - 2)
                for column in range(values.shape[1]):
                    sums[row, column] += weight * values[other, column]
    return sums
