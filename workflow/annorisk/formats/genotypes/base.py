"""What every genotype format offers."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from annorisk.errors import InputError
from annorisk.formats.genotypes.sites import contig_lengths, info_fields

MISSING = -1
BLOCK_CALLS = 1 << 23
BLOCK_SITES = 1 << 15
# The call that each code of two bits stands for, as in a .bed file.
CALL_OF_CODE = np.array([2, MISSING, 1, 0], np.int8)
MISSING_CODE = 0b01
LOW_BITS = np.uint64(0x5555_5555_5555_5555)  # of each code in a word
_CALLS_OF_BYTE = CALL_OF_CODE[np.arange(256)[:, None] >> np.arange(0, 8, 2) & 3].view(np.uint32).ravel()

Block = tuple[pd.DataFrame, NDArray[np.int8]]
Packed = NDArray[np.uint8]  # sites × bytes of four codes, the first in the lowest bits; spare codes mean nothing


def pack(calls: NDArray[np.int8]) -> Packed:
    sites, samples = calls.shape
    codes = np.zeros((sites, -(-samples // 4) * 4), np.int8)
    codes[:, :samples] = 3 - calls - (calls == 2) - 3 * (calls == MISSING).view(np.int8)
    # The product gathers the low bits of four bytes in the highest.
    return (codes.view("<u4") * np.uint32(0x01041040) >> 24).astype(np.uint8)


def unpack(packed: Packed, samples: int) -> NDArray[np.int8]:
    return _CALLS_OF_BYTE.take(packed).view(np.int8)[:, :samples]


class Genotypes(ABC):
    """An open genotype file.

    `samples` names the columns of each block. `info_descriptions` holds the header's text for each INFO
    field, and `contig_lengths` the lengths that it declares. `ref_is_reference` is false where the file does
    not say which allele is the genome's.
    """

    ref_is_reference = True

    def __init__(self, path: Path, names: list[str], samples: Sequence[str] | None, info: Sequence[str]) -> None:
        if not names:
            raise InputError("it holds no samples", path)
        repeated = [name for name, times in Counter(names).items() if times > 1]
        if repeated:
            raise InputError(f"more than one sample is named {repeated[0]}", path)
        self.path = path
        self.info = list(info)
        self.samples = names if samples is None else list(samples)
        self.samples_in_file = len(names)
        self.columns = pd.Index(names).get_indexer(self.samples)
        if (self.columns < 0).any():
            raise InputError(f"it has no sample named {self.samples[self.columns.argmin()]}", path)
        self.block_sites = max(1, min(BLOCK_SITES, BLOCK_CALLS // len(names)))

    def take_header(self, lines: list[str]) -> None:
        self.declared = info_fields(lines)
        self.info_descriptions = {name: field.description for name, field in self.declared.items()}
        self.contig_lengths = contig_lengths(lines)

    @abstractmethod
    def blocks(self, chrom: str | None = None) -> Iterator[Block]:
        """Yield sites and their calls in the file's order, one site for each alternative allele.

        Sites have `chrom pos id ref alt`, `allele` (the place of `alt` on its line, from 1) and the INFO
        fields asked for, as text. A call counts copies of `alt`, or is -1 if any part of it is missing.
        A haploid call counts as a homozygous one, as PLINK stores it.
        """

    def sites(self) -> Iterator[pd.DataFrame]:
        """The sites of `blocks` alone."""
        return (sites for sites, _ in self.blocks())

    def packed_blocks(self, chrom: str | None = None) -> Iterator[tuple[pd.DataFrame, Packed]]:
        """`blocks`, with four calls to a byte."""
        return ((sites, pack(calls)) for sites, calls in self.blocks(chrom))

    def packed_calls(self) -> Iterator[Packed]:
        """Those calls alone."""
        return (packed for _, packed in self.packed_blocks())

    @property
    def has_everyone(self) -> bool:
        return np.array_equal(self.columns, np.arange(self.samples_in_file))

    def chosen_columns(self, calls: NDArray[np.int8]) -> NDArray[np.int8]:
        return calls if self.has_everyone else calls.take(self.columns, axis=1)
