"""Rows of BED, peak, bedGraph, GTF, GFF and UCSC files and of variant lists, as 0-based intervals."""

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from annorisk.config.genome import CHROMOSOMES, LENGTHS, chromosome_named
from annorisk.errors import InputError
from annorisk.formats.builds import past_end
from annorisk.formats.interval_layout import Shape
from annorisk.formats.table import Layout, iter_rows
from annorisk.formats.text import FilePath
from annorisk.formats.values import integers, refuse

CHROMOSOME = pd.CategoricalDtype(CHROMOSOMES)

# Peak callers that work in windows overshoot a chromosome's end a little.
_OVERSHOOT = 1000
_VARIANT_ID = r"^(?P<chrom>[^_:]+)[_:](?P<pos>\d+)(?:[_:].*)?$"
_ID_BUILDS = {"_b37": "GRCh37", "_b38": "GRCh38"}


def iter_intervals(
    path: FilePath,
    shape: Shape,
    build: str,
    further: Mapping[str, str] | None = None,
    where: Mapping[str, Sequence[str]] | None = None,
) -> Iterator[pd.DataFrame]:
    """Blocks of `chrom start end line` on the 25 chromosomes, with the `further` columns as text.

    The file's extent is held against `build` at its end, so the blocks are good only once all have come.
    """
    further, where = dict(further or {}), where or {}
    wanted = further | {f"where {column}": column for column in where}
    coordinates = {"variants": ("chrom", "pos"), "variant_ids": ("variantid",)}.get(
        shape.kind, ("chrom", "start", "end")
    )
    places, attributes = _places(path, shape, {name: name for name in coordinates} | wanted)
    extent = _Extent(path, build)
    for rows in iter_rows(Layout(path, shape.separator, shape.skip, shape.width, places)):
        rows = extent.watch(_located(rows, shape, path, build))
        for column, terms in where.items():
            name, either = f"where {column}", "|".join(map(re.escape, terms))
            if name in attributes:
                # A GTF row repeats a key, as GENCODE does `tag`, where a cell would hold a list.
                pattern = rf'{_key_pattern(column)}(?:[^";]*[,|] ?)?(?:{either})(?:$|[",;|])'
                rows = rows[rows["attributes"].str.contains(pattern)]
            else:
                rows = rows[rows[name].str.contains(f"(?:^|[,;|]) ?(?:{either})(?:$|[,;|])")]
        rows = rows.assign(
            **{name: attribute(rows["attributes"], key) for name, key in attributes.items() if name in further}
        )
        yield rows[["chrom", "start", "end", "line", *further]]
    extent.check()


def attribute(attributes: pd.Series, key: str) -> pd.Series:
    """One attribute of GTF or GFF3 rows; missing where it is absent or empty."""
    return _captured(attributes, rf'{_key_pattern(key)}(?P<value>[^";]+)')["value"]


def _key_pattern(key: str) -> str:
    """Up to an attribute's value. A spreadsheet doubles the quotes."""
    return rf'(?:^|;) *{re.escape(key)}(?: +|=)"*'


def value_column(shape: Shape) -> str:
    """Where a format keeps its number: bedGraph's fourth column, a peak's signal, otherwise the score."""
    if shape.kind == "bed" and shape.width == 4:
        return "4"
    peaks = shape.width in (9, 10) and shape.place("signalValue") is not None
    return "signalValue" if peaks else "score"


def _places(path: FilePath, shape: Shape, wanted: Mapping[str, str]) -> tuple[dict[str, int], dict[str, str]]:
    """The columns to read, and what is to come out of a GFF file's attributes."""
    places, attributes = {}, {}
    for name, column in wanted.items():
        if (at := shape.place(column)) is not None:
            places[name] = at
        elif shape.kind == "gff" and shape.width > 8 and not column.isdecimal():
            places["attributes"], attributes[name] = 8, column
        else:
            known = ", ".join(name for name, at in shape.names.items() if at < shape.width)
            cause = f"there is no column {column}. Give a number up to {shape.width}, or one of: {known[:400]}"
            raise InputError(cause, path)
    return places, attributes


