"""Figures of the scores themselves and of what drives them. They take labelled tables."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from annorisk.report import style
from annorisk.report.wording import PROTOCOLS, leading_first, model_label

MOST_CURVES = 6
MOST_FEATURES = 15
MEASURES = {
    "coefficient": "coefficient, unscaled",
    "scaled_coefficient": "coefficient, scaled",
    "gini": "Gini importance",
}


def curve_figure(curves: pd.DataFrame, accuracy: pd.DataFrame, metric: str) -> Figure:
    """ROC curves beside precision-recall curves, a row for each protocol."""
    protocols = leading_first(curves["protocol"])
    looks = _curve_looks(accuracy, protocols, metric)
    figure, grid = style.new_figure(len(protocols), 2, height=0.7 + 2.7 * len(protocols))
    for (roc, recall), protocol in zip(grid, protocols, strict=True):
        own = curves[curves["protocol"] == protocol]
        for label, look in looks.items():
            points = own[own["label"] == label]
            roc.plot([0, *points["false_positive_rate"]], [0, *points["recall"]], label=style.shortened(label), **look)
            steps = [*points["precision"][:1], *points["precision"]]
            recall.plot([0, *points["recall"]][: len(steps)], steps, drawstyle="steps-pre", **look)
        roc.plot([0, 1], [0, 1], **style.GUIDE)
        recall.axhline(own["precision"].iloc[-1] if len(own) else 0, **style.GUIDE)
        roc.set(xlabel="False positive rate", ylabel="True positive rate", xlim=(0, 1), ylim=(0, 1.01))
        recall.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1.01))
        roc.set_title(PROTOCOLS[protocol], loc="left")
    style.legend_below(figure, grid[0, 0])
    return figure


def violin_figure(violins: pd.DataFrame, quantiles: pd.DataFrame) -> Figure:
    """A panel for each model of one protocol, as each has its own scale."""
    fits = list(violins.groupby("label", sort=False))
    columns = 6 if len(fits) in (5, 6) or len(fits) > 10 else 5
    figure, panels = style.new_grid(len(fits), columns, 1.6, extra_height=0.3)
    for axes, (label, outline) in zip(panels, fits, strict=True):
        boxes = quantiles[quantiles["label"] == label].set_index("is_hit")
        for is_hit, name, colour in ((0, "controls", style.CONTROL), (1, "hits", style.HIT)):
            half = 0.45 * outline[name] / (outline[name].max() or 1)
            look = {"color": colour, "alpha": 0.6, "linewidth": 0, "label": name.capitalize()}
            axes.fill_betweenx(outline["score"], is_hit - half, is_hit + half, **look)
        axes.vlines(boxes.index, boxes["q25"], boxes["q75"], color=style.INK, linewidth=1.5)
        axes.plot(boxes.index, boxes["median"], "o", color="white", mec=style.INK, mew=0.6, markersize=3)
        axes.set_title(style.wrapped(label, 15), size=7)
        axes.set_xticks([])
        axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        if axes.get_subplotspec().is_first_col():
            axes.set_ylabel("Test score")
    style.legend_below(figure, panels[0])
    return figure


def importance_figure(importances: pd.DataFrame) -> Figure:
    """One annotation set's leading features, a panel for each model and measure."""
    leading = importances[importances["protocol"] == leading_first(importances["protocol"])[0]]
    ranks = leading["rank"].where(leading["value"] != 0, leading["feature"].nunique())
    order = ranks.groupby(leading["feature"]).agg(["min", "mean"]).sort_values(["min", "mean"], kind="stable")
    features = list(order.index[:MOST_FEATURES])
    shown = importances[importances["feature"].isin(features)]
    shown = shown.assign(y=[features.index(feature) for feature in shown["feature"]])
    groups = list(shown.groupby(["model", "measure"], sort=False))
    figure, panels = style.new_grid(len(groups), 4, 0.6 + 0.17 * len(features), extra_height=0.3)
    for axes, ((model, measure), rows) in zip(panels, groups, strict=True):
        style.protocol_bars(axes, rows, "value", leading_first(importances["protocol"]))
        axes.axvline(0, color=style.INK, linewidth=0.6)
        axes.set_title(f"{model_label(model)}\n{MEASURES.get(measure, measure.replace('_', ' '))}", size=7)
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        style.name_rows(axes, features, striped=True)
    style.legend_below(figure, panels[0])
    return figure


def _curve_looks(accuracy: pd.DataFrame, protocols: list[str], metric: str) -> dict[str, dict[str, Any]]:
    """The line style of the best few models and published scores, and of every baseline."""
    measured = accuracy.dropna(subset="auc")
    preference = measured["protocol"].map(protocols.index)
    fits = measured.iloc[np.lexsort((-measured[metric].fillna(0), preference))].drop_duplicates("label")
    trained, published, baselines = (
        fits["label"][fits["role"] == role] for role in ("trained", "published", "baseline")
    )
    looks = {label: {"color": colour} for label, colour in style.colours_of(trained[:MOST_CURVES]).items()}
    for labels, colour in ((published[:3], style.INK), (baselines, style.BASELINE)):
        looks |= {label: {"color": colour, "ls": dash} for label, dash in zip(labels, cycle(["-", ":", "-."]))}
    return {label: look | {"linewidth": 1} for label, look in looks.items()}
