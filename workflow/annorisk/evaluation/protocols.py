"""Which rows a protocol uses, and which of them it tests on."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from annorisk.variants.candidates import require_both_classes
from annorisk.variants.chromosomes import genome_position
from annorisk.variants.ledger import Ledger
from annorisk.variants.matching import matched
from annorisk.variants.properties import shared_properties

TEST_SHARE = 0.4
FOLDS = 5
LOCUS_BP = 1_000_000


def draw(
    candidates: pd.DataFrame,
    name: str,
    protocol: str,
    controls_per_hit: int,
    match: Sequence[str] | None,
    seed: int,
    ledger: Ledger,
) -> pd.DataFrame:
    """A protocol's hits and controls, each with its test `fold` and its `locus`."""
    about, variants = candidates.attrs, pd.DataFrame(dict(candidates.items()))
    notes = list(about["notes"])
    rng = np.random.default_rng([seed, *protocol.encode()])
    properties = shared_properties(variants, about["kind"], match)
    if protocol != "paper":
        variants = ledger.drop(variants, ~variants["lead"], "the same signal as a stronger hit")
        variants["fold"] = chromosome_folds(variants)

    if "match_group" in variants:
        notes.append("The table brings its own matched groups, so its rows are used as they are.")
    elif protocol == "held_out":
        # Controls near hits share their chromosomes already, and are too few to be matched within each.
        within = "fold" if about["kind"] == "disease" else "chrom"
        variants = _keep_matched(variants, matched(variants, [within, *properties], controls_per_hit, rng), ledger)
    elif about["kind"] != "labelled":
        controls = variants.index[variants["label"] == 0]
        undrawn = rng.permutation(controls)[controls_per_hit * (len(variants) - len(controls)) :]
        variants = ledger.drop(variants, variants.index.isin(undrawn), "not drawn as a control")

    if protocol == "paper":
        variants["fold"] = random_split(variants["label"], rng)
    variants = variants.drop(columns="lead").assign(locus=genome_position(variants) // LOCUS_BP)
    variants.attrs = about | {"matched_on": properties, "steps": ledger.steps(about["steps"]), "notes": notes}
    require_both_classes(variants, name)
    return variants


def random_split(labels: pd.Series, rng: np.random.Generator) -> pd.Series:
    """Fold 1 for two in five of each class; the others only train."""
    by_class = pd.Series(rng.random(len(labels)), index=labels.index).groupby(labels)
    return (by_class.rank(method="first") <= (by_class.transform("size") * TEST_SHARE).round()).astype(int)


def chromosome_folds(variants: pd.DataFrame) -> pd.Series:
    """Whole chromosomes in up to five folds of about as many hits each."""
    hits = variants.groupby("chrom")["label"].sum().sort_values(ascending=False, kind="stable")
    loads = np.zeros(max(min(FOLDS, (hits > 0).sum()), 1))
    fold_of = {}
    for chrom, count in hits.items():
        fold_of[chrom] = loads.argmin() + 1
        loads[loads.argmin()] += count
    return variants["chrom"].map(fold_of).astype(int)


def _keep_matched(variants: pd.DataFrame, chosen: pd.Series, ledger: Ledger) -> pd.DataFrame:
    variants = ledger.drop(variants, ~chosen & (variants["label"] == 1), "a hit without matching controls")
    return ledger.drop(variants, ~chosen[variants.index], "not drawn as a matched control")
