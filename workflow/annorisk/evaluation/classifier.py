"""All the tables of one classifier, from its variants and the test scores of its fits."""

from dataclasses import dataclass

import pandas as pd

from annorisk.evaluation.curves import curve_points, violin_outline
from annorisk.evaluation.metrics import Record, accuracy_and_differences, auc_within_consequences, fit_names
from annorisk.evaluation.quartiles import quartile_tests
from annorisk.evaluation.rows import FEWEST_UNITS, Fit, ScoredRows, align_scores
from annorisk.evaluation.scores import score_correlations, score_quantiles, traced
from annorisk.evaluation.tables import as_table
from annorisk.formats.result_columns import CLASSIFIER_TABLES

MANY_LOST = 0.1  # The share of a class whose loss belongs beside the headline result.


@dataclass(frozen=True)
class Outcome:
    """What a fit left behind. The `attrs` of its scores say which fit it was and how it went."""

    scores: pd.DataFrame
    importances: pd.DataFrame | None = None

    @property
    def fit(self) -> Fit:
        return self.scores.attrs["annotations"], self.scores.attrs["model"]


def evaluate_classifier(
    name: str, variants: dict[str, pd.DataFrame], outcomes: list[Outcome], *, seed: int = 0, threads: int = 1
) -> dict[str, pd.DataFrame]:
    """`variants` holds the labelled variants of each protocol."""
    records: dict[str, list[Record]] = {table: [] for table in CLASSIFIER_TABLES}
    for protocol, labelled in variants.items():
        own = [outcome for outcome in outcomes if outcome.scores.attrs["protocol"] == protocol]
        scores = {outcome.fit: outcome.scores["score"] for outcome in own}
        rows = align_scores(labelled, scores, by_locus=protocol != "paper", seed=seed, threads=threads)
        for table, found in _protocol_records(protocol, labelled, rows, own).items():
            records[table] += [{"classifier": name, "protocol": protocol} | record for record in found]
    return {table: as_table(records[table], columns) for table, columns in CLASSIFIER_TABLES.items()}


def _protocol_records(
    protocol: str, labelled: pd.DataFrame, rows: ScoredRows, outcomes: list[Outcome]
) -> dict[str, list[Record]]:
    accuracy, differences = accuracy_and_differences(rows)
    shared = {"source": labelled.attrs["title"], "resampled": "loci" if rows.by_locus else "variants"}
    return {
        "auc": [_accuracy_record(outcome, accuracy[outcome.fit], rows) | shared for outcome in outcomes],
        "differences": differences,
        "auc_by_consequence": auc_within_consequences(rows),
        "quantiles": score_quantiles(rows),
        "quartiles": quartile_tests(rows),
        "correlations": score_correlations(rows),
        "importances": [record for outcome in outcomes for record in _ranked_importances(outcome)],
        "tuning": [record for outcome in outcomes for record in _tuning(outcome)],
        "steps": [*labelled.attrs["steps"], {"step": "Tested, and scored by every model"} | rows.counts],
        "runtimes": [outcome.scores.attrs for outcome in outcomes if outcome.scores.attrs.get("seconds")],
        "curves": traced(rows, curve_points),
        "violins": traced(rows, violin_outline),
        "notes": _notes(labelled, rows, outcomes),
        "protocols": [labelled.attrs | {"matched_on": " ".join(_matched_on(labelled, protocol))}],
    }


def _matched_on(labelled: pd.DataFrame, protocol: str) -> list[str]:
    if "match_group" in labelled:
        return ["match_group"]
    return labelled.attrs["matched_on"] if protocol == "held_out" else []


def _accuracy_record(outcome: Outcome, measured: Record, rows: ScoredRows) -> Record:
    scored, tested = measured["hits"] + measured["controls"], len(rows.variants)
    note = None
    if problem := outcome.scores.attrs.get("problem"):
        note = f"{'No result' if outcome.fit[1] == 'baseline' else 'Not fitted'}. {problem}"
    elif "auc" not in measured:
        note = "Not measured. The rows that it shares with the trained models lack hits or controls."
    elif measured["units"] < FEWEST_UNITS:
        units = "loci" if rows.by_locus else "variants"
        note = f"No interval: the hits or the controls come from fewer than {FEWEST_UNITS} {units}."
    elif scored < tested:
        note = f"Covers {scored:,} of the {tested:,} rows on which the trained models are measured."
    return outcome.scores.attrs | measured | {"note": note}


def _ranked_importances(outcome: Outcome) -> list[Record]:
    if outcome.importances is None:
        return []
    records = []
    for _, values in outcome.importances.groupby("measure", sort=False):
        rank = values["value"].abs().rank(method="min", ascending=False, na_option="bottom").astype(int)
        ranked = values.assign(rank=rank, **fit_names(outcome.fit)).sort_values(["rank", "feature"])
        records += ranked.to_dict("records")
    return records


def _tuning(outcome: Outcome) -> list[Record]:
    return [
        fit_names(outcome.fit) | {"fold": fold, "setting": setting, "value": _as_text(value)}
        for fold, chosen in enumerate(outcome.scores.attrs.get("tuned") or [], start=1)
        for setting, value in chosen.items()
    ]


def _as_text(value: object) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def _notes(labelled: pd.DataFrame, rows: ScoredRows, outcomes: list[Outcome]) -> list[Record]:
    notes = [("the variants", note) for note in labelled.attrs.get("notes", [])]
    tested = labelled["label"][labelled["fold"] > 0]
    if len(rows.variants) < len(tested):
        hits, controls = tested.sum() - rows.counts["hits"], (tested == 0).sum() - rows.counts["controls"]
        lost = (
            f"All models are measured on the {len(rows.variants):,} test variants that every one of them "
            f"scored. That leaves out {hits:,} of the hits and {controls:,} of the controls."
        )
        is_many = hits > MANY_LOST * tested.sum() or controls > MANY_LOST * (tested == 0).sum()
        notes.append(("many rows" if is_many else "a few rows", lost))
    for outcome in outcomes:
        notes += [(outcome.fit[0], note) for note in outcome.scores.attrs.get("notes", [])]
    return [{"about": about, "note": note} for about, note in dict.fromkeys(notes)]
