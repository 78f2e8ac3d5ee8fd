"""PLINK 1: .bed, .bim and .fam."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from bed_reader import open_bed
from numpy.typing import NDArray

from annorisk.errors import InputError
from annorisk.formats.genotypes.plink import Plink

MAGIC = b"\x6c\x1b\x01"
_PACKED_SITES, _PACKED_BYTES = 2048, 1 << 22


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
        variants = len(alleles)
        size, expected = path.stat().st_size, len(MAGIC) + variants * ((self.samples_in_file + 3) // 4)
        if size != expected:
            raise InputError(
                f"it has {size:,} bytes, but the {variants:,} variants of {self.variant_file.name} and the "
                f"{self.samples_in_file:,} samples of {self.sample_file.name} need {expected:,}: one of the "
                "three is cut off, or they do not belong together",
                path,
            )
        self._bed = open_bed(path, iid_count=self.samples_in_file, sid_count=variants, num_threads=1)

    def calls(self, variants: NDArray[np.int64], alleles: NDArray[np.int64]) -> NDArray[np.int8]:
        return self._bed.read((self.columns, variants), dtype="int8", order="F").T

    def packed_calls(self) -> Iterator[NDArray[np.uint8]]:
        if not self.has_everyone:
            yield from super().packed_calls()
            return
        width = -(-self.samples_in_file // 4)
        with self.path.open("rb") as stream:
            stream.seek(len(MAGIC))
            while rows := stream.read(width * min(_PACKED_SITES, 1 + _PACKED_BYTES // width)):
                yield np.frombuffer(rows, np.uint8).reshape(-1, width)
