"""The sample and variant files beside a .bed or .pgen file. PLINK 2's layouts include PLINK 1's."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from annorisk.config.genome import chromosome_named
from annorisk.config.sources import plink_companions
from annorisk.errors import InputError
from annorisk.formats.genotypes.base import Block, Genotypes
from annorisk.formats.genotypes.sites import allele_counts, site_table
from annorisk.formats.table import iter_rows, positional_layout
from annorisk.formats.text import head_lines, open_text

BIM_COLUMNS = ["chrom", "id", "cm", "pos", "alt", "ref"]
SITE_COLUMNS = ["chrom", "pos", "id", "ref", "alt"]
# Opening a variant file reads all of it. Up to this size its lines are kept for the first pass over its sites.
KEPT_BYTES = 1 << 25


def companions(path: Path) -> list[Path]:
    """The files of variants and of samples."""
    found = [Path(file) for file in plink_companions(str(path))]
    if absent := [file for file in found if not file.is_file()]:
        raise InputError(f"{absent[0].name} must lie beside it, and does not", path)
    return found


def sample_names(path: Path) -> list[str]:
    """The individual IDs of a .fam or .psam file."""
    column, width, names = 1, 5, []
    with open_text(path) as text:
        for number, fields in enumerate(map(str.split, text), 1):
            if fields and fields[0] in ("#FID", "#IID"):
                column, width = int(fields[0] == "#FID"), len(fields)
            elif fields and not fields[0].startswith("#"):
                if len(fields) < width:
                    raise InputError(f"{len(fields)} columns are too few for a sample", path, number)
                names.append(fields[column])
    return names


class Plink(Genotypes):
    """Streams the variant file, and asks the format for the calls of each block."""

    def __init__(self, path: Path, samples: Sequence[str] | None, info: Sequence[str]) -> None:
        variants, people = companions(path)
        super().__init__(path, sample_names(people), samples, info)
        self.variant_file, self.sample_file = variants, people
        header = list(takewhile(lambda line: line.startswith("#"), head_lines(variants)))
        self.take_header(header)
        names = header[-1][1:].lower().split() if header and header[-1].startswith("#CHROM") else BIM_COLUMNS
        if absent := [name for name in SITE_COLUMNS if name not in names]:
            raise InputError(f"the header has no {absent[0].upper()} column", variants, len(header))
        wanted = SITE_COLUMNS + ["info"] * (bool(info) and "info" in names)
        self._layout = positional_layout(variants, {name: names.index(name) for name in wanted}, len(header))
        self._kept = list(iter_rows(self._layout)) if variants.stat().st_size <= KEPT_BYTES else []

    @abstractmethod
    def calls(self, variants: NDArray[np.int64], alleles: NDArray[np.int64]) -> NDArray[np.int8]:
        """Counts of these alleles of these variants in the chosen samples; -1 where missing."""

    def sites(self) -> Iterator[pd.DataFrame]:
        return (sites.reset_index(drop=True) for sites in self._numbered_sites() if len(sites))

    def _numbered_sites(self) -> Iterator[pd.DataFrame]:
        """Indexed by their variant's place in the file."""
        done, kept, self._kept = 0, self._kept, []
        for lines in kept or iter_rows(self._layout):
            numbered = lines.set_axis(pd.RangeIndex(done, done + len(lines)))
            done += len(lines)
            yield site_table(numbered, self.variant_file, self.info, self.declared)

    def numbered_blocks(self, chrom: str | None) -> Iterator[pd.DataFrame]:
        """The sites of each block, indexed by their variant's place in the file."""
        for sites in self._numbered_sites():
            if chrom is not None:
                sites = sites[sites["chrom"] == chromosome_named(chrom)]
            for start in range(0, len(sites), self.block_sites):
                yield sites.iloc[start : start + self.block_sites]

    def blocks(self, chrom: str | None = None) -> Iterator[Block]:
        for sites in self.numbered_blocks(chrom):
            yield sites.reset_index(drop=True), self.calls(sites.index.to_numpy(), sites["allele"].to_numpy())

    def alleles_of_variants(self) -> NDArray[np.int64]:
        """How many alleles each line of the variant file has."""
        alts = replace(self._layout, columns={"alt": self._layout.columns["alt"]})
        return np.concatenate([allele_counts(lines["alt"]) for lines in self._kept or iter_rows(alts)])
