"""Delimited text as people save it: finds the header and the separator, and reads rows with their line numbers."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, reduce
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from annorisk.errors import InputError
from annorisk.formats.limits import MAX_COLUMNS
from annorisk.formats.text import FilePath, head_lines, open_text
from annorisk.progress import with_progress

Fields = Mapping[str, Sequence[str]]

BLANKS = " "  # as a separator: any run of spaces and tabs
SEPARATORS = ("\t", ",", ";", BLANKS, "|")
MISSING = ("", ".", "NA", "na", "N/A", "n/a", "#NA", "#N/A", "NaN", "nan", "NULL", "null", "<NA>")
_MISSING_WORDS = [word for word in MISSING if word]
# A spreadsheet's #N/A or #REF! is a cell, not a comment.
_COMMENT = re.compile(r"#(?!N/?A\b|[A-Z/0]+[!?])")
BLOCK_CHARACTERS = 1 << 24
_PIECES = 16
_FEW_COLUMNS = 12


@dataclass(frozen=True)
class Layout:
    path: FilePath
    separator: str
    skip: int  # lines above the first row
    width: int
    columns: dict[str, int]  # our name for a column, and its place
    header: tuple[str, ...] = ()
    preamble: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.width > MAX_COLUMNS:
            hint = "If these are genotypes, give the sites alone, as `bcftools view -G` writes them"
            raise InputError(f"more than {MAX_COLUMNS:,} columns. {hint}", self.path)


@lru_cache(maxsize=4096)
def spelling(name: str) -> str:
    """What is left of a column's name without case and punctuation: `P-value` and `p.value` are one."""
    return re.sub(r"[\W_]", "", name.lower())


def split_line(line: str, separator: str) -> list[str]:
    """A line's cells, up to one more than a table may have."""
    if separator in ("\t", BLANKS):
        # No quote handling here: the GWAS Catalog's fields hold stray quotes.
        return [cell.strip(' "') for cell in line.split(None if separator == BLANKS else separator, MAX_COLUMNS)]
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return [line]
    return [cell.strip() for cell in cells[: MAX_COLUMNS + 1]]


def find_layout(
    path: FilePath,
    fields: Fields,
    required: Sequence[str] = (),
    renamed: Mapping[str, str] | None = None,
    rest: bool = False,
) -> Layout:
    """Find the header by its names.

    `fields` gives each wanted column its usual spellings, the preferred first, and `renamed` the user's own.
    With `rest`, all other columns are read too, under their names in the file.
    """
    renamed = renamed or {}
    if unknown := [field for field in renamed if field not in fields]:
        raise InputError(f"`columns` names {unknown[0]}, but this input has only {', '.join(fields)}", path)
    needed = list(dict.fromkeys([*required, *renamed]))

    lines = head_lines(path)
    readings = (
        (number, separator, cells, recognise(cells, fields, renamed))
        for number, line in enumerate(lines)
        if not line.startswith("##")
        for separator in SEPARATORS
        if _may_separate(separator, line, lines[-1]) and any(cells := split_line(line, separator))
    )
    # The line that names the most columns is the header, even below a title that happens to name some.
    number, separator, header, columns = max(
        readings,
        key=lambda reading: (sum(field in reading[3] for field in needed), len(reading[3])),
        default=(0, "\t", [], {}),
    )
    if absent := [field for field in needed if field not in columns] or ([] if columns else list(fields)[:1]):
        expected = "; ".join(
            f"{field} (such as {renamed.get(field) or ', '.join(fields[field][:4])})" for field in absent
        )
        found = ", ".join(header[:30])[:400]
        cause = f"no column for {expected}. The header has: {found}. Name the column under `columns`"
        raise InputError(cause, path, number + 1)

    while header and not header[-1]:
        header.pop()
    if rest:
        taken = set(columns.values())
        others = {name or f"column_{at + 1}": at for at, name in enumerate(header) if at not in taken}
        columns |= {f"{name}_" if name in (*columns, "line") else name: at for name, at in others.items()}
    times = Counter(header)
    for at in columns.values():
        if header[at] and times[header[at]] > 1:
            raise InputError(f"two columns are named {header[at]}", path, number + 1)
    return Layout(path, separator, number + 1, len(header), columns, tuple(header), tuple(lines[:number]))


