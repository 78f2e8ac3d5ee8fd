"""PLINK 1: .bed, .bim and .fam."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from annorisk.errors import InputError
from annorisk.formats.genotypes.base import Packed, unpack
from annorisk.formats.genotypes.plink import Plink

MAGIC = b"\x6c\x1b\x01"
_PACKED_BYTES, _PACKED_SITES_STEP = 1 << 22, 16


class Plink1(Plink):
    """`alt` is the .bim file's first allele, which PLINK usually makes the minor one."""

    ref_is_reference = False

    def __init__(self, path: Path, samples: Sequence[str] | None, info: Sequence[str]) -> None:
        with path.open("rb") as stream:
            start = stream.read(len(MAGIC))
        if start[:2] != MAGIC[:2]:
            raise InputError("it is not PLINK genotypes; it may be a BED file of intervals", path)
        if start != MAGIC:
            raise InputError("it is not in the variant-major order that plink --make-bed writes", path)
        super().__init__(path, samples, info)
        alleles = self.alleles_of_variants()
        if (alleles > 2).any():
            raise InputError("a line lists more alleles than a .bed file can hold", self.variant_file)
        self._variants = variants = len(alleles)
        self._width = -(-self.samples_in_file // 4)
        size, expected = path.stat().st_size, len(MAGIC) + variants * self._width
        if size != expected:
            raise InputError(
                f"it has {size:,} bytes, but the {variants:,} variants of {self.variant_file.name} and the "
                f"{self.samples_in_file:,} samples of {self.sample_file.name} need {expected:,}: one of the "
                "three is cut off, or they do not belong together",
                path,
            )

    def calls(self, variants: NDArray[np.int64], alleles: NDArray[np.int64]) -> NDArray[np.int8]:
        return np.ascontiguousarray(self.chosen_columns(unpack(self._rows(variants), self.samples_in_file)))

    def packed_blocks(self, chrom: str | None = None) -> Iterator[tuple[pd.DataFrame, Packed]]:
        if not self.has_everyone:
            return super().packed_blocks(chrom)
        blocks = self.numbered_blocks(chrom)
        return ((sites.reset_index(drop=True), self._rows(sites.index.to_numpy())) for sites in blocks)

    def packed_calls(self) -> Iterator[Packed]:
        if not self.has_everyone:
            return super().packed_calls()
        step = _PACKED_SITES_STEP * (1 + _PACKED_BYTES // (_PACKED_SITES_STEP * self._width))
        return (self._rows(np.arange(at, min(at + step, self._variants))) for at in range(0, self._variants, step))

    def _rows(self, variants: NDArray[np.int64]) -> Packed:
        """The file's rows of these variants, with one read for each run of neighbours."""
        rows = np.empty((len(variants), self._width), np.uint8)
        with self.path.open("rb") as stream:
            for start, end in pairwise([0, *np.flatnonzero(np.diff(variants) != 1) + 1, len(variants)]):
                stream.seek(len(MAGIC) + int(variants[start]) * self._width)
                if stream.readinto(rows[start:end].data) != rows[start:end].size:
                    raise InputError("it was cut off while it was being read", self.path)
        return rows
