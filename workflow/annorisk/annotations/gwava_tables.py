"""The `gwava` annotation set, from the tables that GWAVA's own annotator wrote."""

import pandas as pd

from annorisk.annotations.search import KEYS, Search, refuse_conflicts
from annorisk.config.gwava import GWAVA_COLUMNS
from annorisk.formats.feature_tables import feature_values, gwava_layout


def gwava_table_features(search: Search) -> pd.DataFrame:
    """The 174 columns of each variant whose position has a row. A missing value is 0, as in GWAVA."""
    blocks = []
    for file in search.files(lambda path: gwava_layout(path, GWAVA_COLUMNS, search.source.columns)):
        for rows in search.rows(file):
            values = {name: feature_values(rows, name, file.layout.path).fillna(0) for name in GWAVA_COLUMNS}
            blocks.append(pd.DataFrame({**rows[[*KEYS, "line"]], **values, "file": file.layout.path}))
    rows = pd.concat(blocks, ignore_index=True)
    refuse_conflicts(rows)
    features = search.join(rows)[GWAVA_COLUMNS]
    features.attrs["notes"] = search.notes
    return features