def _may_separate(separator: str, header: str, row: str) -> bool:
    # Where the header has as many tabs as a row, its spaces lie within names such as `maf eur`.
    spaced_names = separator == BLANKS and header.count("\t") == row.count("\t") > 0 and " " not in row
    return separator == "\t" or (separator in header.strip() and not spaced_names)


def positional_layout(path: FilePath, columns: Mapping[str, int], skip: int = 0) -> Layout:
    """The layout of a file without a header, whose rows start after `skip` lines."""
    lines = head_lines(path, skip + 200)
    first = next((line for line in lines[skip:] if line.strip() and not line.startswith("#")), "")
    needed = max(columns.values()) + 1
    for separator in SEPARATORS:
        if len(cells := split_line(first, separator)) >= needed and (needed > 1 or separator in first):
            return Layout(path, separator, skip, len(cells), dict(columns), preamble=tuple(lines[:skip]))
    if needed == 1:
        return Layout(path, "\t", skip, 1, dict(columns))
    raise InputError(f"expected at least {needed} columns", path, lines.index(first) + 1 if first else None)


def iter_rows(layout: Layout) -> Iterator[pd.DataFrame]:
    """Blocks of rows as text, with missing values as NA and each row's `line`. There is always a first block."""
    return with_progress(_row_blocks(layout), Path(layout.path).name, "rows", size=len)


