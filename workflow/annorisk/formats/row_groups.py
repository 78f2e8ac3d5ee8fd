"""A frame too large to hold, written to Parquet a block of rows at a time."""

import json
from collections.abc import Iterator
from itertools import chain

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from annorisk.formats.store import atomic
from annorisk.formats.text import FilePath


def write_row_groups(blocks: Iterator[pd.DataFrame], path: FilePath) -> None:
    """For numeric blocks. `read_frame` gives them back as one, with their index and the first one's `attrs`."""
    first = next(blocks)
    schema = pa.Schema.from_pandas(first.head(0), preserve_index=True)
    schema = schema.with_metadata(schema.metadata | {b"PANDAS_ATTRS": json.dumps(first.attrs).encode()})
    # Dictionaries and statistics cost more time than all the rest, and zeros compress well without them.
    options = {"compression": "zstd", "use_dictionary": False, "write_statistics": False}
    with atomic(path) as partial, pq.ParquetWriter(partial, schema, **options) as writer:
        for block in chain([first], blocks):
            writer.write_table(pa.table([*block.to_numpy().T, block.index.to_numpy()], schema=schema))
