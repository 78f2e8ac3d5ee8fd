"""A cohort's section of the report. It leads with new people, and says of every other number what it is."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from annorisk.report.risk_figures import NAMES, calibration_figure, gain_figure, roc_figure, shrinkage_figure
from annorisk.report.risk_tables import likeliest_genes, new_people_table, published_table, signed, top_ten
from annorisk.report.section import Section

Tables = Mapping[str, pd.DataFrame]

INFLATED_SPREAD = 1.15
COUNTS = "After a gene come its variants with MAF under 0.01, from 0.01 to 0.05, and above."
ROC_TITLES = {"both": "Covariates and genes", "genes": "Genes only"}


def cohort_section(
    name: str,
    protocols: Mapping[str, Tables],
    facts: Mapping[str, Any],
    folder: Path,
    causal: Collection[str] = (),
    simulated: bool = False,
) -> Section:
    """`facts` describes the cohort and its saved model. `causal` names the genes of a known truth."""
    new = protocols["new_people"]
    section = Section(f"Risk prediction: {name}", [verdict(name, new, facts)], order=70, simulated=simulated)
    replicates = f" in each of {facts['replicates']} replicates" if facts["replicates"] > 1 else ""
    section.text(
        f"The cohort has {facts['people']:,} people, {facts['case_share']:.0%} of them cases{replicates}, and "
        f"{facts['variants']:,} variants in {facts['genes']:,} genes. "
        f"Covariates: {', '.join(facts['covariates']) or 'none'}. {_ancestry(new['facts'])}"
    )
    section.text(section.answer[0])
    section.text(_saved_model(name, facts))
    _new_people(section, new, facts, folder)
    _genes(section, protocols, folder, causal)
    for protocol, describe in (("replicates", _replicates), ("one_replicate", _one_replicate)):
        if "auc" in protocols.get(protocol, {}):
            describe(section, protocols[protocol], folder, causal)

    problems = pd.concat(tables["problems"] for tables in protocols.values()).drop_duplicates()
    notes = [f"{NAMES.get(model, model)} was not run. {problem}" for model, problem in problems.to_numpy()]
    if facts["unreliable"]:
        notes.append(
            f"{facts['unreliable']:,} variants are not used: they lack a call for most people, or more often for "
            "cases than for controls, or the reverse."
        )
    if facts["unreliable"] > facts["variants"] / 10:
        section.warning(f"{notes[-1]} That is over a tenth of them: were cases and controls sequenced apart?")
    if any(
        tables["facts"].get("stopped_short", pd.Series()).any() for tables in protocols.values() if "facts" in tables
    ):
        notes.append("Efron’s target error of 0.025 was not reached, so the rules stop at 200 genes.")
    section.bullets([*facts["notes"], *notes], folded="What was left out, and other notes")
    return section


def verdict(name: str, tables: Tables, facts: Mapping[str, Any]) -> str:
    rows = tables["auc"].set_index(["model", "features"])
    base, rule = rows.loc["covariates_ancestry", "covariates"], rows.loc[facts["rule"], "both"]
    gain = f"a gain of {signed(rule['gain'])} (95% interval {signed(rule['gain_low'])} to {signed(rule['gain_high'])})"
    numbers = f"on new people the AUC is {base['auc']:.3f} without them and {rule['auc']:.3f} with them, {gain}"
    genetic = "SNPs" if facts["only_snps"] else "variants"
    known = "the covariates" + " and ancestry" * bool(tables["facts"]["components"].any())
    if rule["gain_low"] > 0:
        return f"In the cohort {name}, the {genetic} add to {known}: {numbers}."
    return f"In the cohort {name}, the {genetic} add nothing to {known}, as far as it can show: {numbers}."


def _ancestry(facts: pd.DataFrame) -> str:
    own = facts[facts["model"] == "covariates_ancestry"]
    low, high = own["components"].min(), own["components"].max()
    if high:
        return f"Ancestry is {low:.0f}{f' to {high:.0f}' * int(high > low)} principal component{'s' * int(high > 1)}."
    if own["ancestry_measured"].all():
        return "No principal component of ancestry stands out from noise, so none is used."
    return "Ancestry was not measured from the genotypes, so only the covariates can stand for it."


def _saved_model(name: str, facts: Mapping[str, Any]) -> str:
    genes = f"weights {facts['weighted']:,} variants" if facts["weighted"] else "uses no genetic weights"
    if facts["genes_with_unseen"]:
        genes += f", and variants that it never saw in {facts['genes_with_unseen']:,} genes"
    risk = "absolute and relative risk" if facts["prevalence"] else "relative risk only, since no prevalence is given"
    return (
        f"The saved model, risk/{name}/model.npz, is the rule {NAMES[facts['rule']]} fitted to everybody. "
        f"It {genes}. With it, annorisk predict gives {risk}."
    )


def _new_people(section: Section, tables: Tables, facts: Mapping[str, Any], folder: Path) -> None:
    auc = tables["auc"]
    section.table(
        new_people_table(auc),
        "New people: each is scored by a model that saw neither them nor their relatives. In brackets are 95% "
        "intervals. The gain is over covariates and ancestry; genes alone can score well through ancestry.",
    )
    section.figure(gain_figure(auc), folder / "gain", "What the genes add on new people, with 95% intervals.")
    section.figure(
        calibration_figure(tables["calibration"], ["covariates_ancestry", facts["rule"]]),
        folder / "calibration",
        "Calibration on new people, in tenths of predicted risk with 95% intervals, at this cohort’s share of cases. "
        "A slope under 1 means that predictions are too extreme.",
    )
    for features, title in ROC_TITLES.items():
        figure = roc_figure(tables["roc"], auc, features, f"{title}, on new people")
        caption = f"{title}: ROC curves on new people, with their AUCs."
        section.figure(figure, folder / f"roc_new_people_{features}", caption, folded="ROC curves on new people")


def _genes(section: Section, protocols: Mapping[str, Tables], folder: Path, causal: Collection[str]) -> None:
    fold, new = "The top genes", protocols["new_people"]
    tables = protocols["replicates"] if "top" in protocols.get("replicates", {}) else new
    section.text(
        f"A high rank is no test of association. {COUNTS}{' ★ marks a truly causal gene.' * bool(causal)}", folded=fold
    )
    if len(likeliest := likeliest_genes(new["top"], causal)):
        section.table(likeliest, "Adjusted: the genes likeliest to act, given covariates and ancestry.", folded=fold)
    for models, caption in (
        (("eb", "web", "jc"), "published rules"),
        (("eb", "forest", "logistic"), "EB and comparators"),
    ):
        if len(table := top_ten(tables["top"], models, causal)) and (table.shape[1] > 2 or "web" in models):
            section.table(table, f"The top ten of covariates and genes together: {caption}.", folded=fold)
    if len(tables.get("shrinkage", ())):
        caption = "Each gene’s z, marked by a tick, is pulled towards zero. JC’s curve is its non-synonymous one."
        section.figure(shrinkage_figure(tables["shrinkage"]), folder / "shrinkage", caption, folded=fold)
        spreads = tables["facts"].groupby("model", sort=False)["z_spread"].mean().dropna()
        listed = ", ".join(f"{NAMES[model]} {spread:.2f}" for model, spread in spreads.items())
        sentence = f"The spread of the genes’ z, which is 1 where most genes do nothing: {listed}."
        if spreads.get("eb", spreads.min()) > INFLATED_SPREAD:
            section.warning(
                f"{sentence} It is inflated, often by ancestry, which only Adjusted allows for.", folded=fold
            )
        else:
            section.text(sentence, folded=fold)


def _replicates(section: Section, tables: Tables, folder: Path, causal: Collection[str]) -> None:
    fold = "The published protocol, which tests on the same people"
    section.warning(
        "Training and test replicates hold the same people, so genes can score well by recognising them, with no "
        "genetic effect at all. Do not quote these numbers as accuracy.",
        folded=fold,
    )
    caption = "The same people in other replicates: means and standard errors over the splits."
    section.table(published_table(tables["auc"]), caption, folded=fold)
    for features, title in ROC_TITLES.items():
        figure = roc_figure(tables["roc"], tables["auc"], features, f"{title}, on the same people as in training")
        caption = f"{title}: ROC curves on the same people, with their AUCs."
        section.figure(figure, folder / f"roc_replicates_{features}", caption, folded=fold)


def _one_replicate(section: Section, tables: Tables, folder: Path, causal: Collection[str]) -> None:
    fold = "The published comparison within one replicate"
    caption = "Trained on one replicate and tested on its held-out people: means and standard errors over replicates."
    section.table(published_table(tables["auc"]), caption, folded=fold)
    if len(table := top_ten(tables["top"], ("eb", "forest"), causal)):
        section.table(table, f"The top ten from single replicates. {COUNTS}", folded=fold)
