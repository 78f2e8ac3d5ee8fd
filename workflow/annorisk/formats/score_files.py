"""Files of one score a variant: tables with a header, such as CADD's, and BED without, such as GWAVA's."""

from collections.abc import Mapping

from annorisk.errors import InputError
from annorisk.formats.table import Layout, find_layout, positional_layout
from annorisk.formats.text import FilePath, head_lines
from annorisk.formats.variant_files import KEY_FIELDS, without_stray_start

_FIELDS = KEY_FIELDS | {"score": ("RawScore", "score", "PHRED", "Cscore")}
_GWAVA_MODELS = {"region": "5", "tss": "6", "unmatched": "7"}


def score_layout(path: FilePath, renamed: Mapping[str, str]) -> Layout:
    """Without a header, `renamed` gives column numbers from 1, or the name of one of GWAVA's models."""
    lines = head_lines(path)
    notices = ("#", "track ", "browser ")
    skip = next((at for at, line in enumerate(lines) if line.strip() and not line.startswith(notices)), 0)
    cells = lines[skip].split()
    has_header = len(cells) < 2 or not cells[1].isdigit() or _names_a_chromosome_column(lines[:skip])
    if has_header:
        return without_stray_start(find_layout(path, _FIELDS, ["chrom", "pos", "score"], renamed))

    numbers = {field: _GWAVA_MODELS.get(name.lower(), name) for field, name in renamed.items()}
    if any(field not in _FIELDS or not number.isdigit() or not int(number) for field, number in numbers.items()):
        raise InputError(f"the file has no header: under `columns`, number from 1 any of {', '.join(_FIELDS)}", path)
    if "pos" not in numbers and len(cells) > 3 and cells[2].isdigit():
        numbers = {"start": "2", "pos": "3", "score": "4" if len(cells) == 4 else "5"} | numbers
    if not {"pos", "score"} <= numbers.keys():
        raise InputError("neither a header nor BED: number the columns, as in `columns: {pos: 2, score: 3}`", path)
    return positional_layout(path, {"chrom": 0} | {field: int(at) - 1 for field, at in numbers.items()}, skip)


def _names_a_chromosome_column(comments: list[str]) -> bool:
    return any(line.lower().removeprefix("#").lstrip().startswith("chr") for line in comments)
