"""The files that were written for other tools, and the models behind them."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from annorisk.config.scoring import EXPORTS, ModelName
from annorisk.ranking.priors import HIGHEST_WEIGHT, UNIFORM_SHARE
from annorisk.report.section import Section
from annorisk.report.wording import listing, model_label, number

About = Mapping[str, Any]


def exports_section(
    name: str,
    counts: Mapping[str, Mapping[str, int]],
    ranking: ModelName,
    prior: About | None,
    weights: pd.Series | None,
    waiting: Sequence[str] = (),
    simulated: bool = False,
) -> Section:
    """`counts` holds what each tool's writer returned. `prior` is the `about` of the model that gave `weights`."""
    section = Section(f"Exports: {name}", order=66, simulated=simulated)
    rows = [
        {
            "For": EXPORTS[tool].label,
            "Files": ", ".join(EXPORTS[tool].files),
            "Classifier": prior["classifier"] if prior and EXPORTS[tool].takes_priors else ranking.classifier,
            "Rows": "; ".join(f"{count:,} {fate}" for fate, count in fates.items() if count),
        }
        for tool, fates in counts.items()
    ]
    section.table(pd.DataFrame(rows), f"In exports/{name}/ of the results folder.")
    if any(not EXPORTS[tool].takes_priors for tool in counts):
        section.text(f"Scores and ranks come from the model that ranks {name}: {'/'.join(ranking)}.")
    if prior and weights is not None:
        _describe_prior(section, prior)
        if unweighed := int(weights.isna().sum()):
            say = section.warning if unweighed > len(weights) / 2 else section.text
            say(
                f"{unweighed:,} of {len(weights):,} rows have no place or annotations, and got the others' mean weight."
            )
    if waiting:
        tools = listing([EXPORTS[tool].label for tool in waiting])
        section.warning(f"Nothing was written for {tools}: the model for priors waits for a missing file.")
    return section


def _describe_prior(section: Section, about: About) -> None:
    algorithms = listing([model_label(algorithm) for algorithm in about["algorithms"]])
    section.text(
        f"Prior weights come from classifier {about['classifier']} ({about['source']}; {about['hits']:,} hits and "
        f"{about['controls']:,} controls): {algorithms} on {listing(about['parts'])}, without proxies or context. "
        f"Its AUC on held-out chromosomes is {number(about['auc'])}. The weights are relative, and no probabilities. "
        f"They lie between {UNIFORM_SHARE:g} and {HIGHEST_WEIGHT:g} (for regenie, divided by {HIGHEST_WEIGHT:g})."
    )
    if not about["calibration"]["slope"]:
        section.warning("On held-out chromosomes this model did not clearly beat chance, so all weights are equal.")
    if about["from_catalog"]:
        section.warning(
            "These priors were learnt from the GWAS Catalog, as `prior_model` asks. Catalog hits mostly tag the causal "
            "variant, and may include this GWAS's own. Use a classifier of causal variants for fine-mapping."
        )
    elif about["kind"] == "lists":
        section.warning(
            "The controls come from the whole genome, so the model may have learnt which regions hold hits. "
            "Set `controls_within_bp` on the classifier, so that it learns which variant of a locus is causal."
        )
