"""How models, protocols and numbers are written throughout the report."""

from typing import Any

import pandas as pd

from annorisk.config.algorithms import ALGORITHMS, BASELINES
from annorisk.report.section import MISSING

Row = Any  # a row of a result table, as a Series or from `itertuples`

# In the order in which the report prefers to lead with them.
PROTOCOLS = {
    "held_out": "held_out: chromosomes held out",
    "ranking": "ranking: unmatched controls",
    "paper": "paper: published random split",
}
METRICS = {"auc": "AUC", "auprc_by_chromosome": "AUPRC by chromosome"}


def leading_first(protocols: pd.Series) -> list[str]:
    return [protocol for protocol in PROTOCOLS if protocol in set(protocols)]


def role(row: Row) -> str:
    if row.model != "baseline":
        return "trained"
    return "baseline" if row.annotations in BASELINES else "published"


def fit_label(annotations: str, model: str) -> str:
    if model != "baseline":
        return f"{model_label(model)} on {annotations}"
    return BASELINES[annotations].label if annotations in BASELINES else f"Published {annotations}"


def model_label(model: str) -> str:
    return ALGORITHMS[model].label if model in ALGORITHMS else model


def labelled(table: pd.DataFrame) -> pd.DataFrame:
    """The table with each fit's `label` and `role`, and the `other` fit's label where it has pairs."""
    rows = list(table.itertuples())
    added = {"label": [fit_label(row.annotations, row.model) for row in rows], "role": [*map(role, rows)]}
    if "other_model" in table:
        added["other"] = [fit_label(row.other_annotations, row.other_model) for row in rows]
    return table.rename(columns={"label": "is_hit"}).assign(**added)


def number(value: float, digits: int = 3, sign: str = "") -> str:
    """A value that rounds to zero keeps its minus, which shows that an interval holds zero."""
    return MISSING if pd.isna(value) else f"{round(value, 12) + 0.0:{sign}.{digits}f}".replace("-", "−")


def with_interval(row: Row, name: str, sign: str = "") -> str:
    """Such as 0.671 [0.655, 0.686]."""
    value, low, high = (getattr(row, name + end) for end in ("", "_low", "_high"))
    return number(value, sign=sign) + ("" if pd.isna(low) else f" [{number(low)}, {number(high)}]")


def p_value(p: float) -> str:
    if pd.isna(p):
        return MISSING
    return "<1e-300" if p < 1e-300 else f"{p:#.2g}" if p >= 0.0009 else f"{p:.1e}"


def part_of(count: int, total: int) -> str:
    """Such as 12 of 40 (30%)."""
    return f"{count:,} of {total:,} ({count / total:.0%})" if total else MISSING


def listing(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
