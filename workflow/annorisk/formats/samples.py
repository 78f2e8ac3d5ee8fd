"""Lists of people: plain names, a PLINK keep file, or a 1000 Genomes panel file, with a header or without."""

from collections.abc import Sequence
from itertools import zip_longest

from annorisk.errors import InputError
from annorisk.formats.table import BLANKS, split_line
from annorisk.formats.text import FilePath, head_lines, open_text


def listed_samples(paths: Sequence[FilePath], populations: Sequence[str], available: Sequence[str]) -> list[str]:
    """Those of the `available` names that the files list, in the order of `available`.

    With `populations`, only rows count that have one of these words as a cell, in any case.
    """
    known, words = set(available), {word.upper() for word in populations}
    chosen, seen = set(), set()
    for path in paths:
        rows = _rows(path)
        names = _names(rows, known)
        if known.isdisjoint(names):
            cause = f"it lists none of the genotypes' samples, whose names are like {', '.join(available[:3])}"
            raise InputError(cause, path)
        for name, row in zip(names, rows, strict=True):
            own_words = words.intersection(cell.upper() for cell in row)
            if name in known and (own_words or not words):
                chosen.add(name)
                seen |= own_words
    if absent := [word for word in populations if word.upper() not in seen]:
        raise InputError(f"no sample with genotypes is listed with the population {absent[0]}", paths[0])
    return [name for name in available if name in chosen]


def _rows(path: FilePath) -> list[list[str]]:
    head_lines(path)
    with open_text(path) as text:
        lines = [line.strip(" \n") for line in text if line.strip() and not line.startswith("#")]
    return [split_line(line, next((mark for mark in "\t,;" if mark in line), BLANKS)) for line in lines]


def _names(rows: list[list[str]], known: set[str]) -> list[str]:
    """Each row's name: after a family ID, first, or joined to the family ID as in PLINK's VCFs."""
    usual = [
        [row[min(1, len(row) - 1)] for row in rows],
        [row[0] for row in rows],
        ["_".join(row[:2]) for row in rows],
    ]
    # Later columns are a last resort, because a pedigree has the names of parents there.
    if all(map(known.isdisjoint, usual)):
        usual += map(list, zip_longest(*rows, fillvalue=""))
    return max(usual, key=lambda names: len(known.intersection(names)))
