"""What jobs write: Parquet between jobs, tab-separated tables for users, and never half a file."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet
from xopen import xopen

from annorisk.formats.atomic import atomic
from annorisk.formats.text import FilePath
from annorisk.formats.text_columns import may_hold

_SAMPLE_SIZE = 4096


def read_frame(path: FilePath, columns: Sequence[str] | None = None) -> pd.DataFrame:
    return pd.read_parquet(path, columns=None if columns is None else list(columns))


def write_frame(frame: pd.DataFrame, path: FilePath) -> None:
    """Keeps the index and `attrs`."""
    with atomic(path) as partial:
        frame.to_parquet(partial, index=True, compression="lz4")


def write_table(table: pd.DataFrame | Iterable[pd.DataFrame], path: FilePath) -> None:
    """Tab-separated with a header and NA for missing, gzipped if the name says so. Takes blocks of rows too."""
    blocks = [table] if isinstance(table, pd.DataFrame) else table
    options = pyarrow.csv.WriteOptions(
        include_header=False, delimiter="\t", quoting_style="none", null_string="NA", batch_size=8192
    )
    with atomic(path) as partial, xopen(partial, "wb", threads=0) as file:
        for number, block in enumerate(blocks):
            if number == 0:
                names = _inert(pa.array([str(name) for name in block.columns], pa.string()))
                file.write(("\t".join(names.to_pylist()) + "\n").encode())
            columns = [_printable(values) for _, values in block.items()]
            write_delimited(pa.table(columns, names=[str(at) for at in range(len(columns))]), file, options)


def write_delimited(rows: pa.Table, file: IO[bytes], options: pyarrow.csv.WriteOptions) -> None:
    # Where a column starts with an empty chunk, as `concat` can leave it, Arrow writes out its unfilled buffer.
    pyarrow.csv.write_csv(rows.combine_chunks(), file, options)


def _printable(column: pd.Series) -> pa.Array:
    values = pa.array(column, from_pandas=True)
    if pa.types.is_dictionary(values.type):
        return pc.take(_inert(values.dictionary.cast(pa.string())), values.indices)
    if pa.types.is_floating(values.type) and 2 * len(values[:_SAMPLE_SIZE].unique()) < _SAMPLE_SIZE < len(values):
        # Finding a number's shortest digits takes several times as long as finding its repeats.
        distinct = values.unique()
        return distinct.cast(pa.string()).take(pc.index_in(values, distinct))
    is_text = pa.types.is_string(values.type) or pa.types.is_large_string(values.type)
    return _inert(values) if is_text else values


def _inert(text: pa.Array) -> pa.Array:
    """Text that stays one cell, and that a spreadsheet does not run as a formula."""
    formula = r"^([=@]|[+-].)"
    if may_hold(text, b'"\t\r\n'):
        text = pc.replace_substring(pc.replace_substring_regex(text, r"[\t\r\n]", " "), '"', "'")
    if may_hold(text, b"=@+-") and pc.any(pc.match_substring_regex(text, formula)).as_py():
        text = pc.replace_substring_regex(text, formula, r"'\1")
    return text


@contextmanager
def frame_writer(path: FilePath, schema: pa.Schema) -> Iterator[Callable[[pd.DataFrame], None]]:
    """A function that appends a block of rows to a Parquet file."""
    # On hundreds of numeric columns, dictionaries and statistics would take more time than all the rest.
    text = [field.name for field in schema if pa.types.is_large_string(field.type)]
    options = {"compression": "zstd", "use_dictionary": text, "write_statistics": False}
    with atomic(path) as partial, pyarrow.parquet.ParquetWriter(partial, schema, **options) as writer:
        yield lambda frame: writer.write_table(pa.Table.from_pandas(frame, schema, preserve_index=True, nthreads=1))


def write_row_groups(blocks: Iterator[pd.DataFrame], path: FilePath) -> None:
    """Blocks of rows that `read_frame` gives back as one frame, with their index and the first one's `attrs`."""
    first = next(blocks)
    schema = pa.Schema.from_pandas(first.head(0), preserve_index=True)
    schema = schema.with_metadata(schema.metadata | {b"PANDAS_ATTRS": json.dumps(first.attrs).encode()})
    with frame_writer(path, schema) as write:
        for block in chain([first], blocks):
            write(block)


def iter_frames(path: FilePath, columns: Sequence[str] | None = None) -> Iterator[pd.DataFrame]:
    """What `frame_writer` wrote, in blocks."""
    for batch in pyarrow.parquet.ParquetFile(path).iter_batches(batch_size=500_000, columns=columns):
        yield batch.to_pandas()
