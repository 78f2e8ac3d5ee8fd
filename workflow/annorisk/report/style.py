"""The look that all figures share. Importing this module sets Matplotlib's defaults for the process."""

from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

WIDTH = 7.2  # Inches: a journal's full page width.
DPI = 170

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
BLUE, VERMILION, GREEN, PURPLE = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
ORANGE, SKY, INK, GREY = "#E69F00", "#56B4E9", "#222222", "#808080"
COLOURS = [BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, INK]
HIT, CONTROL, BASELINE = VERMILION, BLUE, GREY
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
        "axes.prop_cycle": mpl.cycler(color=COLOURS),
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
