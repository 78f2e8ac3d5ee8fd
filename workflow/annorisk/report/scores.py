"""The section on a user's own variants."""

from typing import Any

import pandas as pd

from annorisk.config.scoring import CHOSEN
from annorisk.ranking.summary import SMALL_P, Summary
from annorisk.report.section import Section
from annorisk.report.wording import fit_label, number

_QUARTILES = ["0 to 25", "25 to 50", "50 to 75", "75 to 100"]


def scores_section(
    name: str, summary: Summary, about: dict[str, Any], choices: pd.DataFrame | None, simulated: bool
) -> Section:
    """`about` describes the saved model, and `choices` how it was chosen, if it was."""
    section = Section(f"Scores: {name}", order=62, simulated=simulated)
    scored = summary.rows - summary.reasons.total()
    high = summary.quartiles["variants"].iloc[-1] / scored
    section.answer.append(
        f"{scored:,} of {summary.rows:,} rows have a score, in scores/{name}.tsv.gz. "
        f"{high:.0%} of them lie in the top quarter of the control pool's scores."
    )
    section.text(_model_sentence(about))
    if about["protocol"] == "paper":
        section.warning("A model of the paper protocol has seen every chromosome, and perhaps these very loci.")
    section.bullets([f"{count:,} rows have no score: {reason}." for reason, count in summary.reasons.most_common()])

    quartiles = summary.quartiles
    table = pd.DataFrame({"Percentile": _QUARTILES, "Variants": quartiles["variants"]})
    caption = "The variants by the control pool's quartiles."
    if quartiles["tested"].any():
        table[f"Share with p ≤ {SMALL_P:g}"] = quartiles["small_p"] / quartiles["tested"]
        caption += " In a whole GWAS, a share that rises with the score shows that the scores help."
    section.table(table, caption)
    section.table(_top_table(summary.top), "On the input's own build.", folded="The highest scores")
    if choices is not None:
        section.table(_choice_table(choices), "Inner AUC of each candidate. * is chosen.", folded="The choice of model")
    return section


def _model_sentence(about: dict[str, Any]) -> str:
    if about["model"] != CHOSEN:
        label = fit_label(about["annotations"], about["model"])
        return f"The model is {label}, trained on {about['source']} under {about['protocol']}."
    return (
        f"The model was trained on {about['source']}, with the annotation set and algorithm that did best on inner "
        f"folds. On held-out chromosomes it tells hits from unmatched controls with an AUC of {number(about['auc'])}. "
        "Each variant is scored by the fit that never saw its chromosome."
    )


def _top_table(top: pd.DataFrame) -> pd.DataFrame:
    names = {"id": "ID", "input_chrom": "Chromosome", "input_pos": "Position", "score": "Score"}
    names |= {"percentile": "Percentile", "drivers": "Driven by"}
    return top[list(names)].rename(columns=names)


def _choice_table(choices: pd.DataFrame) -> pd.DataFrame:
    cells = choices.assign(
        Candidate=[fit_label(*pair) for pair in zip(choices["annotations"], choices["model"], strict=True)],
        column=("Without fold " + choices["fold"].astype(str)).replace("Without fold all", "All rows"),
        cell=choices["inner_auc"].map(number) + choices["chosen"].map({True: " *", False: ""}),
    )
    return cells.pivot_table("cell", "Candidate", "column", "first", sort=False).reset_index()
