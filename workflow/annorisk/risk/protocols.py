"""The three ways of testing, and one loop that fits every model under any of them."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from annorisk.config.cohorts import Analysis
from annorisk.errors import CannotFit
from annorisk.progress import with_progress
from annorisk.risk.adjusted import fit_adjusted
from annorisk.risk.comparators import fit_forest, fit_logistic_ranking, fit_network1, fit_network2
from annorisk.risk.fits import Fit, fit_covariates, fit_covariates_and_ancestry
from annorisk.risk.gene_count import fit_published
from annorisk.risk.people import People
from annorisk.risk.published import RULES
from annorisk.risk.training import Training, split_people

MODELS: dict[str, Callable[[Training], Fit]] = {
    "covariates": fit_covariates,
    "covariates_ancestry": fit_covariates_and_ancestry,
    "adjusted": fit_adjusted,
    **{rule: partial(fit_published, rule) for rule in RULES},
    "forest": fit_forest,
    "logistic": fit_logistic_ranking,
    "network1": fit_network1,
    "network2": fit_network2,
}
ONE_REPLICATE_MODELS = ("eb", "forest")


@dataclass(frozen=True)
class Split:
    """Rows and replicates for each use. Splits of one `group` make one of the runs that a standard error is over."""

    group: int
    training_rows: np.ndarray
    test_rows: np.ndarray
    training_replicates: np.ndarray
    test_replicates: np.ndarray
    tuning_replicates: np.ndarray | None = None


@dataclass
class Trial:
    """The test people of one split, and what each model made of them. Arrays are replicates × people."""

    group: int
    status: np.ndarray
    family: np.ndarray
    scores: dict[tuple[str, str], np.ndarray] = field(default_factory=dict)  # by model and features
    log_odds: dict[str, np.ndarray] = field(default_factory=dict)  # of the models that are calibrated
    rankings: dict[str, pd.Series] = field(default_factory=dict)
    curves: dict[str, pd.DataFrame] = field(default_factory=dict)
    facts: dict[str, dict[str, Any]] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)


def splits_of(protocol: str, people: People, settings: Analysis, seed: int) -> Iterator[Split]:
    everyone, replicates = np.arange(len(people)), np.arange(people.replicates)
    random = np.random.default_rng(seed)
    if protocol == "new_people":
        for fold, (inside, outside) in enumerate(split_people(people, settings.folds, seed)):
            yield Split(fold, inside, outside, replicates, replicates)
    elif protocol == "one_replicate":
        for group, one in enumerate(random.permutation(replicates)[: settings.splits, None]):
            for inside, outside in split_people(people.in_replicates(one), settings.folds, seed):
                yield Split(group, inside, outside, one, one)
    else:
        quarter = people.replicates // 4
        if not quarter:
            raise CannotFit(f"It needs at least four replicates, and there are {people.replicates}.")
        for group in range(settings.splits):
            training, tuning, test = np.split(random.permutation(replicates), [quarter, 2 * quarter])
            yield Split(group, everyone, everyone, training, test, tuning)


def run_protocol(protocol: str, people: People, settings: Analysis, seed: int, threads: int = 1) -> list[Trial]:
    chosen = dict.fromkeys([settings.predict_with, *settings.models])
    models = [name for name in chosen if protocol != "one_replicate" or name in ONE_REPLICATE_MODELS]

    def run(split: Split) -> Trial:
        inside = people.only(split.training_rows)
        tuning = None if split.tuning_replicates is None else inside.in_replicates(split.tuning_replicates)
        # Each split has its own draws, or the same people would get the same chance calls every time.
        training = Training(
            inside.in_replicates(split.training_replicates), settings, (seed + split.group) % 2**32, tuning
        )
        test = people.only(split.test_rows).in_replicates(split.test_replicates)
        return run_trial(training, test, models, split.group)

    splits = list(splits_of(protocol, people, settings, seed))
    # Threads in the linear algebra would change its rounding, and with it the Markov chain.
    with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
        return list(with_progress(pool.map(run, splits), f"Testing under {protocol}", "splits", len(splits)))


def run_trial(training: Training, people: People, models: Sequence[str], group: int = 0) -> Trial:
    """Fit the models and both baselines, and score these people."""
    test = training.encode(people)
    trial = Trial(group, people.status, people.family)
    for name in ("covariates", "covariates_ancestry", *models):
        try:
            fit = MODELS[name](training)
        except CannotFit as problem:
            trial.problems[name] = str(problem)
            continue
        trial.scores |= {(name, features): score(test) for features, score in fit.scores.items()}
        trial.facts[name] = fit.facts
        if fit.predictor:
            trial.log_odds[name] = fit.predictor.risk(test)
        if fit.ranking is not None:
            trial.rankings[name] = fit.ranking
        if fit.curve is not None:
            trial.curves[name] = fit.curve
    trial.log_odds["covariates_ancestry"] = trial.scores["covariates_ancestry", "covariates"]
    return trial
