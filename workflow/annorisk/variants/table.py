"""Order, identity and repeats in the variant table."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from annorisk.variants.chromosomes import genome_position
from annorisk.variants.ledger import Ledger
from annorisk.variants.nearby import distance_to


def in_genome_order(variants: pd.DataFrame) -> pd.DataFrame:
    """Sorted and numbered afresh, so that nothing later depends on the order of the input's rows."""
    sites = genome_position(variants)
    keys = [sites]
    if len(np.unique(sites)) < len(sites):
        keys = [variants[name].rank(method="dense", na_option="top").to_numpy() for name in ("alt", "ref")] + keys
    return variants.iloc[np.lexsort(keys)].reset_index(drop=True)


def is_among(variants: pd.DataFrame, others: pd.DataFrame) -> np.ndarray:
    """Whether each variant is at the position of one of the others."""
    return distance_to(variants, others) == 0


def is_named_in(variants: pd.DataFrame, ids: pd.Series) -> np.ndarray:
    """As `isin` on their `id`, which would loop over the IDs in Python."""
    known = pa.array(ids.dropna(), pa.large_string())
    return pc.is_in(pa.array(variants["id"], pa.large_string()), known).to_numpy(zero_copy_only=False)


def distinct(variants: pd.DataFrame, ledger: Ledger, by_position: bool = False) -> pd.DataFrame:
    """One row for each variant, or each position: the most significant, chosen by content and never by order."""
    key = ["chrom", "pos"] if by_position else ["chrom", "pos", "ref", "alt"]
    repeated = variants[pd.Series(genome_position(variants)).duplicated(keep=False).to_numpy()]
    preferences = pd.DataFrame(
        {
            "weakness": -repeated.get("mlog10p", 0),
            **repeated[[name for name in ("preference", "feature") if name in repeated]],
            "unknowns": repeated.isna().sum(axis=1),
            **repeated[repeated.columns.difference(["source", "line"])],
        }
    )
    order = preferences.sort_values(list(preferences.columns), kind="stable").index
    surplus = order[repeated.loc[order].duplicated(key)]
    return ledger.drop(variants, variants.index.isin(surplus), "a repeat of another row's variant")
