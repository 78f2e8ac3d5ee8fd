"""Figures with a row for each model and a panel for each protocol. They take labelled tables."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from annorisk.report import style
from annorisk.report.wording import METRICS, PROTOCOLS, leading_first, number

ROW_INCHES = 0.19
ROLE_ORDER = {"trained": 0, "published": 1, "baseline": 2}


def accuracy_figure(accuracy: pd.DataFrame, metric: str) -> Figure:
    figure, panels = _panels(accuracy, sharex=True)
    for axes, rows in panels:
        _intervals(axes, rows, metric)
        beside = axes.get_yaxis_transform()
        for row in rows.itertuples():
            axes.text(1.02, row.y, number(getattr(row, metric)), transform=beside, va="center", size=7)
        if metric == "auc":
            trained = rows[rows["role"] == "trained"]
            axes.scatter(trained["train_auc"], trained["y"], s=22, marker="|", c=list(trained["colour"]), lw=0.8)
            axes.axvline(0.5, **style.GUIDE)
        axes.set_xlabel(METRICS[metric])
    return figure


def consequence_figure(within: pd.DataFrame) -> Figure:
    """A panel for each consequence, of one protocol."""
    within, labels = _placed(within)
    groups = list(within.groupby("consequence", sort=False))
    height = 0.7 + ROW_INCHES * len(labels)
    figure, panels = style.new_grid(len(groups), 3, height, sharex=True)
    for axes, (consequence, rows) in zip(panels, groups, strict=True):
        _intervals(axes, rows, "auc")
        axes.axvline(0.5, **style.GUIDE)
        counts = f"{rows['hits'].max():,} hits, {rows['controls'].max():,} controls"
        axes.set(title=f"{style.shortened(consequence)}\n{counts}", xlabel="AUC")
        axes.tick_params(labelbottom=True)
        style.name_rows(axes, labels, striped=True)
    return figure


def quartile_figure(quartiles: pd.DataFrame, share_of: str) -> Figure:
    figure, panels = _panels(quartiles, sharex=True)
    for axes, rows in panels:
        axes.hlines(rows["y"], rows["bottom_share"], rows["top_share"], color="#b0b0b0", linewidth=1)
        axes.plot(rows["bottom_share"], rows["y"], "o", color=style.BLUE, mfc="white", ms=5.5, label="Bottom quartile")
        axes.plot(rows["top_share"], rows["y"], "o", color=style.VERMILION, label="Top quartile")
        axes.xaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
        axes.set_xlabel(share_of)
    figure.axes[0].update_datalim([(0, 0)])
    figure.axes[0].autoscale_view(scaley=False)
    style.legend_below(figure, figure.axes[0])
    return figure


def runtime_figure(runtimes: pd.DataFrame) -> Figure:
    runtimes, labels = _placed(runtimes)
    figure, panels = style.new_grid(2, 2, 0.9 + ROW_INCHES * len(labels))
    measures = {"seconds": "Seconds, all folds and tuning", "peak_mib": "Peak memory, MiB"}
    for axes, (column, title) in zip(panels, measures.items(), strict=True):
        style.protocol_bars(axes, runtimes, column, leading_first(runtimes["protocol"]))
        axes.set_xlabel(title)
        style.name_rows(axes, labels)
    style.legend_below(figure, panels[0])
    return figure


def correlation_figure(correlations: pd.DataFrame, accuracy: pd.DataFrame) -> Figure:
    """The lower triangle of one protocol's rank correlations."""
    labels = _placed(accuracy.dropna(subset="auc"))[1]
    size = len(labels)
    place = {label: at for at, label in enumerate(labels)}
    matrix = np.full((size, size), np.nan)
    for row in correlations.itertuples():
        if row.label in place and row.other in place:
            column, line = sorted((place[row.label], place[row.other]))
            matrix[line, column] = row.spearman
    figure, (axes,) = style.new_grid(1, 1, 0.7 + size * (0.26 if size <= 16 else 0.14))
    edges = np.arange(size + 1) - 0.5
    cells = axes.pcolormesh(edges, edges, matrix, cmap="RdBu_r", vmin=-1, vmax=1, edgecolors="white", lw=0.5)
    if size <= 16:
        for line, column in np.argwhere(~np.isnan(matrix)):
            ink = "white" if abs(matrix[line, column]) > 0.6 else style.INK
            axes.text(column, line, number(matrix[line, column], 2), ha="center", va="center", size=6, c=ink)
    style.name_rows(axes, [f"{style.shortened(label)}  {at}" for at, label in enumerate(labels, start=1)])
    numbered = range(0, size - 1, 1 + size // 25)
    axes.set_xticks(numbered, [str(at + 1) for at in numbered])
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    scale = axes.inset_axes((0.95, 0.5, 0.025, 0.45))
    figure.colorbar(cells, cax=scale, ticks=[-1, 0, 1], label="Spearman’s ρ").outline.set_visible(False)
    return figure


def _placed(table: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The table with each fit's row `y` and `colour`, and the rows' labels."""
    fits = table.drop_duplicates("label").sort_values("role", key=lambda role: role.map(ROLE_ORDER), kind="stable")
    labels = list(fits["label"])
    sets = style.colours_of(fits["annotations"][fits["role"] == "trained"])
    untrained = {"published": style.INK, "baseline": style.BASELINE}
    colours = [untrained.get(row.role) or sets[row.annotations] for row in table.itertuples()]
    return table.assign(y=[labels.index(label) for label in table["label"]], colour=colours), labels


def _panels(table: pd.DataFrame, **shared: Any) -> tuple[Figure, Iterator[tuple[Axes, pd.DataFrame]]]:
    table, labels = _placed(table)
    protocols = leading_first(table["protocol"])
    figure, panels = style.new_grid(len(protocols), 3, 0.9 + ROW_INCHES * len(labels), **shared)
    for axes, protocol in zip(panels, protocols, strict=True):
        axes.set_title(PROTOCOLS[protocol].replace(": ", "\n"))
        axes.xaxis.set_major_locator(MaxNLocator(6 if len(protocols) < 3 else 4, steps=[1, 2, 5, 10]))
        style.name_rows(axes, labels, striped=True)
    return figure, zip(panels, (table[table["protocol"] == name] for name in protocols), strict=True)


def _intervals(axes: Axes, rows: pd.DataFrame, metric: str) -> None:
    colours = list(rows["colour"])
    axes.hlines(rows["y"], rows[f"{metric}_low"], rows[f"{metric}_high"], colors=colours, linewidth=1.3)
    axes.scatter(rows[metric], rows["y"], s=14, c=colours, zorder=3)
