"""Each fit's accuracy with its interval, and paired differences between fits."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from annorisk.evaluation.auc import auc, resampled_aucs
from annorisk.evaluation.bootstrap import SAMPLES, percentile_interval, two_sided_p
from annorisk.evaluation.curves import average_precision
from annorisk.evaluation.rows import FEWEST_UNITS, Fit, ScoredRows

Record = dict[str, Any]
FEWEST_OF_A_CONSEQUENCE = 10


@dataclass(frozen=True)
class Estimate:
    """A value, and the same in each bootstrap sample: none where there is too little to resample."""

    value: float
    samples: np.ndarray

    def __sub__(self, other: Estimate) -> Estimate:
        return Estimate(self.value - other.value, self.samples - other.samples)

    def named(self, name: str) -> Record:
        low, high = percentile_interval(self.samples)
        return {name: self.value, f"{name}_low": low, f"{name}_high": high}


def auc_estimates(rows: ScoredRows) -> dict[Fit, Estimate]:
    columns, bootstrap = list(rows.scores.values()), rows.bootstrap()
    resampled = resampled_aucs(bootstrap, rows.is_hit, columns) if bootstrap else np.empty((len(columns), 0))
    return {
        fit: Estimate(auc(rows.is_hit, scores), samples)
        for (fit, scores), samples in zip(rows.scores.items(), resampled, strict=True)
    }


def auprc_by_chromosome_estimates(rows: ScoredRows) -> dict[Fit, Estimate]:
    """TraitGym's metric: each chromosome's average precision, weighted by its variants.

    As in that benchmark, the bootstrap draws chromosomes. One that lacks hits or controls is left out.
    """
    is_hit = rows.is_hit
    places = rows.variants.groupby("chrom", observed=True).indices.values()
    chromosomes = [place for place in places if 0 < is_hit[place].sum() < len(place)]
    if not chromosomes:
        return dict.fromkeys(rows.scores, Estimate(np.nan, np.empty(0)))
    sizes = np.array([len(place) for place in chromosomes])
    samples = SAMPLES if len(sizes) >= FEWEST_UNITS else 0
    drawn = np.random.default_rng(rows.seed).integers(len(sizes), size=(samples, len(sizes)))
    estimates = {}
    for fit, scores in rows.scores.items():
        weighted = sizes * [average_precision(is_hit[place], scores[place]) for place in chromosomes]
        resampled = weighted[drawn].sum(axis=1) / sizes[drawn].sum(axis=1)
        estimates[fit] = Estimate(weighted.sum() / sizes.sum(), resampled)
    return estimates


METRICS: dict[str, Callable[[ScoredRows], dict[Fit, Estimate]]] = {
    "auc": auc_estimates,
    "auprc_by_chromosome": auprc_by_chromosome_estimates,
}


def accuracy_and_differences(rows: ScoredRows) -> tuple[dict[Fit, Record], list[Record]]:
    """Measure each fit on the rows that it scored, and each pair on the rows that both scored."""
    accuracy: dict[Fit, Record] = {}
    differences: dict[tuple[Fit, ...], list[Record]] = {pair: [] for pair in combinations(rows.scores, 2)}
    for part, sets in rows.by_coverage([*combinations(rows.scores, 1), *differences]):
        alone = [fits[0] for fits in sets if len(fits) == 1]
        accuracy |= {fit: part.counts | {"units": part.units} for fit in alone}
        if not part.has_both_classes:
            continue
        for fit in alone:
            accuracy[fit]["auprc"] = average_precision(part.is_hit, part.scores[fit])
        for metric, estimate in METRICS.items():
            estimates = estimate(part)
            for fit in alone:
                accuracy[fit] |= estimates[fit].named(metric)
            for first, second in (fits for fits in sets if len(fits) == 2):
                difference = estimates[first] - estimates[second]
                differences[first, second].append(
                    pair_names(first, second)
                    | {"metric": metric, **part.counts, **difference.named("difference")}
                    | {"p": two_sided_p(difference.samples)}
                )
    return accuracy, [record for records in differences.values() for record in records]


def auc_within_consequences(rows: ScoredRows) -> list[Record]:
    if "consequence" not in rows.variants:
        return []
    records = []
    for consequence in sorted(rows.variants["consequence"].dropna().unique()):
        within = rows.where(rows.variants["consequence"].isin([consequence]).to_numpy())
        for part, _ in within.by_coverage([(fit,) for fit in rows.scores]):
            if min(part.counts.values()) >= FEWEST_OF_A_CONSEQUENCE:
                records += [
                    fit_names(fit) | {"consequence": consequence} | part.counts | estimate.named("auc")
                    for fit, estimate in auc_estimates(part).items()
                ]
    return records


def fit_names(fit: Fit) -> Record:
    return {"annotations": fit[0], "model": fit[1]}


def pair_names(first: Fit, second: Fit) -> Record:
    return fit_names(first) | {"other_annotations": second[0], "other_model": second[1]}
