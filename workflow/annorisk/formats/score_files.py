"""Files of one score a variant: tables with a header, such as CADD's, and BED without, such as GWAVA's."""

import re
from collections.abc import Mapping

from annorisk.config.genome import CHROMOSOMES, chromosome_named
from annorisk.errors import InputError
from annorisk.formats.table import SEPARATORS, Layout, find_layout, positional_layout, recognise, split_line
from annorisk.formats.text import FilePath, head_lines
from annorisk.formats.variant_files import KEY_FIELDS, without_stray_start

_FIELDS = KEY_FIELDS | {"score": ("RawScore", "score", "PHRED", "Cscore")}
_GWAVA_MODELS = {"region": "5", "tss": "6", "unmatched": "7"}


def score_layout(path: FilePath, renamed: Mapping[str, str]) -> Layout:
    """Without a header, `renamed` gives column numbers from 1, or the name of one of GWAVA's models."""
    lines = head_lines(path)
    skip, cells = _first_row(lines)
    if not cells or any(_is_header(line, renamed) for line in lines[:skip]):
        return without_stray_start(find_layout(path, _FIELDS, ["chrom", "pos", "score"], renamed))

    numbers = {field: _GWAVA_MODELS.get(name.lower(), name) for field, name in renamed.items()}
    if any(field not in _FIELDS or not number.isdecimal() or not int(number) for field, number in numbers.items()):
        raise InputError(f"the file has no header: under `columns`, number from 1 any of {', '.join(_FIELDS)}", path)
    if "pos" not in numbers and len(cells) > 3 and _is_position(cells[2]):
        numbers = {"start": "2", "pos": "3", "score": "4" if len(cells) == 4 else "5"} | numbers
    if not {"pos", "score"} <= numbers.keys():
        raise InputError("neither a header nor BED: number the columns, as in `columns: {pos: 2, score: 3}`", path)
    return positional_layout(path, {"chrom": 0} | {field: int(at) - 1 for field, at in numbers.items()}, skip)


def _first_row(lines: list[str]) -> tuple[int, list[str]]:
    """The place and cells of the first line that has a position in its second column."""
    for at, line in enumerate(lines):
        for cells in (split_line(line, separator) for separator in SEPARATORS if not line.startswith("#")):
            while cells and not cells[-1]:
                cells.pop()
            if len(cells) > 2 and _is_position(cells[1]) and chromosome_named(cells[0]) in CHROMOSOMES:
                return at, cells
    return 0, []


def _is_position(cell: str) -> bool:
    return bool(re.fullmatch(r"\d+(\.0+)?|[1-9]\d{0,2}([,. '\xa0]\d{3})+", cell))


def _is_header(line: str, renamed: Mapping[str, str]) -> bool:
    """Whether it names two of the columns, as a title seldom does."""
    readings = (recognise(split_line(line, separator), _FIELDS, renamed) for separator in SEPARATORS)
    return not line.startswith("##") and any(len(columns) > 1 for columns in readings)