def _row_blocks(layout: Layout) -> Iterator[pd.DataFrame]:
    with open_text(layout.path) as text:
        for _ in range(layout.skip):
            text.readline()
        line = layout.skip + 1
        while True:
            # Pieces that stay in the processor's cache are decoded and encoded several times as fast.
            pieces = [text.read(BLOCK_CHARACTERS // _PIECES).encode() for _ in range(_PIECES)]
            tail = text.readline().encode()
            rows, lines = _parse(b"".join([*pieces, tail]), layout, line)
            yield rows
            line += lines
            if not tail:
                return


def parse_rows(text: str, layout: Layout, first_line: int) -> pd.DataFrame:
    return _parse(text.encode(), layout, first_line)[0]


def read_table(
    path: FilePath,
    fields: Fields,
    required: Sequence[str] = (),
    renamed: Mapping[str, str] | None = None,
    rest: bool = False,
) -> pd.DataFrame:
    return read_rows(find_layout(path, fields, required, renamed, rest))


def read_rows(layout: Layout) -> pd.DataFrame:
    return pd.concat(iter_rows(layout), ignore_index=True)


def recognise(cells: Sequence[str], fields: Fields, renamed: Mapping[str, str]) -> dict[str, int]:
    """The place of each field that a header names."""
    places = {spelling(cell): at for at, cell in reversed(list(enumerate(cells)))}
    columns: dict[str, int] = {}
    # The user's own names claim their columns before any usual spelling can.
    for field in sorted(fields, key=lambda field: field not in renamed):
        for name in [renamed[field]] if field in renamed else fields[field]:
            at = cells.index(name) if name in cells else places.get(spelling(name))
            if at is not None and at not in columns.values():
                columns[field] = at
                break
    return columns


def _parse(block: bytes, layout: Layout, first_line: int) -> tuple[pd.DataFrame, int]:
    """A block's rows, and how many lines it has."""
    has_comments = b"#" in block and re.search(f"\n{_COMMENT.pattern}", "\n" + block.decode())
    # Arrow would fill each column of each empty line.
    is_hollow = len(layout.columns) > _FEW_COLUMNS and block.count(b"\n") * len(layout.columns) > len(block)
    if not (has_comments or is_hollow):
        with suppress(pa.ArrowInvalid):
            table = _parse_regular(block, layout)
            is_padded = b'"' in block or (layout.separator != BLANKS and b" " in block)
            lines = np.arange(first_line, first_line + table.num_rows)
            return _as_frame(_trimmed(table) if is_padded else table, layout, lines), table.num_rows
    table, lines = _parse_line_by_line(block.decode(), layout, first_line)
    return _as_frame(_trimmed(table), layout, lines), block.removesuffix(b"\n").count(b"\n") + 1


def _trimmed(table: pa.Table) -> pa.Table:
    missing = pa.array(_MISSING_WORDS, pa.large_string())
    columns = [pc.ascii_trim(values, ' "') for values in table.columns]
    return pa.table([_without(values, pc.is_in(values, missing)) for values in columns], table.column_names)


def _without(values: pa.ChunkedArray, absent: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.if_else(absent, None, values) if pc.any(absent).as_py() else values


def _parse_regular(data: bytes, layout: Layout) -> pa.Table:
    is_quoted = layout.separator not in ("\t", BLANKS)
    if layout.separator == BLANKS:
        data = _single_spaced(data)
    places = [str(at) for at in sorted({0, *layout.columns.values()})]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(
            column_names=[str(at) for at in range(layout.width)], use_threads=False, block_size=len(data) + 1
        ),
        pyarrow.csv.ParseOptions(
            delimiter=layout.separator,
            quote_char='"' if is_quoted else False,
            ignore_empty_lines=False,
        ),
        pyarrow.csv.ConvertOptions(
            include_columns=places,
            column_types=dict.fromkeys(places, pa.large_string()),
            check_utf8=False,
            null_values=_MISSING_WORDS,
            strings_can_be_null=True,
        ),
    )
    if is_quoted and b'"' in data and table.num_rows != data.count(b"\n") + (not data.endswith(b"\n")):
        raise pa.ArrowInvalid("an open quote has joined lines")
    return table


def _single_spaced(data: bytes) -> bytes:
    data = data.replace(b"\t", b" ")
    is_blank = np.frombuffer(data, np.uint8) <= ord(" ")
    if not (is_blank[1:] & is_blank[:-1]).any() and data == data.strip(b" "):
        return data
    while b"  " in data:
        data = data.replace(b"  ", b" ")
    return data.replace(b"\n ", b"\n").replace(b" \n", b"\n").strip(b" ")


def _parse_line_by_line(block: str, layout: Layout, first_line: int) -> tuple[pa.Table, np.ndarray]:
    """The slow way, for a block with comments, padded empty rows, trailing separators or a fault to name."""
    places = sorted({0, *layout.columns.values()})
    rows, lines = [], []
    for line, text in enumerate(block.split("\n"), first_line):
        if not text or _COMMENT.match(text) or not any(cells := split_line(text, layout.separator)):
            continue
        if len(cells) < layout.width or any(cells[layout.width :]):
            cause = f"{len(cells)} columns where {layout.width} were expected"
            raise InputError(f"{cause}: {_why_uneven(text, len(cells), layout)}", layout.path, line)
        rows.append([cells[at] for at in places])
        lines.append(line)
    columns = {str(at): pa.array([row[nth] for row in rows], pa.large_string()) for nth, at in enumerate(places)}
    return pa.table(columns), np.array(lines, np.int64)


def _why_uneven(text: str, cells: int, layout: Layout) -> str:
    if cells < layout.width:
        is_open = text.count('"') % 2
        return "the file is cut off, or " + (
            "a quoted cell holds a line break" if is_open else "this line is not a row"
        )
    if cells == layout.width + 1 and layout.header:
        return "a value may hold the separator, or R has written row names (save with row.names = FALSE)"
    return "a value may hold the separator"


def _as_frame(table: pa.Table, layout: Layout, lines: np.ndarray) -> pd.DataFrame:
    if all(pc.min(pc.binary_length(values)).as_py() for values in table.columns):  # no empty cell, as is usual
        text = {name: pd.array(table[str(at)], dtype="str", copy=False) for name, at in layout.columns.items()}
        return pd.DataFrame(text | {"line": lines}, copy=False)
    blank = {at: pc.fill_null(pc.equal(pc.binary_length(table[at]), 0), False) for at in table.column_names}
    empty = reduce(pc.and_, blank.values())
    columns = {name: _without(table[str(at)], blank[str(at)]) for name, at in layout.columns.items()}
    rows = pa.table({**columns, "line": lines})
    return (rows.filter(pc.invert(empty)) if pc.any(empty).as_py() else rows).to_pandas()
