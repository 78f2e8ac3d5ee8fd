"""The section of the report on one pair of GWAS."""

from itertools import cycle
from math import log10
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from annorisk.report import style
from annorisk.report.row_figures import quartile_figure
from annorisk.report.section import Section
from annorisk.report.wording import Row, labelled, leading_first, model_label, p_value, part_of

NOTHING = "There is nothing to compare."
FEW_VARIANTS = 100
CEILING = 50  # of -log10 p; a p-value of 0 has no other place on an axis
QUARTILE_LOOKS: dict[str, dict[str, Any]] = {
    "top": {"marker": "o", "linestyle": "-"},
    "bottom": {"marker": "v", "linestyle": ":", "markerfacecolor": "white"},
}


def replication_section(
    name: str, tables: dict[str, pd.DataFrame], figures: Path, *, window: tuple[float, float], simulated: bool = False
) -> Section:
    """`window` holds the ends of the earlier p; a later p up to the first of them has replicated."""
    figures.mkdir(parents=True, exist_ok=True)
    tests, pairs = labelled(tables["replication"]), labelled(tables["quantile_pairs"])
    protocols = leading_first(tables["window"]["protocol"])
    if not protocols:
        return Section(f"Replication: {name}", [NOTHING, "It needs the held_out or the paper protocol."], order=40)
    counts = tables["window"].set_index("protocol").loc[protocols[0]]
    sentences = _answer(tests[tests["protocol"] == protocols[0]], protocols[0])
    section = Section(f"Replication: {name}", sentences, order=40, simulated=simulated)
    section.text(
        f"The window is {window[0]:g} < p < {window[1]:g} in the earlier GWAS. It holds {counts['variants']:,} "
        f"variants{'' if protocols[0] == 'paper' else ', counting one for each clump'}, and {counts['replicated']:,} "
        f"of them reach p ≤ {window[0]:g} in the later one."
    )
    if tests["p"].notna().any():
        shares = {
            f"{end}_share": tests[f"{end}_replicated"].astype(float) / tests[f"{end}_n"].astype(float)
            for end in ("top", "bottom")
        }
        figure = quartile_figure(tests.assign(**shares), "Share that replicates")
        section.figure(figure, figures / "quartiles", "Replication among the highest and the lowest scores.")
    for protocol in protocols:
        test = "one variant a clump, exact test adjusted for the earlier p"
        if protocol == "paper":
            test = "Fisher’s exact test, which takes variants in LD as independent and so overstates the evidence"
        if len(rows := tests[tests["protocol"] == protocol]):
            section.table(_test_table(rows), f"{protocol}: {test}. p is one-sided.", folded="Quartile tests")
    for protocol in leading_first(pairs["protocol"]):
        own = pairs[pairs["protocol"] == protocol]
        capped = f" Values above {CEILING} are drawn at {CEILING}." if own["later"].max() > CEILING else ""
        for grouping, words in (("annotations", "annotation set"), ("model", "algorithm")):
            caption = f"{protocol}, by {words}. The dashed line is the threshold of replication.{capped}"
            stem = figures / f"qq_by_{grouping}_{protocol}"
            section.figure(quantile_figure(own, grouping, window[0]), stem, caption, folded="Quantile-quantile plots")
    fold = "Variants at each step, and notes"
    section.bullets(tables["variants"].attrs.get("notes", []), folded=fold)
    section.table(pd.DataFrame(tables["variants"].attrs.get("steps", [])).rename(columns=str.capitalize), folded=fold)
    return section


def quantile_figure(pairs: pd.DataFrame, grouping: str, replicated_p: float) -> Figure:
    """A panel for each annotation set or for each model. Scores that were not trained share the last."""
    trained = pairs["role"] == "trained"
    names = {"annotations": pairs["annotations"], "model": pairs["model"].map(model_label)}
    panel = names.pop(grouping).where(trained, "Published scores and baselines")
    series = names.popitem()[1].where(trained, pairs["label"])
    colours = style.colours_of(series[trained])
    colours |= dict(zip(series[~trained].unique(), cycle([style.INK, style.BASELINE, *style.COLOURS[-2::-1]])))
    groups = list(pairs.assign(series=series).groupby(panel, sort=False))
    width = style.WIDTH if len(groups) > 1 else 0.65 * style.WIDTH
    legend_height = 0.3 + 0.15 * (len(colours) // 3)
    figure, panels = style.new_grid(
        len(groups), 4, 2.3, extra_height=legend_height, width=width, sharex=True, sharey=True
    )
    for axes, (title, rows) in zip(panels, groups, strict=True):
        for (name, quartile), points in rows.groupby(["series", "quartile"], sort=False):
            look = {"color": colours[name], "markersize": 2.5, "linewidth": 0.7, "mew": 0.5} | QUARTILE_LOOKS[quartile]
            axes.plot(points["earlier"].clip(upper=CEILING), points["later"].clip(upper=CEILING), **look)
        axes.axhline(-log10(replicated_p), **style.GUIDE)
        axes.set(title=style.wrapped(title, 22), xlabel="Earlier GWAS, −log₁₀ p")
        axes.tick_params(labelbottom=True)
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        if axes.get_subplotspec().is_first_col():
            axes.set_ylabel("Later GWAS, −log₁₀ p")
    keys = [Line2D([], [], color=colour, lw=3, label=style.shortened(name)) for name, colour in colours.items()]
    keys += [
        Line2D([], [], color=style.INK, lw=0.7, label=f"{end.capitalize()} quartile", **look)
        for end, look in QUARTILE_LOOKS.items()
    ]
    figure.legend(handles=keys, loc="outside lower center", ncols=3)
    return figure


def _answer(tests: pd.DataFrame, protocol: str) -> list[str]:
    made = tests.dropna(subset="p").sort_values("p", kind="stable")
    contenders = made[made["role"] != "baseline"]
    if contenders.empty:
        return [NOTHING, *tests["note"].dropna().unique()[:2]]
    best, clear = contenders.iloc[0], (contenders["p_bonferroni"] < 0.05).sum()
    headline = "No score’s top quartile replicates clearly more often than its bottom quartile."
    if clear:
        which = f", for {clear} of {len(contenders)} scores" if len(contenders) > 1 else ""
        headline = f"The top quartile replicates more often than the bottom one{which}."
    corrected = f", or {p_value(best.p_bonferroni)} allowing for {len(made)} tests" if len(made) > 1 else ""
    sentences = [headline, f"{best.label} has the smallest p: {_contrast(best)}{corrected}."]
    if not clear and best.top_n + best.bottom_n < FEW_VARIANTS:
        sentences.append("With so few variants, only a large effect could show.")
    for baseline in made[made["role"] == "baseline"][:1].itertuples():
        sentences.append(f"With {baseline.label.lower()}: {_contrast(baseline)}.")
    if protocol == "paper":
        sentences.append("The paper protocol counts variants in LD as independent, which overstates the evidence.")
    return sentences


def _contrast(row: Row) -> str:
    top, bottom = part_of(row.top_replicated, row.top_n), part_of(row.bottom_replicated, row.bottom_n)
    return f"{top} at the top and {bottom} at the bottom, one-sided p = {p_value(row.p)}"


def _test_table(tests: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Model": row.label,
            "Replicated, top quartile": part_of(row.top_replicated, row.top_n),
            "Bottom quartile": part_of(row.bottom_replicated, row.bottom_n),
            "p": p_value(row.p) if pd.isna(row.note) else f"Nothing to compare. {row.note}",
            "Bonferroni": p_value(row.p_bonferroni),
        }
        for row in tests.itertuples()
    )
