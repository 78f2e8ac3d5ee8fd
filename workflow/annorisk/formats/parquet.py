"""A user's Parquet file, in blocks."""

from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa
import pyarrow.parquet as pq

from annorisk.errors import InputError
from annorisk.formats.text import FilePath, open_input

_BLOCK_CELLS = 1 << 23


def is_parquet(path: FilePath) -> bool:
    with open_input(path) as stream:
        return stream.read(4) == b"PAR1"


def open_parquet(path: FilePath) -> pq.ParquetFile:
    with _naming_damage(path):
        file = pq.ParquetFile(path)
    if not file.metadata.num_rows:
        raise InputError("the table has no rows", path)
    return file


def parquet_batches(path: FilePath, width: int) -> Iterator[pa.RecordBatch]:
    file = open_parquet(path)
    with _naming_damage(path):
        yield from file.iter_batches(max(_BLOCK_CELLS // width, 1000), use_threads=False)


@contextmanager
def _naming_damage(path: FilePath) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise InputError(f"the file is cut off or damaged ({error})", path) from None
