"""Variants and test scores with a planted truth, in the form that the fitting jobs leave them."""

import numpy as np
import pandas as pd

from annorisk.evaluation.classifier import Outcome, evaluate_classifier

FEATURES = ["<b>x</b>", "$x$", r"$\frac$", "_first", "dnase", "tfbs"]


def labelled_variants(protocol, rows=1200, seed=0, **attrs):
    random = np.random.default_rng(seed)
    locus = np.arange(rows) // 4
    variants = pd.DataFrame(
        {
            "chrom": (locus % 22 + 1).astype(str),
            "pos": np.arange(rows) * 100 + 1,
            "id": [f"rs{number}" for number in range(rows)],
            "ref": "A",
            "alt": "G",
            "label": (random.random(rows) < 0.2).astype(int),
            "fold": (random.random(rows) < 0.4).astype(int) if protocol == "paper" else locus % 22 % 5 + 1,
            "locus": locus,
            "consequence": random.choice(["missense", "intronic"], rows),
        },
        index=random.permutation(rows) * 3,
    )
    steps = [{"step": "Read", "hits": int(variants["label"].sum()), "controls": rows}]
    matched_on = [] if protocol == "paper" else ["maf", "tss_distance"]
    variants.attrs = {"title": "ClinVar against ESP", "published": None, "steps": steps, "matched_on": matched_on}
    variants.attrs |= attrs
    return variants


def outcome(variants, protocol, annotations, model, shift, seed=0, **attrs):
    """Normal scores, `shift` higher among hits. A shift of None is a fit that failed."""
    random = np.random.default_rng([seed, *f"{annotations}{model}".encode()])
    tested = variants[variants["fold"] > 0]
    scores = pd.DataFrame({"score": random.normal(size=len(tested)) + (shift or 0) * tested["label"]})
    scores.attrs = {"annotations": annotations, "model": model, "protocol": protocol, "problem": None} | attrs
    if shift is None:
        scores.attrs["problem"] = "No column varies."
        return Outcome(scores[:0], pd.DataFrame(columns=["feature", "measure", "value"]))
    if model == "baseline":
        return Outcome(scores)
    scores.attrs |= {"train_auc": 0.8, "seconds": 1 + random.random(), "peak_mib": 200.0, "tuned": [{"alpha": 0.5}]}
    scores.attrs |= {"columns": 6, "varying": 6, "non_zero": 5}
    measures = ["scaled_coefficient", "coefficient"] if model == "elastic_net" else ["gini"]
    values = [(feature, measure, random.normal()) for measure in measures for feature in FEATURES]
    return Outcome(scores, pd.DataFrame(values, columns=["feature", "measure", "value"]))


def evaluated(shifts, protocols=("held_out",), rows=1200, **attrs):
    """The tables of a classifier whose fits have these shifts, by (annotations, model)."""
    variants = {protocol: labelled_variants(protocol, rows, **attrs) for protocol in protocols}
    outcomes = [outcome(variants[p], p, *fit, shift) for p in protocols for fit, shift in shifts.items()]
    return evaluate_classifier("hgmd", variants, outcomes)


def replication_inputs(fits, rows=400, effect=1.5, seed=0, protocols=("paper", "held_out")):
    """The later p follows a hidden value by `effect`, and each fit's score follows that value."""
    random = np.random.default_rng(seed)
    hidden, earlier = random.normal(size=rows), random.uniform(6, 7.3, rows)
    later = np.abs(earlier + 0.5 + effect * hidden + 2 * random.normal(size=rows))
    columns = {"mlog10p_earlier": earlier, "mlog10p_later": later, "lead": np.arange(rows) % 2 == 0}
    variants = pd.DataFrame(columns, index=random.permutation(rows) * 3)
    variants.attrs = {"steps": [{"step": "In the window", "variants": rows}], "notes": []}
    scores = pd.concat(
        pd.DataFrame({"row": variants.index, "annotations": annotations, "model": model, "protocol": protocol}).assign(
            score=hidden + random.normal(size=rows) / 2
        )
        for protocol in protocols
        for annotations, model in fits
    )
    return variants, scores.reset_index(drop=True)
