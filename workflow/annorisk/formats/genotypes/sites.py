"""The columns that describe a site, which VCF, .pvar and .bim files share."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from annorisk.config.genome import chromosome_named
from annorisk.formats.text_columns import may_hold
from annorisk.formats.values import integers, refuse
from annorisk.variants.chromosomes import chromosomes_at


class InfoField(NamedTuple):
    number: str
    description: str


def info_fields(header: Iterable[str]) -> dict[str, InfoField]:
    return {
        name: InfoField(keys.get("Number", "."), keys.get("Description", "").strip('"'))
        for name, keys in _declarations(header, "INFO")
    }


def contig_lengths(header: Iterable[str]) -> dict[str, int]:
    return {
        chromosome_named(name): int(keys["length"])
        for name, keys in _declarations(header, "contig")
        if keys.get("length", "").isdecimal()
    }


def _declarations(header: Iterable[str], kind: str) -> Iterator[tuple[str, dict[str, str]]]:
    """The ID and the keys of each line like ##INFO=<ID=AF,Number=A>."""
    for line in header:
        if line.startswith(f"##{kind}=<"):
            keys = dict(re.findall(r'(\w+)=("(?:[^"\\]|\\.)*"|[^,>]*)', line.partition("<")[2]))
            yield keys.get("ID", ""), keys


def _without(text: pd.Series, blanks: str) -> pd.Series:
    """With NA for a cell that is one of these characters."""
    return text.mask(text.isin(list(blanks))) if may_hold(pa.array(text), blanks.encode()) else text


def allele_counts(alts: pd.Series) -> np.ndarray:
    """Of each line, with its reference allele."""
    if not may_hold(pa.array(alts), b","):
        return np.full(len(alts), 2)
    return np.asarray(pc.count_substring(pa.array(alts.fillna("")), ",")) + 2


def split_alleles(lines: pd.DataFrame) -> pd.DataFrame:
    """One row for each alternative allele. Rows of one line keep that line's index."""
    if (allele_counts(lines["alt"]) == 2).all():
        return lines.assign(allele=1)
    sites = lines.assign(alt=lines["alt"].str.split(",")).explode("alt").astype({"alt": "str"})
    return sites.assign(allele=sites.groupby(level=0).cumcount() + 1)


def site_table(lines: pd.DataFrame, path: Path, info: Sequence[str], declared: dict[str, InfoField]) -> pd.DataFrame:
    """Sites from text columns `line chrom pos id ref alt` and perhaps `info`, indexed as the lines are."""
    for column in ("chrom", "pos"):
        if lines[column].hasnans:
            refuse(lines, lines[column].isna(), column, path, "is missing")
    sites = split_alleles(lines.assign(pos=integers(lines, "pos", path)))
    table = pd.DataFrame(
        {
            "chrom": chromosomes_at(sites["chrom"], sites["pos"]),
            "pos": sites["pos"],
            "id": _without(sites["id"], "."),
            **{name: _without(sites[name], ".0") for name in ("ref", "alt")},
            "allele": sites["allele"],
        }
    )
    text = sites["info"] if "info" in sites else pd.Series(".", index=sites.index, dtype="str")
    for name in info:
        values = text.str.extract(rf"(?:^|;){re.escape(name)}=([^;]*)", expand=False)
        number = declared[name].number if name in declared else "."
        if number in ("A", "R"):
            values = _own_values(values, sites["allele"] - (number == "A"))
        table[name] = values.mask(values == ".").array
    return table


def _own_values(lists: pd.Series, places: pd.Series) -> pd.Series:
    """Each allele's item of a comma-separated list that has one item an allele."""
    items = lists.fillna("").str.split(",")
    own = [(row[place] or ".") if place < len(row) else "." for row, place in zip(items, places, strict=True)]
    return pd.Series(own, index=lists.index, dtype="str")
