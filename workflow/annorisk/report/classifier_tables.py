"""A classifier's labelled tables, arranged for reading."""

import pandas as pd

from annorisk.report.answer import Standings
from annorisk.report.section import MISSING
from annorisk.report.wording import METRICS, Row, p_value, part_of, with_interval


def accuracy_table(standings: Standings) -> pd.DataFrame:
    """From the best model down, with paired differences from the best and from the strongest baseline."""
    trained, published, baselines = map(standings.ranked, ("trained", "published", "baseline"))
    references = {"Against the baseline": baselines[:1], "Against the best model": trained[:1]}
    lines = []
    for row in trained + published + baselines:
        line = {"Model": row.label, METRICS[standings.metric]: with_interval(row, standings.metric)}
        for heading, found in references.items():
            for reference in found:
                line[heading] = with_interval(standings.gap(row, reference), "difference", "+")
        if standings.metric != "auc":
            line["AUC"] = row.auc
        lines.append(line | {"Training AUC": row.train_auc, "AUPRC": row.auprc})
    return pd.DataFrame(lines)


def consequence_table(within: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {"Consequence": row.consequence, "Model": row.label, "Hits": row.hits, "Controls": row.controls}
        | {"AUC": with_interval(row, "auc")}
        for row in within.itertuples()
    )


def quartile_table(quartiles: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Model": row.label,
            "Hits in the top quartile": part_of(row.top_hits, row.top_n),
            "In the bottom quartile": part_of(row.bottom_hits, row.bottom_n),
            "p": _quartile_p(row) if pd.isna(row.note) else row.note,
        }
        for row in quartiles.itertuples()
    )


def _quartile_p(row: Row) -> str:
    return "≤0.001" if row.protocol != "paper" and row.p <= 0.001 else p_value(row.p)


def column_table(accuracy: pd.DataFrame) -> pd.DataFrame:
    headings = {
        "label": "Model",
        "protocol": "Protocol",
        "columns": "Columns",
        "varying": "Varying, or chosen for it",
        "non_zero": "Non-zero in some fold",
    }
    fitted = accuracy[accuracy["role"] == "trained"].dropna(subset="auc")[list(headings)]
    counts = {name: fitted[name].astype(float).round().astype("Int64") for name in list(headings)[2:]}
    return fitted.assign(**counts).rename(columns=headings)


def leading_features_table(importances: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {"Model": label, "Measure": measure.replace("_", " ")}
        | {"Leading features": ", ".join(rows["feature"][rows["value"].abs() > 0][:5]) or MISSING}
        for (label, measure), rows in importances.groupby(["label", "measure"], sort=False)
    )
