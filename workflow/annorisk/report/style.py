"""The look that all figures share. Importing this module sets Matplotlib's defaults for the process."""

import textwrap
from collections.abc import Iterable
from itertools import cycle
from pathlib import Path
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

WIDTH = 7.2  # Inches: a journal's full page width.
DPI = 170

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
BLUE, VERMILION, GREEN, PURPLE = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
ORANGE, SKY, INK, GREY = "#E69F00", "#56B4E9", "#222222", "#808080"
COLOURS = [BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, INK]
MORE_COLOURS = ["#882255", "#332288", "#999933", "#44AA99"]  # From Paul Tol's scheme, which is as safe.
HIT, CONTROL, BASELINE = VERMILION, BLUE, GREY
PROTOCOL_COLOURS = {"held_out": BLUE, "ranking": GREEN, "paper": ORANGE}
GUIDE: dict[str, Any] = {"color": "#b0b0b0", "linewidth": 0.7, "linestyle": (0, (4, 3)), "zorder": 0}

mpl.rcParams.update(
    {
        "font.size": 8,
        "axes.titlesize": 8,
        "figure.labelsize": 8,
        "figure.titlesize": 9,
        "xtick.labelsize": 7,
        "ytick.labelsize": 7,
        "legend.fontsize": 7,
        "legend.frameon": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.linewidth": 0.6,
        "axes.prop_cycle": cycler(color=COLOURS),
        "xtick.major.width": 0.6,
        "ytick.major.width": 0.6,
        "lines.linewidth": 1.2,
        "lines.markersize": 4,
        "pdf.fonttype": 42,  # Journals refuse Type 3 fonts.
        "text.parse_math": False,  # A track named $x$ is a name. Log axes then need plain tick labels.
    }
)


def new_figure(
    rows: int = 1, columns: int = 1, *, width: float = WIDTH, height: float = 3.0, **shared: Any
) -> tuple[Figure, Any]:
    """A figure and its axes, always as a rows × columns array. `shared` goes to `Figure.subplots`."""
    figure = Figure(figsize=(width, height), dpi=DPI, layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **shared)


def new_grid(
    panels: int, most_columns: int, row_height: float, *, extra_height: float = 0, **shared: Any
) -> tuple[Figure, list[Any]]:
    """A figure with just so many panels, which wrap into rows of even length."""
    rows = -(-panels // most_columns)
    columns = -(-panels // rows)
    figure, grid = new_figure(rows, columns, height=rows * row_height + extra_height, **shared)
    for spare in grid.flat[panels:]:
        spare.remove()
    return figure, list(grid.flat[:panels])


def name_rows(axes: Any, labels: list[str], *, striped: bool = False) -> None:
    """Make the y axis a list that reads downwards, with its names in the first column of panels."""
    named = labels if axes.get_subplotspec().is_first_col() else []
    axes.set_yticks(range(len(named)), [shortened(label) for label in named])
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    if striped:
        bands = [[(0, y - 0.5), (1, y - 0.5), (1, y + 0.5), (0, y + 0.5)] for y in range(0, len(labels), 2)]
        look = {"facecolor": "#f4f4f4", "zorder": -1, "transform": axes.get_yaxis_transform()}
        axes.add_collection(PolyCollection(bands, **look), autolim=False)
    axes.set_ylim(len(labels) - 0.5, -0.5)


def protocol_bars(axes: Axes, table: pd.DataFrame, column: str, protocols: list[str]) -> None:
    """Bars from zero at each row's `y`, one for each protocol."""
    thickness = 0.7 / len(protocols)
    for place, protocol in enumerate(protocols):
        rows = table[table["protocol"] == protocol].dropna(subset=column)
        tops = rows["y"] - 0.35 + place * thickness
        bars = [
            [(0, top), (value, top), (value, top + thickness), (0, top + thickness)]
            for top, value in zip(tops, rows[column], strict=True)
        ]
        axes.add_collection(PolyCollection(bars, facecolor=PROTOCOL_COLOURS[protocol], label=protocol))
    axes.autoscale_view()


def legend_below(figure: Figure, axes: Axes) -> None:
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)


def colours_of(names: Iterable[str]) -> dict[str, str]:
    return dict(zip(dict.fromkeys(names), cycle(COLOURS[:-1] + MORE_COLOURS)))


def shortened(name: str, most: int = 48) -> str:
    """Both ends are kept, since long names often differ only at one of them."""
    return name if len(name) <= most else f"{name[: most // 2]}…{name[1 - most // 2 :]}"


def wrapped(name: str, width: int) -> str:
    return textwrap.fill(shortened(name), width)


def save_figure(figure: Figure, stem: str | Path, *, simulated: bool = False) -> None:
    """Write `stem`.png for the page and `stem`.pdf for print. Neither holds a date."""
    Path(stem).parent.mkdir(parents=True, exist_ok=True)
    if simulated:
        figure.suptitle("SIMULATED DATA", x=0.995, ha="right", color=VERMILION, size=7, weight="bold")
    # Laying out costs as much as drawing, and savefig would do it again for each file.
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        figure.set_layout_engine(None)
    figure.savefig(f"{stem}.png", dpi=DPI, metadata={"Software": None})
    figure.savefig(f"{stem}.pdf", metadata={"CreationDate": None})
