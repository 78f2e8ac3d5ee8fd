"""Tables of features, a row a variant: delimited text, GWAVA's CSV among it, and Parquet."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from annorisk.errors import InputError
from annorisk.formats.parquet import is_parquet, open_parquet, parquet_batches
from annorisk.formats.table import Layout, find_layout, iter_rows, recognise
from annorisk.formats.text import FilePath
from annorisk.formats.values import numbers, refuse
from annorisk.formats.variant_files import KEY_FIELDS, without_stray_start

_PARQUET = "parquet"  # in a layout, for the separator
_TRUTH = {"TRUE": "1", "FALSE": "0", "True": "1", "False": "0", "true": "1", "false": "0"}


def gwava_layout(path: FilePath, features: Sequence[str], renamed: Mapping[str, str]) -> Layout:
    """Names must match in case: ERALPHAA and Eralphaa are two columns, and START is not start."""
    keys = {"chrom": KEY_FIELDS["chrom"], "pos": ("end",)}
    layout = find_layout(path, keys, list(keys), renamed, rest=True)
    if absent := [name for name in features if name not in layout.columns]:
        raise InputError(f"{len(absent)} of GWAVA's columns are missing: {', '.join(absent)}", path, layout.skip)
    kept = {name: at for name, at in layout.columns.items() if name in (*keys, "start", *features)}
    return replace(layout, columns=kept)


def table_layout(path: FilePath, renamed: Mapping[str, str]) -> Layout:
    """Every column. Only a Parquet file may lack the chromosome and position."""
    if not is_parquet(path):
        return without_stray_start(find_layout(path, KEY_FIELDS, ["chrom", "pos"], renamed, rest=True))
    names = open_parquet(path).schema_arrow.names
    if len(set(names)) < len(names):
        raise InputError(f"two columns are named {max(names, key=names.count)}", path)
    keys = recognise(names, KEY_FIELDS, renamed)
    if not {"chrom", "pos"} <= keys.keys():
        keys = {}
    others = {name: at for at, name in enumerate(names) if at not in keys.values()}
    columns = keys | {f"{name}_" if name in (*KEY_FIELDS, "line") else name: at for name, at in others.items()}
    return without_stray_start(Layout(path, _PARQUET, 0, len(names), columns, tuple(names)))


def table_rows(layout: Layout) -> Iterator[pd.DataFrame]:
    """Blocks of rows as `iter_rows` gives them, except that Parquet's numeric features stay numbers."""
    if layout.separator != _PARQUET:
        yield from iter_rows(layout)
        return
    line = 1
    for batch in parquet_batches(layout.path, layout.width):
        columns = {name: _plain(batch[at], name, layout.path) for name, at in layout.columns.items()}
        yield pa.table({**columns, "line": np.arange(line, line + len(batch))}).to_pandas()
        line += len(batch)


def feature_values(rows: pd.DataFrame, column: str, path: FilePath) -> pd.Series:
    """A column as finite floats or NaN, with TRUE as 1 and FALSE as 0."""
    values = rows[column]
    if not pd.api.types.is_numeric_dtype(values):
        if values.isin(_TRUTH).any():
            rows = rows.assign(**{column: values.replace(_TRUTH)})
        values = numbers(rows, column, path)
    if (huge := values.abs() > np.finfo(np.float32).max).any():
        refuse(rows, huge, column, path, "is too large to learn from")
    return values.astype(np.float32)


def _plain(values: pa.Array, name: str, path: FilePath) -> pa.Array:
    numeric = pa.types.is_floating(values.type) or pa.types.is_integer(values.type) or values.type == pa.bool_()
    try:
        return values.cast(pa.float64() if numeric and name not in KEY_FIELDS else pa.large_string(), safe=False)
    except pa.ArrowNotImplementedError, pa.ArrowInvalid:
        raise InputError(f"column {name} holds {values.type}, which is neither numbers nor text", path) from None
