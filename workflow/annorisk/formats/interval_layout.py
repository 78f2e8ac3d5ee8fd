"""Tells the text formats of intervals apart by their first lines, and finds their columns."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from annorisk.config.genome import CHROMOSOMES, chromosome_named
from annorisk.errors import InputError
from annorisk.formats.table import SEPARATORS, spelling, split_line
from annorisk.formats.text import FilePath, head_lines

Kind = Literal["bed", "gff", "genepred", "variants", "variant_ids"]

_BED = "chrom start end name score strand signalValue pValue qValue peak"
_BED12 = "chrom start end name score strand thickStart thickEnd itemRgb blockCount blockSizes blockStarts"
_GFF = "chrom source type start end score strand frame attributes"
_GENEPRED = "name chrom strand start end cdsStart cdsEnd exonCount exonStarts exonEnds"
_UCSC = "bin chrom start end name score strand"
# UCSC's tables come without a header. These columns, of wgRna and the dbSNP tables, are the ones filtered on.
_UCSC_FILTERED = {"type": 9, "class": 11, "func": 15}
_STRANDS = ("+", "-", ".", "?")

_SPELLINGS = {
    "chrom": ("chrom", "chr", "chromosome", "seqnames", "genoname"),
    "start": ("start", "chromstart", "txstart", "genostart", "begin"),
    "end": ("end", "chromend", "txend", "genoend", "stop"),
    "pos": ("pos", "position", "bp", "basepairlocation", "variantpos"),
}


@dataclass(frozen=True)
class Shape:
    kind: Kind
    separator: str
    skip: int
    width: int
    names: dict[str, int]  # by `spelling`

    @property
    def one_based(self) -> bool:
        """Whether starts count from 1, as they also do in the tables of GRanges and MACS."""
        marked = {"seqnames", "width"} <= self.names.keys() or "abssummit" in self.names
        return self.kind not in ("bed", "genepred") or marked

    def place(self, column: str) -> int | None:
        """Where a column is, given its name or its number from 1."""
        at = int(column) - 1 if column.isdecimal() else self.names.get(spelling(column), -1)
        return at if 0 <= at < self.width else None


def find_shape(path: FilePath, columns: Mapping[str, str], variants: bool = False) -> Shape:
    """`columns` are the user's own places of coordinates. `variants` says that a row is one position."""
    own = {field: column for field, column in columns.items() if field in _SPELLINGS}
    for number, line in enumerate(head_lines(path)):
        if line.startswith(("##", "track ", "browser ")):
            continue
        for separator in SEPARATORS:
            cells = split_line(line.lstrip("# "), separator)
            if header := _as_header(cells, own):
                return Shape(header[0], separator, number + 1, len(cells), header[1])
            if not line.startswith("#") and (row := _as_row(cells, own, variants)):
                return Shape(row[0], separator, number, len(cells), row[1])
    raise InputError(
        "found no intervals. A track is BED, peaks, bedGraph, GTF, GFF, a UCSC table or a list of variants; "
        "for another table give the places of chrom, start and end (or pos) under `columns`",
        path,
    )


def _as_header(cells: list[str], own: Mapping[str, str]) -> tuple[Kind, dict[str, int]] | None:
    names = {spelling(cell): at for at, cell in reversed(list(enumerate(cells)))}
    if any(column.isdecimal() or spelling(column) not in names for column in own.values()):
        return None
    for field, usual in _SPELLINGS.items():
        if found := [name for name in ([spelling(own[field])] if field in own else usual) if name in names]:
            names[field] = names[found[0]]
    spans = {"chrom", "start", "end"} <= names.keys()
    if {"chrom", "pos"} <= names.keys() and ("pos" in own or not (spans and ("start" in own or names["start"] == 1))):
        return "variants", names
    if spans:
        return "genepred" if "exonstarts" in names else "bed", names
    return ("variant_ids", names) if "variantid" in names and not own else None


def _as_row(cells: list[str], own: Mapping[str, str], variants: bool) -> tuple[Kind, dict[str, int]] | None:
    def numeric(*places: int) -> bool:
        return all(0 <= at < len(cells) and re.fullmatch(r"-?\d[\d.,eE+ '\xa0]*", cells[at]) for at in places)

    if not all(column.isdecimal() for column in own.values()):
        return None
    places = {field: int(column) - 1 for field, column in own.items()}
    on_chromosome = len(cells) > 1 and chromosome_named(cells[0]) in CHROMOSOMES
    if variants or "pos" in own or (len(cells) == 2 and on_chromosome):
        names = {"chrom": 0, "pos": 1} | places
        return ("variants", names) if numeric(names["pos"]) else None
    if own:
        names = {"chrom": 0, "start": 1, "end": 2} | places
        return ("bed", names) if numeric(names["start"], names["end"]) else None
    if len(cells) >= 8 and (numeric(3) or numeric(4)) and not (numeric(1) or numeric(2)) and cells[6] in _STRANDS:
        return "gff", _named(_GFF)
    if numeric(3, 4, 5, 6, 7) and len(cells) >= 10 and cells[2] in ("+", "-"):
        return "genepred", _named(f"{_GENEPRED} score name2" if len(cells) == 15 else _GENEPRED)
    if numeric(4, 5, 6, 7, 8) and len(cells) >= 11 and cells[3] in ("+", "-"):
        # refGene starts with its bin, and refFlat with the gene's name.
        return "genepred", _named(f"bin {_GENEPRED} score name2" if numeric(0) else f"name2 {_GENEPRED}")
    if numeric(0, 2, 3) and cells[1].startswith("chr"):
        return "bed", _named(_UCSC) | _UCSC_FILTERED
    # A faulty first row must not pass for a title: as BED it gets its message.
    if numeric(1, 2) or (on_chromosome and len(cells) > 2):
        return "bed", _named(_BED12 if _has_thick_part(cells) else _BED)
    return None


def _has_thick_part(cells: list[str]) -> bool:
    """Whether columns 7 and 8 are the positions of a browser's BED, where a peak has its signal and p-value."""
    bounds = [cells[at] for at in (1, 6, 7, 2) if at < len(cells)]
    if len(bounds) < 4 or not all(map(str.isdecimal, bounds)):
        return False
    start, thick_start, thick_end, end = map(int, bounds)
    return start <= thick_start <= thick_end <= end or (thick_start == thick_end == 0 and "," in cells[-1])


def _named(columns: str) -> dict[str, int]:
    return {spelling(name): at for at, name in enumerate(columns.split())}
