"""VCF and BCF. Only GT is read; FILTER is not applied."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from annorisk.config.genome import chromosome_named
from annorisk.errors import InputError
from annorisk.formats.genotypes.base import Block, Genotypes
from annorisk.formats.genotypes.sites import site_table
from annorisk.formats.genotypes.vcf_calls import count_allele
from annorisk.formats.genotypes.vcf_lines import header_lines, record_lines
from annorisk.formats.limits import MAX_ALLELES

FIXED = ["chrom", "pos", "id", "ref", "alt", "qual", "filter", "info", "format"]
ALT, FORMAT = FIXED.index("alt"), FIXED.index("format")


class Vcf(Genotypes):
    def __init__(self, path: Path, samples: Sequence[str] | None, info: Sequence[str]) -> None:
        header = header_lines(path)
        if not header[-1].upper().startswith("#CHR"):
            cause = "it has no #CHROM line, so it is no VCF; genotypes must be VCF, BCF, .bed or .pgen"
            raise InputError(cause, path)
        if "\t" not in header[-1]:
            raise InputError("its columns are not separated by tabs, as a VCF's must be", path, len(header))
        self._names = [name.strip() for name in header[-1].split("\t")[len(FIXED) :]]
        super().__init__(path, self._names, samples, info)
        self.take_header(header)
        # PLINK declares PR in a VCF made from a .bed file, whose REF is only a guess.
        self.ref_is_reference = "rovisional" not in self.info_descriptions.get("PR", "")

    def blocks(self, chrom: str | None = None) -> Iterator[Block]:
        chrom = None if chrom is None else chromosome_named(chrom)
        records: list[tuple[int, list[bytes]]] = []
        calls, filled = np.empty((0, 0), np.int8), 0
        for number, line in record_lines(self.path, chrom, self.samples_in_file):
            fields = line.split(b"\t", len(FIXED))
            if len(fields) <= len(FIXED):
                raise self._fault("the line has no columns of calls", fields, number)
            if fields[FORMAT].partition(b":")[0] != b"GT":
                raise self._fault("its FORMAT does not start with GT, so it has no calls", fields, number)
            alts = fields[ALT].count(b",") + 1
            if alts > MAX_ALLELES:
                raise self._fault(f"it has more than {MAX_ALLELES:,} alleles", fields, number)
            if filled + alts > len(calls):
                yield from self._block(records, calls[:filled])
                records, filled = [], 0
                calls = np.empty((max(self.block_sites, alts), self.samples_in_file), np.int8)
            text = fields.pop().rstrip()
            for allele in range(1, alts + 1):
                found = count_allele(text, allele, alts, calls[filled])
                if found != self.samples_in_file:
                    raise self._fault(self._what_is_wrong(text, found), fields, number)
                filled += 1
            records.append((number, fields))
        yield from self._block(records, calls[:filled])

    def _block(self, records: list[tuple[int, list[bytes]]], calls: NDArray[np.int8]) -> Iterator[Block]:
        if not records:
            return
        numbers, rows = zip(*records, strict=True)
        columns = dict(zip(FIXED, zip(*rows, strict=True), strict=True))
        lines = {
            name: b"\t".join(columns[name]).decode(errors="replace").split("\t")
            for name in FIXED[: ALT + 1] + ["info"] * bool(self.info)
        }
        sites = site_table(pd.DataFrame(lines, dtype="str").assign(line=numbers), self.path, self.info, self.declared)
        yield sites.reset_index(drop=True), self.chosen_columns(calls)

    def _what_is_wrong(self, text: bytes, found: int) -> str:
        if not -self.samples_in_file <= found < 0:
            columns = text.count(b"\t") + 1
            return f"it has {columns:,} calls for {self.samples_in_file:,} samples, so it may be cut off"
        call = text.split(b"\t")[-1 - found].partition(b":")[0].decode(errors="replace")
        return f"'{call}' of sample {self._names[-1 - found]} is not a call of one or two of its alleles"

    def _fault(self, cause: str, fields: list[bytes], number: int) -> InputError:
        place = b":".join(fields[:2])[:40].decode(errors="replace").strip()
        return InputError(f"at {place}, {cause}", self.path, number)
