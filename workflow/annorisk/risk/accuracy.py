"""AUC, error, ROC curves and calibration over the trials of a protocol.

Each is measured within one fold and replicate, then averaged: scores of different folds are on different scales.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.special import expit, ndtri

from annorisk.errors import CannotFit
from annorisk.risk.logistic import fit_logistic
from annorisk.risk.protocols import Trial

Key = tuple[str, str]

BASELINE = ("covariates_ancestry", "covariates")
Z95 = float(ndtri(0.975))
ROC_POINTS = np.linspace(0, 1, 101)
CALIBRATION_BINS = 10


def accuracy_table(trials: Sequence[Trial]) -> pd.DataFrame:
    """A row for each model and features, with `gain` in AUC over covariates and ancestry, and 95% intervals."""
    measured = {key: _measure(trials, key) for key in scored_keys(trials)}
    base_runs, base_influence = measured[BASELINE]
    rows = []
    for (model, features), (runs, influence) in measured.items():
        gains = runs["auc"] - base_runs["auc"]
        area, gain, reach = runs["auc"].mean(), gains.mean(), Z95 * np.linalg.norm(influence)
        # DeLong's variance takes the fits as given. Where the runs' fits disagree by more, that counts.
        gain_reach = Z95 * np.fmax(np.linalg.norm(influence - base_influence), gains.sem())
        row = {"model": model, "features": features, "auc": area}
        row |= {"auc_low": max(area - reach, 0), "auc_high": min(area + reach, 1), "error": runs["error"].mean()}
        row |= {"auc_se": runs["auc"].sem(), "error_se": runs["error"].sem()}
        if features == "both":
            row |= {"gain": gain, "gain_low": gain - gain_reach, "gain_high": gain + gain_reach}
        used = [trial.facts[model].get("genes_used", {}).get(features, np.nan) for trial in trials]
        rows.append(row | {"genes_used": np.mean(used)})
    columns = "model features auc auc_low auc_high error gain gain_low gain_high auc_se error_se genes_used"
    return pd.DataFrame(rows).reindex(columns=columns.split())


def scored_keys(trials: Sequence[Trial]) -> list[Key]:
    """The models and features that could be fitted in every trial."""
    return [key for key in trials[0].scores if all(key in trial.scores for trial in trials)]


def placements(is_case: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """For each person, the share of the other class that the score orders them rightly against."""
    shares = np.empty(len(scores))
    for own in (is_case, ~is_case):
        others = np.sort(scores[~own])
        below = np.searchsorted(others, scores[own], "left") + np.searchsorted(others, scores[own], "right")
        shares[own] = below / (2 * len(others))
    return np.where(is_case, shares, 1 - shares)


def roc_table(trials: Sequence[Trial]) -> pd.DataFrame:
    """The mean sensitivity at each false positive rate."""
    curves = []
    for model, features in scored_keys(trials):
        heights = [_roc(*test) for trial in trials for test in _tests(trial, (model, features))]
        points = {"false_positive_rate": ROC_POINTS, "sensitivity": np.mean(heights, axis=0)}
        curves.append(pd.DataFrame({"model": model, "features": features, **points}))
    return pd.concat(curves, ignore_index=True)


def calibration_table(trials: Sequence[Trial]) -> pd.DataFrame:
    """Predicted against observed risk in tenths of the predictions, and the slope of one on the other's log odds."""
    status = np.hstack([trial.status for trial in trials])
    family = np.broadcast_to(np.concatenate([trial.family for trial in trials]), status.shape)
    tables = []
    for model in (name for name in trials[0].log_odds if all(name in trial.log_odds for trial in trials)):
        eta = np.hstack([np.broadcast_to(trial.log_odds[model], trial.status.shape) for trial in trials])
        rows = pd.DataFrame({"predicted": expit(eta).ravel(), "observed": status.ravel(), "family": family.ravel()})
        edges = np.quantile(eta, np.arange(1, CALIBRATION_BINS) / CALIBRATION_BINS)
        rows["tenth"] = np.searchsorted(edges, eta.ravel()) + 1
        tenths = rows.groupby("tenth")
        rows["excess"] = rows["observed"] - tenths["observed"].transform("mean")
        squares = (rows.groupby(["tenth", "family"])["excess"].sum() ** 2).groupby("tenth").sum()
        table = tenths[["predicted", "observed"]].mean().assign(se=np.sqrt(squares) / tenths.size())
        slope = fit_logistic(eta[..., None], status)[1]
        tables.append(table.reset_index().assign(model=model, slope=slope))
    return pd.concat(tables, ignore_index=True)[["model", "tenth", "predicted", "observed", "se", "slope"]]


def _tests(trial: Trial, key: Key) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Who is a case, and the scores, in each replicate that has both classes."""
    for status, scores in zip(trial.status, np.broadcast_to(trial.scores[key], trial.status.shape), strict=True):
        if 0 < status.sum() < len(status):
            yield status == 1, scores


def _measure(trials: Sequence[Trial], key: Key) -> tuple[pd.DataFrame, np.ndarray]:
    """The AUC and error of each run, and each family's influence on their mean AUC.

    The influences are DeLong's, summed over a family's members and over the replicates that they recur in.
    Their squares add up to the variance, and those of two models subtract to give a paired interval.
    """
    influence, results = np.zeros(max(trial.family.max() for trial in trials) + 1), []
    for trial in trials:
        tests, areas, errors = list(_tests(trial, key)), [], []
        if not tests:
            raise CannotFit("A set of test people has no cases or no controls.")
        for is_case, scores in tests:
            shares = placements(is_case, scores)
            areas.append(shares[is_case].mean())
            errors.append(np.mean((scores > 0) != is_case))
            own = np.where(is_case, is_case.sum(), (~is_case).sum())
            each = (shares - areas[-1]) / np.sqrt(own * np.maximum(own - 1, 1))
            influence += np.bincount(trial.family, each, len(influence)) / (len(tests) * len(trials))
        results.append({"run": trial.group, "auc": np.mean(areas), "error": np.mean(errors)})
    return pd.DataFrame(results).groupby("run").mean(), influence


def _roc(is_case: np.ndarray, scores: np.ndarray) -> np.ndarray:
    rank = np.unique(-scores, return_inverse=True)[1]
    cases, controls = (np.r_[0, np.cumsum(np.bincount(rank, own))] for own in (is_case, ~is_case))
    return np.interp(ROC_POINTS, controls / controls[-1], cases / cases[-1])
