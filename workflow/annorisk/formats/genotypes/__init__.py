"""Genotypes of any format, streamed as blocks of sites by samples."""

from collections.abc import Sequence
from pathlib import Path

from annorisk.errors import InputError
from annorisk.formats.genotypes.base import Genotypes


def open_genotypes(path: str | Path, samples: Sequence[str] | None = None, info: Sequence[str] = ()) -> Genotypes:
    """Open a VCF, BCF, .bed or .pgen file for these samples, in this order, and these INFO fields."""
    path = Path(path)
    if not path.is_file():
        raise InputError("there is no such file (for PLINK genotypes, name the .bed or .pgen file)", path)
    # Each format's library is slow to import, and a job needs one.
    if path.suffix == ".bed":
        from annorisk.formats.genotypes.plink1 import Plink1

        return Plink1(path, samples, info)
    if path.suffix == ".pgen":
        from annorisk.formats.genotypes.plink2 import Plink2

        return Plink2(path, samples, info)
    from annorisk.formats.genotypes.vcf import Vcf

    return Vcf(path, samples, info)
