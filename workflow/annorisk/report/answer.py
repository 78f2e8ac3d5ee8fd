"""A classifier's result in plain words: the best model, its lead, and how sure that is."""

from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from annorisk.report.wording import METRICS, Row, leading_first, listing, number

FEW_UNITS = 30
SETTINGS = {
    "held_out": "on held-out chromosomes",
    "ranking": "on held-out chromosomes, against unmatched controls",
    "paper": "under the published random split",
}


class Gap(NamedTuple):
    difference: float
    difference_low: float
    difference_high: float


@dataclass(frozen=True)
class Standings:
    """The labelled tables of accuracy and of paired differences, read for one protocol and metric."""

    accuracy: pd.DataFrame
    differences: pd.DataFrame
    protocol: str
    metric: str

    def ranked(self, role: str) -> list[Row]:
        rows = self.accuracy[(self.accuracy["protocol"] == self.protocol) & (self.accuracy["role"] == role)]
        rows = rows.dropna(subset=self.metric).sort_values(self.metric, ascending=False, kind="stable")
        return list(rows.itertuples())

    def value(self, row: Row) -> str:
        return number(getattr(row, self.metric))

    def gap(self, first: Row, second: Row) -> Gap:
        """The first less the second."""
        pairs = self.differences
        pairs = pairs[(pairs["protocol"] == self.protocol) & (pairs["metric"] == self.metric)]
        for row in pairs[(pairs["label"] == first.label) & (pairs["other"] == second.label)].itertuples():
            return Gap(row.difference, row.difference_low, row.difference_high)
        for row in pairs[(pairs["label"] == second.label) & (pairs["other"] == first.label)].itertuples():
            return Gap(-row.difference, -row.difference_high, -row.difference_low)
        return Gap(*[float("nan")] * 3)


def answer(accuracy: pd.DataFrame, differences: pd.DataFrame, metric: str) -> list[str]:
    protocols = leading_first(accuracy["protocol"])
    leading, *others = (Standings(accuracy, differences, protocol, metric) for protocol in protocols)
    contenders = leading.ranked("trained") or leading.ranked("published")
    if (accuracy["role"] == "baseline").all():
        return ["Only baselines were fitted: the config gives this classifier no annotation set."]
    if not contenders:
        return [f"No model could be measured {SETTINGS[leading.protocol]}. The section below says why."]
    best = contenders[0]
    sentences = [_headline(leading, best, alone=len(contenders) == 1)]
    if best.units < FEW_UNITS:
        sentences.append(f"That rests on only {best.units} {best.resampled} of the rarer class.")
    baselines = leading.ranked("baseline")
    rivals = [
        ("the strongest baseline" if len(baselines) > 1 else "the baseline", baselines),
        ("the runner-up", contenders[1:]),
        ("the published score", leading.ranked("published") if best.role == "trained" else []),
    ]
    sentences += [_against(leading, best, rows[0], kind) for kind, rows in rivals if rows]
    if not baselines:
        sentences.append("No baseline could be fitted, so nothing shows how much of this is confounding.")
    if len(contenders) > 1:
        sentences.append(f"Picking the best of {len(contenders)} on the same variants flatters its result.")
    if leading.protocol == "paper":
        sentences.append("That split lets one locus lie on both sides, which inflates results: run held_out too.")
    for standings in others:
        if standings.protocol == "paper":
            sentences += _under_paper(standings, best)
    return sentences


def _headline(standings: Standings, best: Row, alone: bool) -> str:
    low, high = (getattr(best, f"{standings.metric}_{end}") for end in ("low", "high"))
    interval = "too little data for an interval"
    if pd.notna(low):
        interval = f"95% interval {number(low)} to {number(high)}"
    verb = "is the best trained model, with" if best.role == "trained" else "does best, with"
    sentence = (
        f"{best.label} {'reaches' if alone else verb} an {METRICS[standings.metric]} of "
        f"{standings.value(best)} ({interval}) {SETTINGS[standings.protocol]}"
    )
    return sentence + (", which is not clearly better than chance." if best.auc_low <= 0.5 else ".")


def _against(standings: Standings, best: Row, rival: Row, kind: str) -> str:
    difference, low, high = standings.gap(best, rival)
    name = rival.annotations if rival.role == "published" else rival.label
    partial = (rival.hits, rival.controls) != (best.hits, best.controls)
    named = f"{kind} ({name}, {standings.value(rival)})"
    where = " on the variants that both cover" if partial else ""
    if pd.isna(low):
        return f"There is too little data to compare it with {named}."
    if low > 0:
        return f"It beats {named} by {number(difference)}{where}, paired interval {_range(low, high)}."
    if high < 0:
        return f"It falls short of {named} by {number(-difference)}{where}, paired interval {_range(-high, -low)}."
    return (
        f"It cannot be told apart from {named}: the difference{where} is {number(difference)}, "
        f"paired interval {_range(low, high)}."
    )


def _under_paper(paper: Standings, best: Row) -> list[str]:
    same = [row for row in paper.ranked(best.role) if row.label == best.label]
    if not same:
        return []
    sentence = f"Under the flawed published protocol (paper) it scores {paper.value(same[0])}"
    if baselines := [f"{paper.value(row)} for {row.label.lower()}" for row in paper.ranked("baseline")]:
        sentence += f", against {listing(baselines)}"
    return [sentence + "."]


def _range(low: float, high: float) -> str:
    return f"{number(low)} to {number(high)}"
