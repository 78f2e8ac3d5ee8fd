"""Wiggle files, in both forms: fixedStep (UCSC's wigFix) and variableStep."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from annorisk.config.genome import chromosome_named
from annorisk.errors import InputError
from annorisk.formats.text import FilePath, head_lines, open_text
from annorisk.formats.values import integers, numbers, refuse

_BLOCK_CHARACTERS = 1 << 23


@dataclass
class _Section:
    chrom: str
    span: int
    step: int
    start: int | None  # of the next line; None under variableStep


def iter_wiggle(path: FilePath) -> Iterator[tuple[str, np.ndarray, int, np.ndarray]]:
    """Runs of lines, each as its chromosome, 0-based starts, their common span, and values."""
    head_lines(path)
    section, first_line = None, 1
    with open_text(path) as text:
        while block := text.read(_BLOCK_CHARACTERS) + text.readline():
            lines = pc.ascii_trim_whitespace(pc.split_pattern(pa.array([block.removesuffix("\n")]), "\n").flatten())
            is_other = pc.or_(pc.match_substring_regex(lines, "^[#bftv]"), pc.equal(lines, ""))
            for above, below in pairwise([-1, *pc.indices_nonzero(is_other).to_pylist(), len(lines)]):
                if above >= 0 and (line := lines[above].as_py()) and not line.startswith(("#", "track", "browser")):
                    section = _declared(line, path, first_line + above)
                if below > above + 1:
                    if section is None:
                        cause = "no fixedStep or variableStep line above. For bedGraph, set `format: bedgraph`"
                        raise InputError(cause, path, first_line + above + 1)
                    yield _run(section, lines[above + 1 : below], path, first_line + above + 1)
            first_line += len(lines)


def _declared(line: str, path: FilePath, number: int) -> _Section:
    form, *pairs = line.split()
    try:
        keys = dict(pair.split("=") for pair in pairs)
        start = {"fixedStep": lambda: int(keys["start"]) - 1, "variableStep": lambda: None}[form]()
        section = _Section(chromosome_named(keys["chrom"]), int(keys.get("span", 1)), int(keys.get("step", 1)), start)
        if not all(0 < number < 2**31 for number in (section.span, section.step, (start or 0) + 1)):
            raise ValueError
    except KeyError, ValueError:
        raise InputError("expected a line such as: fixedStep chrom=chr1 start=100 step=1", path, number) from None
    return section


def _run(section: _Section, lines: pa.Array, path: FilePath, number: int) -> tuple[str, np.ndarray, int, np.ndarray]:
    if section.start is not None:
        starts = section.start + section.step * np.arange(len(lines))
        section.start += section.step * len(lines)
        try:
            return section.chrom, starts, section.span, lines.cast(pa.float32()).to_numpy()
        except pa.ArrowInvalid:
            pass  # The slower way below names the line.
    rows = pd.DataFrame({"value": lines.to_pandas(), "line": np.arange(number, number + len(lines))})
    if section.start is None:
        if (faulty := ~rows["value"].str.fullmatch(r"[1-9]\S*\s+\S+")).any():
            refuse(rows, faulty, "value", path, "is not a position and a value")
        rows["position"] = rows["value"].str.replace(r"\s.*", "", regex=True)
        rows["value"] = rows["value"].str.replace(r".*\s", "", regex=True)
        starts = integers(rows, "position", path).to_numpy() - 1
    return section.chrom, starts, section.span, numbers(rows, "value", path).to_numpy(np.float32)
