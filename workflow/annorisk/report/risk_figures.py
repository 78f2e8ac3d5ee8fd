"""The figures of a cohort."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from annorisk.report.style import BLUE, GREEN, GREY, GUIDE, INK, ORANGE, PURPLE, VERMILION, new_figure

NAMES = {
    "covariates": "Covariates",
    "covariates_ancestry": "Covariates and ancestry",
    "adjusted": "Adjusted",
    "eb": "EB",
    "web": "WEB",
    "jc": "JC",
    "forest": "Forest",
    "logistic": "Logistic ranking",
    "network1": "Network 1",
    "network2": "Network 2",
}
# The three published rules are drawn as in the paper.
LINES: dict[str, dict[str, Any]] = {
    "covariates_ancestry": {"color": GREY, "linewidth": 2.5, "alpha": 0.5},
    "adjusted": {"color": GREEN},
    "eb": {"color": INK, "linestyle": "dotted"},
    "web": {"color": BLUE},
    "jc": {"color": PURPLE, "linestyle": "dashdot"},
}


def gain_figure(auc: pd.DataFrame) -> Figure:
    rows = auc[auc["features"] == "both"]
    figure, axes = new_figure(width=5.0, height=0.9 + 0.25 * len(rows))
    ax, heights = axes[0, 0], -np.arange(len(rows))
    colours = np.select([rows["gain_low"] > 0, rows["gain_high"] < 0], [GREEN, ORANGE], GREY)
    ax.axvline(0, **GUIDE)
    ax.hlines(heights, rows["gain_low"], rows["gain_high"], colors=list(colours))
    ax.scatter(rows["gain"], heights, c=list(colours), zorder=3)
    ax.set_yticks(heights, rows["model"].map(NAMES))
    ax.set(xlabel="AUC gained over covariates and ancestry", ylim=(0.4 - len(rows), 0.6))
    return figure


def roc_figure(roc: pd.DataFrame, auc: pd.DataFrame, features: str, title: str) -> Figure:
    figure, axes = new_figure(width=4.0, height=3.8)
    ax, areas = axes[0, 0], auc.set_index(["model", "features"])["auc"]
    ax.plot([0, 1], [0, 1], color=VERMILION, linestyle="dashed", linewidth=0.8)
    for model, line in LINES.items():
        key = (model, "covariates" if model == "covariates_ancestry" else features)
        if key in areas:
            curve = roc[(roc["model"] == key[0]) & (roc["features"] == key[1])]
            label = f"{NAMES[model]}, {areas[key]:.3f}"
            ax.plot(curve["false_positive_rate"], curve["sensitivity"], label=label, **line)
    ax.set(xlabel="1 − specificity", ylabel="Sensitivity", xlim=(0, 1), ylim=(0, 1.005), title=title)
    ax.legend(loc="lower right")
    return figure


def calibration_figure(calibration: pd.DataFrame, models: list[str]) -> Figure:
    figure, axes = new_figure(width=4.0, height=3.8)
    ax = axes[0, 0]
    ax.axline((0, 0), slope=1, **GUIDE)
    for model in models:
        rows = calibration[calibration["model"] == model]
        reach = np.minimum(1.96 * rows["se"].to_numpy(), [rows["observed"], 1 - rows["observed"]])
        label = f"{NAMES[model]}, slope {rows['slope'].iloc[0]:.2f}"
        ax.errorbar(rows["predicted"], rows["observed"], reach, fmt="o", color=LINES[model]["color"], label=label)
    ax.set(xlabel="Predicted share of cases", ylabel="Observed share", xlim=(0, 1), ylim=(-0.01, 1.01))
    ax.legend(loc="upper left")
    return figure


def shrinkage_figure(curves: pd.DataFrame) -> Figure:
    figure, axes = new_figure(width=4.6, height=3.2)
    ax = axes[0, 0]
    ax.axline((0, 0), slope=1, **GUIDE)
    for model, curve in curves.groupby("model", sort=False):
        ax.plot(curve["z"], curve["shrunk"], label=NAMES[model], **LINES[model])
    first = curves["z"][curves["model"] == curves["model"].iloc[0]]
    ax.plot(first, np.full(len(first), 0.02), "|", color=GREY, alpha=0.4, transform=ax.get_xaxis_transform())
    ax.set(xlabel="A gene’s z", ylabel="Its shrunk effect")
    ax.legend(loc="upper left")
    return figure
