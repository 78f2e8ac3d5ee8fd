"""Any table of per-variant features as an annotation set."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from annorisk.annotations.cadd import ROW_CHOICE_COLUMNS, best_first
from annorisk.annotations.leaks import reason_to_leave_out
from annorisk.annotations.search import KEYS, Search, refuse_conflicts
from annorisk.errors import InputError
from annorisk.formats.feature_tables import feature_values, table_layout, table_rows
from annorisk.formats.table import Layout
from annorisk.formats.variant_files import KEY_FIELDS

MAX_LEVELS = 100
# Wider than what can be parsed, so that a column of "5%" is refused and not taken for categories.
_MEANT_AS_NUMBER = "(?i)true|false|[-+−]?(?:inf|[0-9., '\xa0]*[0-9](?:e[-+]?[0-9]+)?%?)"
_DASH = "-"  # VEP's missing number, but a level of a column without numbers, such as a strand


@dataclass
class _Column:
    """What a column holds in the whole table, so that any list of variants gets the same features."""

    numbers: int = 0
    words: int = 0
    levels: set[str] = field(default_factory=set)

    @property
    def is_text(self) -> bool:
        return self.words > self.numbers or (not self.numbers and _DASH in self.levels)


def table_features(search: Search) -> pd.DataFrame:
    """Numeric columns as they are, and a 0/1 column for each level of a text column.

    Files with positions are pooled. Parquet files without any follow the rows of the file listed first,
    which then gives only the positions.
    """
    if search.source.remote:
        raise InputError("a feature table is read whole, and cannot be `remote`", search.source.file[0])
    layouts = [table_layout(path, search.source.columns) for path in search.paths()]
    columns: dict[str, _Column] = defaultdict(_Column)
    if all("chrom" in layout.columns for layout in layouts):
        search.check(layouts)
        parts = [_keyed_rows(search, layout, columns) for layout in layouts]
    else:
        parts = [_rows_by_order(search, layouts, columns)]

    kept = _usable(columns, search.notes)
    if not kept:
        raise InputError(f"no column is left as a feature. {' '.join(search.notes)}", layouts[0].path)
    rows = pd.concat([_encoded(rows, kept, path) for rows, path in parts], ignore_index=True)
    if set(ROW_CHOICE_COLUMNS) <= columns.keys():
        choice = pd.concat([part[ROW_CHOICE_COLUMNS] for part, _ in parts], ignore_index=True)
        rows = rows.loc[best_first(choice.astype({"ConsScore": float}))]
    else:
        refuse_conflicts(rows)
    features = search.join(rows).drop(columns=[*KEYS, "file", "line"])
    features.attrs["notes"] = search.notes
    return features


def _keyed_rows(search: Search, layout: Layout, columns: dict[str, _Column]) -> tuple[pd.DataFrame, str]:
    return pd.concat(search.at_sites(block, layout) for block in _surveyed(layout, columns)), str(layout.path)


def _rows_by_order(search: Search, layouts: list[Layout], columns: dict[str, _Column]) -> tuple[pd.DataFrame, str]:
    first, *others = layouts
    if ["chrom" in layout.columns for layout in layouts] != [True] + [False] * len(others):
        path = next(layout.path for layout in layouts if "chrom" not in layout.columns)
        raise InputError(
            "no columns for the chromosome and position. Name them under `columns`, or list before this file "
            "the one file of variants whose rows it follows",
            path,
        )
    search.check([first])
    keys = pd.concat((block.filter([*KEY_FIELDS, "line"]) for block in table_rows(first)), ignore_index=True)
    sides = [search.at_sites(keys, first)]
    for layout in others:
        if twice := sorted(columns.keys() & layout.columns.keys()):
            raise InputError(f"column {twice[0]} is in an earlier file too: join the two by `union`", layout.path)
        side = pd.concat(_surveyed(layout, columns), ignore_index=True)
        if len(side) != len(keys):
            raise InputError(f"it has {len(side):,} rows, but {first.path} has {len(keys):,}", layout.path)
        sides.append(side.drop(columns="line").loc[sides[0].index])
    return pd.concat(sides, axis=1), str(others[0].path)


def _surveyed(layout: Layout, columns: dict[str, _Column]) -> Iterator[pd.DataFrame]:
    """The table's blocks, each of which is counted into `columns` on its way."""
    for block in table_rows(layout):
        for name in block.columns.difference([*KEY_FIELDS, "line"], sort=False):
            column, values = columns[name], block[name]
            if values.dtype != "str":
                column.numbers += values.count()
                continue
            numbers = values.str.fullmatch(_MEANT_AS_NUMBER).sum()
            column.numbers += numbers
            column.words += values.count() - numbers - (values == _DASH).sum()
            if len(column.levels) <= MAX_LEVELS:
                column.levels.update(values.dropna().unique()[: MAX_LEVELS + 1])
        yield block


def _usable(columns: dict[str, _Column], notes: list[str]) -> dict[str, _Column]:
    left_out = defaultdict(list)
    kept = {}
    for name, column in columns.items():
        if reason := reason_to_leave_out(name, column.is_text):
            left_out[reason].append(name)
        elif column.is_text and len(column.levels) > MAX_LEVELS:
            left_out[f"hold more than {MAX_LEVELS} different words"].append(name)
        else:
            kept[name] = column
    notes += [f"Left out, as columns that {reason}: {', '.join(names)}." for reason, names in left_out.items()]
    return dict(sorted(kept.items()))


def _encoded(rows: pd.DataFrame, columns: dict[str, _Column], path: str) -> pd.DataFrame:
    rows = rows.reset_index(drop=True)
    features: dict[str, pd.Series] = {}
    for name, column in columns.items():
        if column.is_text:
            features |= {f"{name}={level}": (rows[name] == level).astype(np.float32) for level in sorted(column.levels)}
        else:
            values = pd.DataFrame({name: rows[name].mask(rows[name] == _DASH), "line": rows["line"]})
            features[f"{name}_" if name == "file" else name] = feature_values(values, name, path)
    return pd.DataFrame({**rows[[*KEYS, "line"]], **features, "file": path})
