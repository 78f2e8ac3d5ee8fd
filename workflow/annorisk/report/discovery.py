"""The section of the report on the loci of a user's own GWAS."""

from pathlib import Path

import numpy as np
import pandas as pd

from annorisk.ranking.discovery import Discovery, p_text
from annorisk.ranking.views import CEILING, LocusView, manhattan_points, quantile_points
from annorisk.report.discovery_figures import locus_figure, manhattan_figure, quantile_figure
from annorisk.report.section import MISSING, Section
from annorisk.report.wording import number

MOST_ROWS = 1_000
_MARKS = {"kept": "kept", "gained": "▲ gained", "lost": "▼ lost"}


def discovery_section(
    name: str,
    found: Discovery,
    views: list[LocusView],
    genes: pd.DataFrame | None,
    figures: Path,
    *,
    build: str,
    has_panel: bool,
    simulated: bool = False,
) -> Section:
    """`genes` holds the transcripts, on `build`, the study's."""
    figures.mkdir(parents=True, exist_ok=True)
    chromosomes, threshold = found.by_chromosome(), found.thresholds["plain"]
    section = Section(f"More loci: {name}", _answer(found, chromosomes), order=63, simulated=simulated)
    in_ld = ", or in LD in the reference panel," if has_panel else ""
    section.text(
        f"{len(found.scan):,} variants were tested, each by its p and by p divided by a weight that rises with its "
        f"score. Significant variants within {found.settings.locus_gap_bp / 1000:,g} kb of each other{in_ld} are one "
        "locus. Decide on one of the two tests beforehand: the loci of both together have a higher error than either."
    )
    if missed := np.count_nonzero(found.unplaced >= -np.log10(threshold)):
        section.warning(f"Significant rows that have no place on {build}, and so are in no locus: {missed:,}.")

    capped = f" Values above {CEILING} are drawn at {CEILING}." if found.scan.mlog10p.max() > CEILING else ""
    caption = f"Unweighted p-values, with each locus's lead variant. The dashed line is the threshold.{capped}"
    section.figure(
        manhattan_figure(manhattan_points(found.scan), found.loci, threshold), figures / "manhattan", caption
    )
    if len(points := quantile_points(found.scan)):
        caption = f"Useful scores lift the highest quarter's curve above the lowest's. So does more LD.{capped}"
        section.figure(quantile_figure(points, threshold), figures / "quantiles", caption)
    _add_loci(section, name, found.loci)
    for place, view in enumerate(views, 1):
        figure, stem = locus_figure(view, genes, threshold), figures / f"locus_{place}"
        section.figure(figure, stem, _locus_caption(view, build), folded="The top loci, with their annotations")
    caption = (
        "Signals: the peaks on other chromosomes that the strength was learnt from. Strength: the log of the factor "
        "by which a standard deviation of the score raises the weight. LD cost: what the weights were divided by."
    )
    names = {"chrom": "Chromosome", "ld_cost": "LD cost", "lowest": "Lowest weight", "highest": "Highest weight"}
    table = chromosomes.rename(columns=lambda column: names.get(column, column.capitalize()))
    section.table(table, caption, folded="The weights of each chromosome")
    return section


def _answer(found: Discovery, chromosomes: pd.DataFrame) -> list[str]:
    kept, gained, lost = ((found.loci["status"] == status).sum() for status in _MARKS)
    if chromosomes["strength"].any():
        headline = (
            f"Weighted by the scores, the GWAS has {_loci(kept + gained)}, against {kept + lost:,} without: "
            f"{gained:,} gained and {lost:,} lost."
        )
        return [headline, _promise(found)]
    if np.count_nonzero(chromosomes["scored"]) < 2:
        why = "A chromosome's weights are learnt on the others, and fewer than two have scores."
    elif not chromosomes["signals"].any():
        why = "It has too few signals to learn weights from."
    else:
        why = "Its signals do not clearly favour high scores, so weights would not help."
    return [f"The GWAS has {_loci(kept)}, and its p-values were left unweighted.", why, _promise(found)]


def _loci(count: int) -> str:
    return "1 locus" if count == 1 else f"{count:,} loci"


def _promise(found: Discovery) -> str:
    settings, (plain, weighted) = found.settings, found.thresholds.values()
    if settings.fdr:
        return (
            f"At a false discovery rate of {settings.fdr:g} over loci, the threshold is {weighted:.3g} for weighted p "
            f"and {plain:.3g} for p."
        )
    if settings.alpha:
        return f"The threshold is {plain:.3g}, so the chance of any false locus is at most {settings.alpha:g}."
    return f"The threshold is {plain:g}, and the weights are scaled to keep its chance of a false locus."


def _add_loci(section: Section, name: str, loci: pd.DataFrame) -> None:
    shown = loci.assign(kept=loci["status"] == "kept")
    shown = shown.sort_values(["kept", "status", "mlog10p"], ascending=[True, True, False])[:MOST_ROWS]
    table = pd.DataFrame(
        {
            "Status": shown["status"].map(_MARKS),
            "Lead": shown["id"],
            "Position": [_place(lead) for _, lead in shown.iterrows()],
            "Nearest gene": shown["gene"],
            "p": [p_text(value, 1) for value in shown["mlog10p"]],
            "Weighted p": [p_text(value, 1) for value in shown["weighted_mlog10p"]],
            "Weight": [number(value, 2) for value in shown["weight"]],
            "Percentile": [number(value, 1) for value in shown["percentile"]],
            "Driven by": shown["drivers"].str.replace(",", ", "),
        }
    )
    keys = {"Position": shown["locus"], "p": -shown["mlog10p"], "Weighted p": -shown["weighted_mlog10p"]}
    keys |= {"Weight": shown["weight"], "Percentile": shown["percentile"]}
    extent = f"{MOST_ROWS:,} of the loci" if len(loci) > MOST_ROWS else "The loci"
    section.sortable_table(table, f"{extent} of loci/{name}.tsv, on the input's own build. Headings sort.", keys)


def _place(lead: pd.Series) -> str:
    return f"{lead['input_chrom']}:{lead['input_pos']:,}" if lead["input_pos"] else MISSING


def _locus_caption(view: LocusView, build: str) -> str:
    lead = view.lead
    name = lead["id"] if pd.notna(lead["id"]) else _place(lead)
    gene = f", near {lead['gene']}" if pd.notna(lead["gene"]) else ""
    return (
        f"{lead['status'].capitalize()}: {name} (◇){gene}, with p = {p_text(lead['mlog10p'], 1)} and weight "
        f"{lead['weight']:.2f}. Below are the annotations that follow the score most closely here, at each variant. "
        f"Positions are on {build}."
    )
