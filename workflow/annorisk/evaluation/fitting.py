"""One algorithm on one annotation set under one protocol, from its rows to its saved model."""

from collections.abc import Iterable

import pandas as pd

from annorisk.config.algorithms import ALGORITHMS
from annorisk.evaluation.baselines import with_ranking_features
from annorisk.evaluation.borrowing import Borrowing, trait_only
from annorisk.evaluation.crossvalidation import CrossValidation, Validated, plan_of
from annorisk.evaluation.fit_results import FitResult, result_of
from annorisk.evaluation.saved_models import declared, load_model, save_failure, save_model
from annorisk.formats.text import FilePath

Rows = tuple[pd.DataFrame, pd.DataFrame]  # features, and variants


def fit_model(
    names: dict[str, str], rows: Rows, seed: int, threads: int, *, chooser: FilePath | None, lender: Rows | None
) -> FitResult:
    """`chooser` is the saved model that picks this one's columns, and `lender` the rows that a trait borrows."""
    protocol = names["protocol"]

    def inputs(features: pd.DataFrame, variants: pd.DataFrame) -> Rows:
        return with_ranking_features(features, variants) if protocol == "ranking" else features, variants

    def validate() -> Validated:
        # A chooser that could not be fitted raises here, and its reason becomes this model's.
        plan = plan_of(ALGORITHMS[names["model"]], trait_only(load_model(chooser)) if chooser else None)
        if lender:
            return Borrowing(*inputs(*rows), protocol, seed, threads, lender=inputs(*lender)).run(plan)
        return CrossValidation(*inputs(*rows), protocol, seed, threads).run(plan)

    return result_of(validate, names, rows[0].attrs.get("notes", []))


def save_fitted(
    result: FitResult, names: dict[str, str], variants: pd.DataFrame, declarations: Iterable[FilePath], path: FilePath
) -> None:
    if result.model:
        result.model.about = names | {"parts": [names["annotations"]]}
        result.model.about |= declared(result.model, variants, declarations)
        save_model(result.model, path)
    else:
        save_failure(names, result.scores.attrs["problem"], path)
