"""The default model for ranking: in each fold, the annotation set and algorithm that do best on inner folds."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from annorisk.annotations.union import union_features
from annorisk.config.algorithms import ALGORITHMS
from annorisk.config.scoring import ModelName
from annorisk.errors import CannotFit, InputError
from annorisk.evaluation.auc import auc
from annorisk.evaluation.baselines import with_ranking_features
from annorisk.evaluation.crossvalidation import ALL_ROWS, CrossValidation, Recipe
from annorisk.evaluation.fitted import FittedModel
from annorisk.progress import with_progress


def inner_aucs(features: pd.DataFrame, variants: pd.DataFrame, model: str, seed: int, threads: int) -> pd.DataFrame:
    """For each outer `fold`, a candidate's `inner_auc` from fits and tests that never touch that fold.

    A fit that leaves out two neighbouring folds serves both: it is tested on the one for the sake of the other.
    """
    tests: dict[int, list[float]] = {}
    try:
        loop = CrossValidation(with_ranking_features(features, variants), variants, "ranking", seed, threads)
        folds = loop.test_folds
        pairs = zip(folds, folds[1:] + folds[:1], strict=True)
        for pair in with_progress(pairs, "Trying", "inner folds", len(folds)):
            fit = loop.fit(Recipe(ALGORITHMS[model]), ~np.isin(loop.folds, pair))
            for outer, inner in (pair, pair[::-1]):
                rows = loop.folds == inner
                measured = auc(loop.labels[rows], fit.score(loop.matrix[rows]))
                tests.setdefault(outer, []).append(measured)
                tests.setdefault(ALL_ROWS, []).append(measured)
    except CannotFit:
        tests = {}
    return pd.DataFrame({"fold": list(tests), "inner_auc": [np.mean(each) for each in tests.values()]})


def choose_and_fit(
    trials: Mapping[tuple[str, str], pd.DataFrame],
    sets: Mapping[str, pd.DataFrame],
    variants: pd.DataFrame,
    classifier: str,
    seed: int,
    threads: int,
) -> tuple[FittedModel, pd.DataFrame]:
    """One model over the columns of all sets that won a fold, of which each fit uses its own; and the choices."""
    choices = _choices(trials, sorted(variants["fold"].unique()))
    winners = choices[choices["chosen"]].set_index("fold")
    parts = sorted(set(winners["annotations"]))
    features = with_ranking_features(union_features({name: sets[name] for name in parts}), variants)
    owners = [name for name in parts for _ in sets[name]]

    def recipe(fold: int) -> Recipe:
        name, model = winners.loc[fold, ["annotations", "model"]]
        others = [at for at, owner in enumerate(owners) if owner != name]
        return Recipe(ALGORITHMS[model], np.setdiff1d(np.arange(features.shape[1]), others))

    try:
        validated = CrossValidation(features, variants, "ranking", seed, threads).run(recipe)
    except CannotFit as problem:
        raise InputError(f"classifier {classifier} gives no model to score with. {problem}") from None
    model = validated.model
    model.about = ModelName(classifier)._asdict() | {"parts": parts}
    model.about["auc"] = auc(variants["label"][validated.scores.index], validated.scores)
    return model, choices.assign(fold=choices["fold"].astype("str").replace(str(ALL_ROWS), "all"))


def _choices(trials: Mapping[tuple[str, str], pd.DataFrame], folds: list[int]) -> pd.DataFrame:
    """Every candidate in every fold. Where none could be tried, the first that the config lists is `chosen`."""
    every_fold = pd.DataFrame({"fold": [*folds, ALL_ROWS]})
    parts = [
        every_fold.assign(annotations=name, model=model).merge(trial.astype({"fold": int}), how="left")
        for (name, model), trial in trials.items()
    ]
    choices = pd.concat(parts, ignore_index=True)
    best = choices["inner_auc"].fillna(0).groupby(choices["fold"]).idxmax()
    return choices.assign(chosen=choices.index.isin(best))
