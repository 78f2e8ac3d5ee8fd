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

Block = tuple[pd.DataFrame, NDArray[np.int8]]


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

    def chosen_columns(self, calls: NDArray[np.int8]) -> NDArray[np.int8]:
        everyone = np.array_equal(self.columns, np.arange(self.samples_in_file))
        return calls if everyone else calls.take(self.columns, axis=1)
