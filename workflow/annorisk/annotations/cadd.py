"""The `cadd` annotation set: choose each variant's row of CADD's output, and expand it."""

from collections.abc import Iterator, Mapping

import pandas as pd

from annorisk.annotations.cadd_expansion import FILLS, LEVELS, NOT_ON_GRCH38, expand
from annorisk.annotations.search import KEYS, Search
from annorisk.formats.cadd import cadd_layout, stated_release
from annorisk.formats.cadd_rows import row_preference
from annorisk.formats.feature_tables import feature_values
from annorisk.formats.table import Layout
from annorisk.formats.text import FilePath
from annorisk.formats.values import integers

BLOCK_ROWS = 25_000
ROW_CHOICE_COLUMNS = ["Consequence", "ConsScore", "FeatureID"]

_NUMERIC = [name for name in FILLS if name != "isTv"]
_DISTANCES = ["minDistTSS", "minDistTSE"]  # whole, so that 85.229 has a thousands separator
_TEXT = [name for name in LEVELS if name not in ("Ref", "Alt")]
_REQUIRED = [name for name in (*_NUMERIC, *_TEXT, "ConsScore", "FeatureID") if name not in NOT_ON_GRCH38]


def cadd_features(search: Search) -> pd.DataFrame:
    """The 949 features, or 903 from a GRCh38 release, of each variant that the source holds."""
    return pd.concat(cadd_feature_blocks(search))


def cadd_feature_blocks(search: Search) -> Iterator[pd.DataFrame]:
    """The same in blocks of rows: all of them at once take 3.8 kB a variant."""
    rows = _rows_of_variants(search).rename(columns={"ref": "Ref", "alt": "Alt"})
    for start in range(0, max(len(rows), 1), BLOCK_ROWS):
        features = expand(rows.iloc[start : start + BLOCK_ROWS])
        features.attrs["notes"] = search.notes
        yield features


def best_first(rows: pd.DataFrame) -> pd.Index:
    """The rows' labels in the order in which a variant's rows are preferred."""
    preference = row_preference(rows["Consequence"], rows["ConsScore"])
    ranks = rows[["FeatureID", "Consequence"]].assign(preference=preference)
    return ranks.sort_values(["preference", "FeatureID", "Consequence"]).index


def annotation_layout(path: FilePath, renamed: Mapping[str, str]) -> Layout:
    keys = {field: name for field, name in renamed.items() if field != "score"}
    return cadd_layout(path, _REQUIRED, NOT_ON_GRCH38, keys)


def _rows_of_variants(search: Search) -> pd.DataFrame:
    files = search.files(lambda path: annotation_layout(path, search.source.columns))
    layout = files[0].layout
    if release := stated_release(layout):
        search.notes.append(f"The annotations are those of CADD {release}.")
    if absent := [name for name in NOT_ON_GRCH38 if name not in layout.columns]:
        search.notes.append(
            f"CADD's GRCh38 releases lack {len(absent)} of the columns, and nothing stands in for them, "
            f"which leaves 903 of the 949 features. Absent are {', '.join(absent)}."
        )
    blocks = (_candidates(search, rows, file.layout.path) for file in files for rows in search.rows(file))
    rows = pd.concat(blocks, ignore_index=True)
    chosen = search.join(rows[KEYS].assign(row=rows.index).loc[best_first(rows)])["row"]
    return rows.drop(columns=["chrom", "pos", "FeatureID"]).take(chosen).set_axis(chosen.index)


def _candidates(search: Search, rows: pd.DataFrame, path: FilePath) -> pd.DataFrame:
    """The few rows of a block that may be chosen in the end, with their numbers parsed."""
    rows = rows.assign(ConsScore=feature_values(rows, "ConsScore", path))
    usable = rows.loc[rows["Length"].notna(), [*KEYS, *ROW_CHOICE_COLUMNS]]
    rows = rows.loc[search.needed(usable.loc[best_first(usable)])]
    rows = rows.assign(**{name: integers(rows, name, path).astype(float) for name in _DISTANCES})
    numbers = {name: feature_values(rows, name, path) for name in _NUMERIC if name in rows}
    return pd.DataFrame({name: numbers.get(name, rows[name]) for name in rows if name != "line"})