def _located(rows: pd.DataFrame, shape: Shape, path: FilePath, build: str) -> pd.DataFrame:
    if shape.kind == "variant_ids":
        rows = rows.assign(**_from_variant_ids(rows, path, build))
    if "pos" in rows:
        rows = rows[rows["chrom"] != "0"].dropna(subset=["chrom", "pos"])  # PLINK's variants without a place
    bounds = ("pos", "pos") if "pos" in rows else ("start", "end")
    for column in ("chrom", *bounds):
        if rows[column].hasnans:
            raise InputError(f"the row has no {column}", path, int(rows["line"][rows[column].isna()].iloc[0]))
    start, end = (integers(rows, column, path).to_numpy() for column in bounds)
    start = start - shape.one_based
    if (faulty := (start < 0) | (end < start)).any():
        refuse(rows, faulty, bounds[0], path, "lies before the chromosome's first base, or after the row's end")
    # An insertion has no length. It goes to the base before it, where a VCF has it.
    if (empty := start == end).any():
        start = np.maximum(start - empty, 0)
        end = np.maximum(end, 1)
    return rows.assign(start=start, end=end)


def _from_variant_ids(rows: pd.DataFrame, path: FilePath, build: str) -> dict[str, pd.Series]:
    names = rows.rename(columns={"variantid": "variant_id"})
    for ending, named in _ID_BUILDS.items():
        if named != build and (other := names["variant_id"].str.endswith(ending)).any():
            refuse(names, other, "variant_id", path, f"is on {named}, not {build}: give the track `build: {named}`")
    parts = _captured(names["variant_id"], _VARIANT_ID)
    if (unplaced := parts["pos"].isna() & names["variant_id"].notna()).any():
        refuse(names, unplaced, "variant_id", path, "holds no position, as 1_64764_C_T_b37 does")
    return parts


def _captured(text: pd.Series, pattern: str) -> dict[str, pd.Series]:
    """As `str.extract`, which would loop in Python."""
    found = pc.extract_regex(pa.array(text), pattern)
    return {
        field.name: pd.Series(pc.struct_field(found, field.name), index=text.index, dtype="str") for field in found.type
    }


class _Extent:
    """Keeps the rows on the 25 chromosomes, and notes how far they reach."""

    def __init__(self, path: FilePath, build: str) -> None:
        self._path, self._build = path, build
        self._limits = np.array([*LENGTHS[build].values()])
        self._reach = np.zeros(len(CHROMOSOMES), np.int64)
        self._foreign: list[str] = []
        self._beyond: pd.Series | None = None

    def watch(self, rows: pd.DataFrame) -> pd.DataFrame:
        codes, names = pd.factorize(rows["chrom"])
        codes = pd.Index(CHROMOSOMES).get_indexer([chromosome_named(name) for name in names])[codes]
        self._foreign = self._foreign or list(names[:3])
        rows = rows.assign(chrom=pd.Categorical.from_codes(codes, dtype=CHROMOSOME))
        if (codes < 0).any():
            rows, codes = rows[codes >= 0], codes[codes >= 0]
        start, end = rows["start"].to_numpy(), rows["end"].to_numpy()
        np.maximum.at(self._reach, codes, end)
        if self._beyond is None and (self._reach > self._limits).any():
            limits = self._limits[codes]
            # The mitochondrion is a circle, so an interval may start again past its end.
            beyond = ((start >= limits) | (end > limits + _OVERSHOOT)) & ((rows["chrom"] != "MT") | (end > 2 * limits))
            if beyond.any():
                self._beyond = rows[beyond].iloc[0]
        return rows

    def check(self) -> None:
        if not self._reach.any():
            cause = f"no row is on a human chromosome: the first names are {', '.join(self._foreign)}"
            raise InputError(cause if self._foreign else "the file has no rows", self._path)
        if (row := self._beyond) is not None:
            reach = dict(zip(CHROMOSOMES, (self._reach - _OVERSHOOT).tolist(), strict=True))
            raise InputError(past_end(row["chrom"], row["end"], self._build, reach), self._path, int(row["line"]))
