"""Genotypes held sparsely: counts of the minor allele, with the missing calls apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from scipy import sparse

ENTRIES_AT_ONCE = 1 << 22
MAX_MEAN_FILLED = 10_000_000


@dataclass(frozen=True)
class Calls:
    """Two matrices of people × variants."""

    minor: sparse.csc_array
    missing: sparse.csc_array

    @classmethod
    def from_alt_counts(cls, block: np.ndarray) -> tuple[Self, np.ndarray]:
        """The calls of a block of sites × people (-1 for missing), and where alt is the minor allele."""
        calls = cls.from_counts(block)
        alt_is_minor = calls.frequency() <= 0.5
        if not alt_is_minor.all():
            block = block.copy()
            major = block[~alt_is_minor]
            block[~alt_is_minor] = np.where(major < 0, major, 2 - major)
            calls = cls.from_counts(block)
        return calls, alt_is_minor

    @classmethod
    def from_counts(cls, block: np.ndarray) -> Self:
        """The calls of such a block that counts the minor allele already."""
        sites, people = block.shape
        places = np.flatnonzero(block != 0)
        values = block.ravel()[places]

        def matrix(kept: np.ndarray) -> sparse.csc_array:
            at = places[kept]
            starts = np.searchsorted(at, np.arange(sites + 1) * people).astype(np.int32)
            return sparse.csc_array((np.abs(values[kept]), (at % people).astype(np.int32), starts), (people, sites))

        return cls(matrix(values > 0), matrix(values < 0))

    @classmethod
    def complete(cls, minor: sparse.csc_array) -> Self:
        return cls(minor, sparse.csc_array(minor.shape, dtype=np.int8))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(
            sparse.hstack([part.minor for part in parts], format="csc"),
            sparse.hstack([part.missing for part in parts], format="csc"),
        )

    @property
    def shape(self) -> tuple[int, int]:
        return self.minor.shape

    def of_people(self, rows: np.ndarray) -> Self:
        return type(self)(self.minor[rows], self.missing[rows])

    def of_variants(self, columns: np.ndarray | slice) -> Self:
        return type(self)(self.minor[:, columns], self.missing[:, columns])

    def called(self) -> np.ndarray:
        """How many people have a call at each variant."""
        return self.shape[0] - np.diff(self.missing.indptr)

    def frequency(self) -> np.ndarray:
        """Of the counted allele among the calls; 0 where there is none."""
        return column_sums(self.minor) / np.maximum(2 * self.called(), 1)

    def dense(self) -> np.ndarray:
        """People × variants, with -1 for missing."""
        return self.minor.toarray() - self.missing.toarray()

    def training_dosage(self, seed: int) -> sparse.csc_array:
        """Filled with these people's own means, unless so many would fill the memory: draws stay sparse."""
        return self.dosage(
            self.frequency(), np.random.default_rng(seed) if self.missing.nnz > MAX_MEAN_FILLED else None
        )

    def dosage(self, frequency: np.ndarray, random: np.random.Generator | None = None) -> sparse.csc_array:
        """The counts with each missing call filled: by its mean 2p, or given `random` by a draw."""
        if not self.missing.nnz:
            return self.minor.astype(float)
        parts = []
        for columns in column_blocks(self.missing):
            part = self.of_variants(columns)
            p = np.repeat(frequency[columns], np.diff(part.missing.indptr))
            filling = 2 * p if random is None else random.binomial(2, p).astype(float)
            parts.append(
                part.minor + sparse.csc_array((filling, part.missing.indices, part.missing.indptr), part.shape)
            )
        return sparse.hstack(parts, format="csc")


def column_blocks(matrix: sparse.csc_array) -> list[slice]:
    """Runs of columns with few enough entries for a temporary copy."""
    cuts = np.searchsorted(matrix.indptr, np.arange(ENTRIES_AT_ONCE, matrix.nnz, ENTRIES_AT_ONCE))
    edges = np.unique([0, *cuts, matrix.shape[1]])
    return [slice(start, end) for start, end in pairwise(edges)]


def column_sums(matrix: sparse.csc_array, weights: np.ndarray | None = None) -> np.ndarray:
    """Each column's sum over people, or its weighted sum."""
    weights = np.ones(matrix.shape[0]) if weights is None else weights
    return np.concatenate([np.zeros(0), *(weights @ matrix[:, columns] for columns in column_blocks(matrix))])
