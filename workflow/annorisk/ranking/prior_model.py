"""The model behind priors: a classifier's labels, the variant's own annotations, and a calibration."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

import numpy as np
import pandas as pd

from annorisk.annotations.declaration import Declaration
from annorisk.annotations.union import union_features
from annorisk.config.algorithms import ALGORITHMS
from annorisk.errors import CannotFit, InputError
from annorisk.evaluation.auc import auc
from annorisk.evaluation.baselines import FREQUENCY_AND_LD
from annorisk.evaluation.crossvalidation import CrossValidation, plan_of
from annorisk.evaluation.fitted import FittedModel
from annorisk.ranking.annotating import Annotations
from annorisk.ranking.choosing import choose_and_fit, inner_aucs
from annorisk.ranking.priors import Calibration, on_log_odds_scale


def at_own_position(declaration: Declaration) -> Declaration:
    """Without proxies and context, which a variant shares with the very neighbours it must be told from."""
    sets = {name: each | {"proxies": False, "context": False} for name, each in declaration["sets"].items()}
    return {key: value for key, value in declaration.items() if key != "panel"} | {"sets": sets}


def fit_prior_model(
    variants: pd.DataFrame,
    declaration: Declaration,
    classifier: str,
    candidates: Sequence[tuple[str, str]],
    seed: int = 1,
    threads: int = 1,
) -> FittedModel:
    """`variants` are those of the `ranking` protocol. Of several annotation sets and algorithms, inner folds choose."""
    declaration = at_own_position(declaration)
    variants = variants.drop(columns=list(FREQUENCY_AND_LD), errors="ignore")
    names = dict.fromkeys(name for name, _ in candidates)
    sets = {name: Annotations(declaration | {"parts": [name]}, [name]).features(variants) for name in names}
    model = calibrated_model(sets, variants, classifier, candidates, seed, threads)
    source, kind = variants.attrs["title"], variants.attrs["kind"]
    # With `controls_within_bp`, the Catalog's hits are of another kind.
    from_catalog = kind == "catalogue" or "GWAS Catalog" in source.partition(" against ")[0]
    model.about |= declaration | {"source": source, "kind": kind, "from_catalog": from_catalog}
    return model


def calibrated_model(
    sets: Mapping[str, pd.DataFrame],
    variants: pd.DataFrame,
    classifier: str,
    candidates: Sequence[tuple[str, str]],
    seed: int = 1,
    threads: int = 1,
) -> FittedModel:
    if len(candidates) > 1:
        trials = {(name, each): inner_aucs(sets[name], variants, each, seed, threads) for name, each in candidates}
        model, choices = choose_and_fit(trials, sets, variants, classifier, seed, threads)
        algorithms = sorted(set(choices.loc[choices["chosen"], "model"]))
    else:
        ((name, algorithm),) = candidates
        model, algorithms = _named_fit(sets[name], variants, classifier, algorithm, seed, threads), [algorithm]
        model.about = {"classifier": classifier, "annotations": name, "model": algorithm, "parts": [name]}
    used = {name: sets[name] for name in model.about["parts"]}
    joined = union_features(used) if len(used) > 1 else next(iter(used.values()))
    scores = model.score(joined, variants, common_scale=True)
    labels = variants.loc[scores.index, "label"].to_numpy(np.int64)
    calibration = Calibration.of(on_log_odds_scale(scores.to_numpy(), model.overall.gives_probability), labels)
    model.about |= {"protocol": "ranking", "algorithms": algorithms, "calibration": asdict(calibration)}
    model.about |= {"auc": auc(labels, scores), "hits": int(labels.sum()), "controls": int((1 - labels).sum())}
    return model


def _named_fit(
    features: pd.DataFrame, variants: pd.DataFrame, classifier: str, name: str, seed: int, threads: int
) -> FittedModel:
    algorithm = ALGORITHMS[name]
    try:
        loop = CrossValidation(features, variants, "ranking", seed, threads)
        chooser = loop.run(plan_of(ALGORITHMS[algorithm.columns_from])).model if algorithm.columns_from else None
        return loop.run(plan_of(algorithm, chooser)).model
    except CannotFit as problem:
        raise InputError(f"classifier {classifier} gives no model for priors. {problem}") from None
