"""What the writers for other tools share. Those tools split at any white space, and know no quoting."""

import json
from collections.abc import Iterable, Iterator
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from annorisk.formats.atomic import atomic
from annorisk.formats.store import write_delimited
from annorisk.formats.text import FilePath
from annorisk.variants.chromosomes import CHROMOSOMES

Counts = dict[str, int]
"""What a writer tells the report: how many rows met each fate."""

_NOT_IN_A_WORD = r'[\s"]'


def save_counts(counts: Counts, path: FilePath) -> None:
    with atomic(path) as partial:
        partial.write_text(json.dumps(counts))


def one_word(text: pd.Series) -> pd.Series:
    return text.str.replace(_NOT_IN_A_WORD, "_", regex=True) if text.str.contains(_NOT_IN_A_WORD).any() else text


def append_rows(rows: pd.DataFrame, file: IO[bytes]) -> None:
    """Tab-separated, with a dot for what is missing."""
    options = pyarrow.csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none", null_string=".")
    write_delimited(pa.Table.from_pandas(rows, preserve_index=False, nthreads=1), file, options)


def write_rows(blocks: Iterable[pd.DataFrame], path: FilePath) -> None:
    """Without a header."""
    with atomic(path) as partial, partial.open("wb") as file:
        for block in blocks:
            append_rows(block, file)


def whole_chromosomes(blocks: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    """The rows of each chromosome together, in genome order. All rows are held, so pass few columns."""
    parts: dict[str, list[pd.DataFrame]] = {}
    for block in blocks:
        for chrom, rows in block.drop(columns="chrom").groupby(block["chrom"]):
            parts.setdefault(str(chrom), []).append(rows)
    for chrom in [*(name for name in CHROMOSOMES if name in parts), *sorted(parts.keys() - set(CHROMOSOMES))]:
        yield pd.concat(parts.pop(chrom)).assign(chrom=chrom)
