"""Linkage disequilibrium between the sites of one chromosome, from genotypes packed as bits."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annorisk.formats.genotypes.base import Packed
from annorisk.progress import with_progress
from annorisk.variants.ld_kernels import (
    WORDS_A_STEP,
    Bits,
    genotype_counts,
    later_partners,
    planes_of_codes,
    r2_weighted_sums,
    split_by_usual,
)

SITES_A_TASK = 4096
ROUNDING_MARGIN = 1.001  # the screen works in single precision and must never reject a true pair


class Pairs(NamedTuple):
    """Places of the two sites, sorted, with first < second."""

    first: NDArray[np.int32]
    second: NDArray[np.int32]
    r2: NDArray[np.float32]


def words_for(samples: int) -> int:
    return -(-samples // (64 * WORDS_A_STEP)) * WORDS_A_STEP


def bit_planes(packed: Packed, samples: int) -> Bits:
    """Sites by genotype (0, 1, 2) by words."""
    everyone = np.packbits(np.arange(64 * words_for(samples)) < samples, bitorder="little").view(np.uint64)
    return planes_of_codes(packed, everyone)


def minor_allele_frequency(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """Among called samples; 0 where there are none."""
    none, one, two = counts.T
    return (one + 2 * np.minimum(none, two)) / np.maximum(2 * (none + one + two), 1)


def find_pairs(pos: NDArray[np.int64], planes: Bits, r2: float, window_bp: int, threads: int = 1) -> Pairs:
    """All pairs at most `window_bp` apart whose r² is above `r2`. Positions must be sorted."""
    if len(pos) == 0:
        return Pairs(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.float32))
    counts = genotype_counts(planes)
    none, one, two = counts.T
    called = none + one + two
    sum_of_squares = (one * (none + two) + 4 * none * two) / np.maximum(called, 1)
    allowance = ((1 - r2) * sum_of_squares * ROUNDING_MARGIN).astype(np.float32)
    usual, unusual, anywhere_called = split_by_usual(planes, counts.argmax(axis=1))
    missing = (np.bitwise_count(anywhere_called).sum(dtype=np.int64) - called).astype(np.float32)
    ends = np.searchsorted(pos, pos + window_bp, side="right")

    def search(part: slice) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float32]]:
        return later_partners(planes, usual, unusual, missing, allowance, ends, float(r2), part.start, part.stop)

    return Pairs(*map(np.concatenate, zip(*_in_parts(search, len(pos), threads), strict=True)))


def weighted_sums(
    pos: NDArray[np.int64],
    planes: Bits,
    neighbour_pos: NDArray[np.int64],
    neighbour_planes: Bits,
    values: NDArray[np.float32],
    window_bp: int,
    threads: int = 1,
) -> NDArray[np.float64]:
    """For each site, the `values` of the sorted neighbours in its window, weighted by unbiased r²."""
    values = np.require(values, np.float32, ["C", "W"])
    starts = np.searchsorted(neighbour_pos, pos - window_bp)
    ends = np.searchsorted(neighbour_pos, pos + window_bp, side="right")

    def add_up(part: slice) -> NDArray[np.float64]:
        return r2_weighted_sums(planes[part], neighbour_planes, starts[part], ends[part], values)

    return np.concatenate([np.empty((0, values.shape[1])), *_in_parts(add_up, len(pos), threads)])


def _in_parts[Result](task: Callable[[slice], Result], size: int, threads: int) -> list[Result]:
    parts = [slice(start, min(start + SITES_A_TASK, size)) for start in range(0, size, SITES_A_TASK)]
    with ThreadPoolExecutor(threads) as pool:
        return list(with_progress(pool.map(task, parts), "LD", "blocks", len(parts)))
