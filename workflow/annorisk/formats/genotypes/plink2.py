"""PLINK 2: .pgen, .pvar and .psam. Only hard calls are read."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pgenlib
from numpy.typing import NDArray

from annorisk.errors import InputError
from annorisk.formats.genotypes.base import MISSING
from annorisk.formats.genotypes.plink import Plink

MAGIC = b"\x6c\x1b"
HEADER_BYTES = 12
EVERY_REF_TRUSTED = 1  # in the top two bits of the header's last byte


class Plink2(Plink):
    def __init__(self, path: Path, samples: Sequence[str] | None, info: Sequence[str]) -> None:
        with path.open("rb") as stream:
            header = stream.read(HEADER_BYTES)
        if len(header) < HEADER_BYTES or not header.startswith(MAGIC):
            raise InputError("it is not a PLINK 2 genotype file", path)
        super().__init__(path, samples, info)
        self.ref_is_reference = header[-1] >> 6 == EVERY_REF_TRUSTED
        offsets = np.append(0, self.alleles_of_variants()).cumsum().astype(np.uintp)
        for count, field, things, file in (
            (len(offsets) - 1, header[3:7], "variants", self.variant_file),
            (self.samples_in_file, header[7:11], "samples", self.sample_file),
        ):
            if count != (held := int.from_bytes(field, "little")):
                raise InputError(f"it holds {held:,} {things}, but {file.name} lists {count:,}", path)
        try:
            self._reader = pgenlib.PgenReader(os.fsencode(path), allele_idx_offsets=offsets)
        except RuntimeError as error:
            raise self._damaged(error) from None
        # The reader checks nothing but the header until it is asked for calls.
        self.calls(np.array([len(offsets) - 2]), np.array([1]))

    def calls(self, variants: NDArray[np.int64], alleles: NDArray[np.int64]) -> NDArray[np.int8]:
        calls = np.empty((len(variants), self.samples_in_file), np.int8)
        try:
            self._reader.read_list(variants.astype(np.uint32), calls)
            for row in np.flatnonzero(alleles > 1):
                self._reader.read(variants[row], calls[row], alleles[row])
        except RuntimeError as error:
            raise self._damaged(error) from None
        return self.chosen_columns(np.maximum(calls, MISSING, out=calls))

    def _damaged(self, error: RuntimeError) -> InputError:
        return InputError(f"it is cut off or damaged ({str(error).strip()})", self.path)
