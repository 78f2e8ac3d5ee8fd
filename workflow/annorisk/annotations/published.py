"""A published score as it is, as a set with the one column `score`."""

import pandas as pd

from annorisk.annotations.search import KEYS, Search, refuse_conflicts
from annorisk.formats.feature_tables import feature_values
from annorisk.formats.score_files import score_layout


def published_score(search: Search) -> pd.DataFrame:
    """A variant whose score is missing has no row."""
    blocks = []
    for file in search.files(lambda path: score_layout(path, search.source.columns)):
        for rows in search.rows(file):
            score = feature_values(rows, "score", file.layout.path)
            rows = rows[[*KEYS, "line"]].assign(score=score, file=file.layout.path)
            blocks.append(rows.dropna(subset="score").drop_duplicates([*KEYS, "score"]))
    rows = pd.concat(blocks, ignore_index=True)
    refuse_conflicts(rows)
    scores = search.join(rows)[["score"]]
    scores.attrs["notes"] = search.notes
    return scores
