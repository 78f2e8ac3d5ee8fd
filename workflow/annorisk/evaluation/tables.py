"""Records to tables, and tables to one table."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd


def as_table(records: Iterable[Mapping[str, Any]], columns: str) -> pd.DataFrame:
    """A table with just these columns, in which a count stays whole even beside a missing one."""
    rows = list(records)
    table = {}
    for name in columns.split():
        values = [row.get(name) for row in rows]
        kind = pd.api.types.infer_dtype(values)
        table[name] = pd.Series(values, dtype={"integer": "Int64", "empty": float}.get(kind))
    return pd.DataFrame(table)


def gather(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """One table below another. A column that is empty in one of them leaves the others' type alone."""
    filled = [table.dropna(axis="columns", how="all") for table in tables]
    return pd.concat(filled, ignore_index=True).reindex(columns=tables[0].columns)
