"""A cohort's tables as the page shows them."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import pandas as pd

from annorisk.report.risk_figures import NAMES
from annorisk.report.wording import number


def over_protocols(protocols: Mapping[str, Mapping[str, pd.DataFrame]], name: str) -> pd.DataFrame:
    """One table of every protocol that has it, with `protocol` after the model and its features."""
    table = pd.concat(
        [tables[name].assign(protocol=protocol) for protocol, tables in protocols.items() if name in tables]
    )
    table.insert(1 + ("features" in table), "protocol", table.pop("protocol"))
    return table.round(6)


def signed(value: float) -> str:
    return number(value, sign="+")


def new_people_table(auc: pd.DataFrame) -> pd.DataFrame:
    """A row a model."""
    rows = []
    for model, own in auc.groupby("model", sort=False):
        own = own.set_index("features")
        main = own.loc["both" if "both" in own.index else "covariates"]
        row = {"Model": NAMES[model], "AUC": _area(main), "Error": main["error"]}
        if "both" in own.index:
            row["Gain"] = f"{signed(main['gain'])} ({signed(main['gain_low'])} to {signed(main['gain_high'])})"
            row["AUC, genes only"] = _area(own.loc["genes"])
        rows.append(row | {"Genes used": _count(main)})
    return pd.DataFrame(rows, columns=["Model", "AUC", "Gain", "AUC, genes only", "Error", "Genes used"])


def published_table(auc: pd.DataFrame) -> pd.DataFrame:
    """Means with their standard errors over the runs, as the paper gives them."""
    rows = []
    for model, own in auc.groupby("model", sort=False):
        row = {"Model": NAMES[model]}
        for result in own.to_dict("records"):
            suffix = ", genes only" * (result["features"] == "genes")
            for name, column in (("Error", "error"), ("AUC", "auc")):
                spread = "" if pd.isna(result[f"{column}_se"]) else f" ({result[f'{column}_se']:.4f})"
                row[name + suffix] = f"{result[column]:.3f}{spread}"
            row["Genes used"] = _count(result)
        rows.append(row)
    return pd.DataFrame(rows, columns=["Model", "Error", "AUC", "Error, genes only", "AUC, genes only", "Genes used"])


def top_ten(top: pd.DataFrame, models: Sequence[str], causal: Collection[str]) -> pd.DataFrame:
    """A column a model. Empty if none of them ranked anything."""
    columns = {
        NAMES[model]: pd.Series({row["rank"]: _feature(row, causal) for row in rows.to_dict("records")})
        for model in models
        if len(rows := top[top["model"] == model])
    }
    return pd.DataFrame(columns).reset_index(names="Rank")


def likeliest_genes(top: pd.DataFrame, causal: Collection[str]) -> pd.DataFrame:
    rows = top[top["model"] == "adjusted"]
    names = [_feature(row, causal) for row in rows.to_dict("records")]
    return pd.DataFrame({"Gene": names, "Chance that it acts": rows["importance"].to_numpy()})


def _area(row: Any) -> str:
    return f"{row['auc']:.3f} ({row['auc_low']:.3f} to {row['auc_high']:.3f})"


def _count(row: Any) -> Any:
    return None if pd.isna(row["genes_used"]) else f"{row['genes_used']:.0f}"


def _feature(row: Any, causal: Collection[str]) -> str:
    if row["kind"] == "covariate":
        return row["feature"]

    def counts(prefix: str) -> str:
        return "/".join(f"{row[prefix + band]:.0f}" for band in ("rare", "low", "common"))

    if pd.notna(row["maf"]):
        variants = f"MAF {row['maf']:.2g}"
    elif row["model"] in ("web", "jc"):
        variants = f"syn {counts('synonymous_')}, non-syn {counts('nonsynonymous_')}"
    else:
        variants = counts("")
    return f"{row['feature']}{' ★' * (row['feature'] in causal)} ({variants})"
