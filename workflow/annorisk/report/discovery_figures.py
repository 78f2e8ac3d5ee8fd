"""Figures of a GWAS and its loci. They take points that are already thinned."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from annorisk.ranking.views import CEILING, LocusView
from annorisk.report import style

STATUS_LOOKS: dict[str, dict[str, Any]] = {
    "kept": {"marker": "o", "color": style.BLUE, "markersize": 3},
    "gained": {"marker": "^", "color": style.GREEN, "markersize": 6, "mec": "white", "mew": 0.4},
    "lost": {"marker": "v", "color": style.VERMILION, "markersize": 6, "mec": "white", "mew": 0.4},
}
QUARTILE_LOOKS = {
    4: ("Highest quarter", style.VERMILION, "-"),
    3: ("Third", style.ORANGE, "--"),
    2: ("Second", style.SKY, "-."),
    1: ("Lowest quarter", style.BLUE, ":"),
}
P_LABEL = "−log₁₀ p"
MOST_GENES = 12


def manhattan_figure(points: pd.DataFrame, loci: pd.DataFrame, threshold: float) -> Figure:
    figure, grid = style.new_figure(height=2.9)
    axes = grid[0, 0]
    extent = points.groupby("chrom", sort=False)["pos"].agg(["min", "max"])
    widths = extent["max"] - extent["min"]
    padded = widths + widths.sum() / 300
    offset = padded.cumsum() - padded - extent["min"]

    def along_genome(rows: pd.DataFrame) -> pd.Series:
        return rows["pos"] + offset.reindex(rows["chrom"]).to_numpy()

    shaded = points["chrom"].isin(extent.index[1::2])
    for colour, rows in (("#b4bcc4", points[~shaded]), ("#7d8791", points[shaded])):
        axes.plot(along_genome(rows), rows["mlog10p"], "o", color=colour, markersize=1.6, mew=0, rasterized=True)
    for status, look in STATUS_LOOKS.items():
        if len(rows := loci[loci["status"] == status]):
            at, label = along_genome(rows), f"{status.capitalize()} ({len(rows):,})"
            axes.plot(at, rows["mlog10p"].clip(upper=CEILING), linestyle="", label=label, **look)
    axes.axhline(-np.log10(threshold), **style.GUIDE)
    axes.set_xticks(offset + extent.mean(axis=1), extent.index, size=6 if len(extent) > 12 else 7)
    axes.tick_params(axis="x", length=0)
    axes.margins(x=0.01)
    axes.set(xlabel="Chromosome", ylabel=P_LABEL, ylim=(0, None))
    if len(loci):
        style.legend_below(figure, axes)
    return figure


def quantile_figure(points: pd.DataFrame, threshold: float) -> Figure:
    """The whole range, and beside it the part below the threshold, where the weights act."""
    figure, grid = style.new_figure(1, 2, height=3.0)
    limit = -np.log10(threshold)
    for axes, shown in zip(grid[0], (points, points[points["observed"] <= limit]), strict=True):
        for quartile, (label, colour, dash) in QUARTILE_LOOKS.items():
            if len(rows := shown[shown["quartile"] == quartile]):
                axes.plot(rows["expected"], rows["observed"].clip(upper=CEILING), dash, color=colour, label=label)
        axes.plot(*[[0, shown["expected"].max()]] * 2, **style.GUIDE)
        axes.set(xlabel=f"Expected {P_LABEL}", ylabel=f"Observed {P_LABEL}", xlim=(0, None), ylim=(0, None))
    grid[0, 0].set_title("All p-values", loc="left")
    grid[0, 1].set_title("Below the threshold of significance", loc="left")
    grid[0, 0].legend(title="Scores", alignment="left")
    return figure


def locus_figure(view: LocusView, genes: pd.DataFrame | None, threshold: float) -> Figure:
    """`genes` holds the transcripts. Positions are the study's, as theirs are."""
    lead, variants, tracks = view.lead, view.variants.sort_values("percentile", na_position="first"), view.tracks
    reach = max(abs(variants["pos"] - lead["pos"]).max(), 1_000) * 1.02
    spans = _gene_spans(genes, lead, reach)
    names = [*tracks.columns, *(["Genes"] if len(spans) else [])]
    heights = [1.6, 0.17 * len(tracks.columns) + 0.45 * bool(len(spans)) + 0.01]
    figure, grid = style.new_figure(2, height=sum(heights) + 0.7, sharex=True, height_ratios=heights)
    top, bottom = grid[:, 0]

    colours = style.mpl.colormaps["viridis_r"].with_extremes(bad="#c8c8c8")
    look = {"cmap": colours, "vmin": 0, "vmax": 100, "plotnonfinite": True, "linewidths": 0, "rasterized": True}
    height = variants["mlog10p"].clip(upper=CEILING)
    dots = top.scatter(variants["pos"] / 1e6, height, 12, variants["percentile"], **look)
    top.plot(lead["pos"] / 1e6, min(lead["mlog10p"], CEILING), "D", mfc="none", mec=style.VERMILION, markersize=7)
    top.axhline(-np.log10(threshold), **style.GUIDE)
    top.margins(y=0.1)
    top.set(ylabel=P_LABEL, ylim=(0, None), xlim=((lead["pos"] - reach) / 1e6, (lead["pos"] + reach) / 1e6))
    figure.colorbar(dots, ax=top, label="Score percentile", pad=0.01, aspect=14)

    for row, (_, values) in enumerate(tracks.items()):
        share = (values - values.min()) / (values.max() - values.min())
        share = share[share > 0]
        at = variants["pos"][share.index] / 1e6
        bottom.vlines(at, row + 0.4, row + 0.4 - 0.8 * share, color=style.BLUE, linewidth=0.7, rasterized=True)
    _draw_genes(bottom, spans, len(tracks.columns))
    style.name_rows(bottom, names or [""], striped=True)
    bottom.set_ylim(len(tracks.columns) + (2.1 if len(spans) else -0.49), -0.5)
    bottom.axvline(lead["pos"] / 1e6, **style.GUIDE)
    bottom.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    bottom.ticklabel_format(axis="x", useOffset=False)
    bottom.set_xlabel(f"Chromosome {lead['chrom']}, Mb")
    return figure


def _gene_spans(genes: pd.DataFrame | None, lead: pd.Series, reach: float) -> pd.DataFrame:
    if genes is None:
        return pd.DataFrame(columns=["start", "end"])
    start, end = lead["pos"] - reach, lead["pos"] + reach
    here = genes[(genes["chrom"] == lead["chrom"]) & (genes["end"] > start) & (genes["start"] < end)]
    spans = here.groupby("gene", observed=True).agg({"start": "min", "end": "max"}).clip(start, end)
    distance = np.maximum(spans["start"] - lead["pos"], lead["pos"] - spans["end"])
    return spans.loc[distance.nsmallest(MOST_GENES).index].sort_values("start") / 1e6


def _draw_genes(axes: Axes, spans: pd.DataFrame, row: int) -> None:
    """On three lines in turn, so that neighbours' names keep apart."""
    for number, (gene, span) in enumerate(spans.iterrows()):
        line = row - 0.1 + 0.85 * (number % 3)
        axes.hlines(line + 0.33, span["start"], span["end"], color=style.GREY, linewidth=1.2)
        name = style.shortened(str(gene), 16)
        axes.text(span.mean(), line + 0.25, name, size=5.5, style="italic", ha="center", va="bottom", clip_on=True)
