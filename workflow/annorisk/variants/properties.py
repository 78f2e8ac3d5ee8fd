"""What hits and controls may differ in for reasons other than function: the things to match on."""

from collections.abc import Sequence

import pandas as pd

from annorisk.variants.genes import gene_region, tss_distance

CONTINUOUS = ("maf", "ld_score", "partners", "tss_distance")

_BY_KIND = {
    "catalogue": ("maf", "ld", "tss_distance"),
    # Disease variants are rare by their nature, so matching on frequency would leave no controls.
    "disease": ("consequence", "tss_distance"),
    "lists": ("consequence", "maf", "ld", "tss_distance"),
    "labelled": ("consequence", "maf", "ld", "tss_distance"),
}


def add_gene_properties(variants: pd.DataFrame, genes: pd.DataFrame | None, kind: str) -> list[str]:
    """Add `tss_distance` and `consequence` where the inputs do not give both classes their own. Returns notes."""
    notes = []
    if "consequence" in variants:
        hits, controls = (variants["consequence"][variants["label"] == label] for label in (1, 0))
        # Two files may name consequences in different words, which would tell the classes apart.
        if not both_have(variants, "consequence") or hits.isin(controls.dropna()).mean() < 0.25:
            del variants["consequence"]
    if genes is None:
        return ["There is no gene model, so controls are not matched on the distance to a start site."]
    if not both_have(variants, "tss_distance"):
        variants["tss_distance"] = tss_distance(variants, genes)
    if kind != "catalogue" and "consequence" not in variants:
        variants["consequence"] = gene_region(variants, genes)
        notes.append(
            "The two classes bring no common consequence column, so the gene model's region stands in for it. "
            "Within coding sequence, that does not tell missense, nonsense and synonymous variants apart."
        )
    return notes


def shared_properties(variants: pd.DataFrame, kind: str, asked: Sequence[str] | None) -> list[str]:
    """The columns to match on. A property counts only if both classes have it."""
    names = _BY_KIND[kind] if asked is None else asked
    columns = (column for name in names for column in (("ld_score", "partners") if name == "ld" else (name,)))
    return [column for column in columns if both_have(variants, column)]


def both_have(variants: pd.DataFrame, column: str) -> bool:
    return column in variants and variants[column].notna().groupby(variants["label"]).mean().min() >= 0.5
