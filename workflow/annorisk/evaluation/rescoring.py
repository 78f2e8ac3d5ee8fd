"""Many saved models' scores of one set of variants, as one long table."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

import pandas as pd

from annorisk.errors import CannotFit
from annorisk.evaluation.saved_models import load_model
from annorisk.formats.text import FilePath

_COLUMNS = {"row": "int64", "annotations": "str", "model": "str", "protocol": "str", "score": "float64"}


def scores_by_model(
    variants: pd.DataFrame,
    features: Mapping[str, pd.DataFrame],
    models: Iterable[FilePath],
    published: Iterable[tuple[str, str]],
) -> pd.DataFrame:
    """`published` pairs the name of a score that is taken as it is with a protocol to test it under."""
    scores = {}
    for path in models:
        with suppress(CannotFit):  # the table of AUCs gives the reason
            model = load_model(path)
            name = (model.about["annotations"], model.about["model"], model.about["protocol"])
            scores[name] = model.score(features[name[0]], variants, common_scale=True)
    for annotations, protocol in published:
        scores[annotations, "baseline", protocol] = features[annotations]["score"].dropna()
    rows = [(row, *name, score) for name, column in scores.items() for row, score in column.items()]
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)
