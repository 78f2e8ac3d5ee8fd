"""A protocol's results as tables. None of them describes a single person."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from annorisk.config.cohorts import Analysis
from annorisk.errors import CannotFit, InputError
from annorisk.risk.accuracy import accuracy_table, calibration_table, roc_table
from annorisk.risk.people import People
from annorisk.risk.protocols import Trial, run_protocol

TOP = 10
FREQUENCY_EDGES = [0.01, 0.05]
FREQUENCY_BINS = ["rare", "low", "common"]


def evaluate(protocol: str, people: People, settings: Analysis, seed: int, threads: int = 1) -> dict[str, pd.DataFrame]:
    """The tables `auc`, `roc`, `top`, `shrinkage`, `facts` and `problems`, and under `new_people` `calibration`.

    A published protocol that the data do not allow gives `problems` alone.
    """
    try:
        trials = run_protocol(protocol, people, settings, seed, threads)
        tables = {"auc": accuracy_table(trials), "roc": roc_table(trials)}
    except CannotFit as problem:
        if protocol == "new_people":
            raise InputError(f"the cohort cannot be tested on new people. {problem}") from None
        return {"problems": pd.DataFrame({"model": [protocol], "problem": [str(problem)]})}
    problems = {model: problem for trial in trials for model, problem in trial.problems.items()}
    if protocol == "new_people" and settings.predict_with in problems:
        raise InputError(f"{settings.predict_with} cannot be fitted. {problems[settings.predict_with]}")
    facts = [{"model": model, **facts} for trial in trials for model, facts in trial.facts.items()]
    tables |= {
        "top": top_features(trials, people),
        "facts": pd.DataFrame(facts).drop(columns="genes_used", errors="ignore"),
        "problems": pd.DataFrame(problems.items(), columns=["model", "problem"]),
    }
    if curves := trials[0].curves:
        tables["shrinkage"] = pd.concat([curve.assign(model=model) for model, curve in curves.items()])
    if protocol == "new_people":
        tables["calibration"] = calibration_table(trials)
    return tables


def top_features(trials: Sequence[Trial], people: People) -> pd.DataFrame:
    """Each model's ten features of highest mean importance, with the variants of those that are genes."""
    rows = []
    for model in trials[0].rankings:
        each = pd.concat([trial.rankings[model] for trial in trials if model in trial.rankings], axis=1)
        importance = each.fillna(0).mean(axis=1)
        best = importance[importance > 0].sort_values(ascending=False, kind="stable").head(TOP)
        rows += [(model, rank, *feature, value) for rank, (feature, value) in enumerate(best.items(), 1)]
    top = pd.DataFrame(rows, columns=["model", "rank", "kind", "feature", "importance"])
    return top.astype({"kind": "str", "feature": "str"}).merge(
        variant_counts(people), how="left", on=["kind", "feature"]
    )


def variant_counts(people: People) -> pd.DataFrame:
    """Each gene's variants by frequency in the whole cohort, in all and by consequence, and `maf` if it has one."""
    variants, frequency = people.variants, people.calls.frequency()
    maf = np.minimum(frequency, 1 - frequency)
    band, genes = np.digitize(maf, FREQUENCY_EDGES), len(variants.genes)
    classes = {"": True, "synonymous_": variants.is_synonymous, "nonsynonymous_": variants.changes_protein}
    counts = {
        prefix + name: pd.array(np.bincount(variants.gene[(maf > 0) & (band == at) & included], minlength=genes))
        for prefix, included in classes.items()
        for at, name in enumerate(FREQUENCY_BINS)
    }
    single = np.bincount(variants.gene, maf > 0) == 1
    only_maf = np.where(single, np.bincount(variants.gene, maf), np.nan)
    return pd.DataFrame({"kind": "gene", "feature": variants.genes, **counts, "maf": only_maf})
