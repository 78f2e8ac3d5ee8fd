"""The columns that come from the variant table itself, and not from an annotation set."""

import pandas as pd

from annorisk.errors import CannotFit
from annorisk.variants.chromosomes import chromosome_rank
from annorisk.variants.properties import both_have

FREQUENCY_AND_LD = ("maf", "ld_score", "partners")


def baseline_features(name: str, variants: pd.DataFrame) -> pd.DataFrame:
    if name == "position":
        columns = {"chromosome": chromosome_rank(variants["chrom"]), "position": variants["pos"]}
        return pd.DataFrame(columns, index=variants.index, dtype=float)
    properties = variants.attrs["matched_on"] if name == "confounders" else variants.columns.intersection([name])
    if not len(properties):
        raise CannotFit("Hits and controls share none of the properties that this baseline is made of.")
    return pd.get_dummies(variants[properties], dtype=float).astype("float32")


def ranking_properties(variants: pd.DataFrame) -> list[str]:
    """In ranking a GWAS, frequency and LD are honest predictors. Under the other protocols they are confounders."""
    if variants.attrs["kind"] != "catalogue":
        return []
    return [name for name in FREQUENCY_AND_LD if both_have(variants, name)]


def with_ranking_features(features: pd.DataFrame, variants: pd.DataFrame) -> pd.DataFrame:
    return beside(features, variants[ranking_properties(variants)])


def beside(features: pd.DataFrame, properties: pd.DataFrame) -> pd.DataFrame:
    """A feature that has a property's name keeps its place under another."""
    return features.rename(columns={name: f"{name}_" for name in properties}).join(properties.astype("float32"))
