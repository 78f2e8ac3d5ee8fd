"""One row of the comparison: its test scores, its importances and what is known of its fit."""

import resource
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from annorisk.errors import CannotFit
from annorisk.formats.store import write_frame, write_table
from annorisk.formats.text import FilePath

if TYPE_CHECKING:
    from annorisk.evaluation.crossvalidation import Validated
    from annorisk.evaluation.fitted import FittedModel

_NO_IMPORTANCE = pd.DataFrame({"feature": [], "measure": [], "value": []}).astype({"feature": "str", "measure": "str"})
_UNKNOWN = dict.fromkeys(("problem", "train_auc", "seconds", "peak_mib", "columns", "varying", "non_zero"))


@dataclass
class FitResult:
    scores: pd.DataFrame
    """A `score` for each test row. `attrs` describes the fit; its `problem` says why there are no rows."""
    importance: pd.DataFrame
    model: FittedModel | None = None

    def write(self, variants: pd.DataFrame, scores: FilePath, importance: FilePath, predictions: FilePath) -> None:
        write_frame(self.scores, scores)
        write_frame(self.importance, importance)
        rows = variants.loc[self.scores.index].assign(score=self.scores["score"])
        write_table(rows[["chrom", "pos", "id", "label", "score", "ref", "alt", "fold"]], predictions)


def result_of(validate: Callable[[], Validated], names: dict[str, str], notes: list[str]) -> FitResult:
    """Run a cross-validation. A model that cannot be fitted has that as its result."""
    started = time.perf_counter()
    try:
        validated = validate()
    except CannotFit as problem:
        return _result(pd.Series([], pd.Index([], "int64"), float), names, notes, problem=str(problem))
    importance = _importance(validated)
    main = importance[importance["measure"] == importance["measure"].iloc[0]] if len(importance) else None
    if empty := sum(fit.estimator is None for fit in validated.tested):
        notes = [
            *notes,
            f"The elastic net left {names['model']} no column of {names['annotations']} in {empty} of "
            f"{len(validated.tested)} fits, so there it scores every variant alike.",
        ]
    result = _result(
        validated.scores,
        names,
        notes,
        train_auc=validated.train_auc,
        seconds=time.perf_counter() - started,
        peak_mib=resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
        columns=len(validated.model.features),
        varying=len(np.unique(np.concatenate([fit.columns for fit in validated.tested]))),
        non_zero=None if main is None else int((main["value"] != 0).sum()),
        tuned=[fit.estimator.tuned() for fit in validated.tested if fit.estimator is not None],
    )
    return FitResult(result.scores, importance, validated.model)


def published_result(features: pd.DataFrame, variants: pd.DataFrame, names: dict[str, str]) -> FitResult:
    """A published score as it is, on the test rows that have one."""
    scores = features["score"].reindex(variants.index[variants["fold"] > 0]).dropna().astype(float)
    problem = None if len(scores) else "The score file holds none of the test rows."
    return _result(scores, names, features.attrs.get("notes", []), problem=problem)


def _result(scores: pd.Series, names: dict[str, str], notes: list[str], **facts: Any) -> FitResult:
    table = scores.to_frame("score")
    table.attrs = names | _UNKNOWN | {"tuned": [], "notes": notes} | facts
    return FitResult(table, _NO_IMPORTANCE)


def _importance(validated: Validated) -> pd.DataFrame:
    """The mean over the folds. A column that a fold left out counts as 0 there."""
    features = validated.model.features
    totals: dict[str, np.ndarray] = {}
    for fit in validated.tested:
        for measure, values in (fit.estimator.importances() if fit.estimator is not None else {}).items():
            totals.setdefault(measure, np.zeros(len(features)))[fit.columns] += values
    parts = [
        pd.DataFrame({"feature": features, "measure": measure, "value": total / len(validated.tested)})
        for measure, total in totals.items()
    ]
    return pd.concat(parts, ignore_index=True) if parts else _NO_IMPORTANCE
