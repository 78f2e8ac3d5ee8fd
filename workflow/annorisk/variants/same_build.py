"""Refuses two inputs whose shared rsIDs mostly lie at different positions."""

import numpy as np
import pandas as pd

from annorisk.errors import InputError
from annorisk.variants.intervals import expand_ranges
from annorisk.variants.table import is_named_in


class PlacedIds:
    """One input's rsIDs, hashed once for all blocks of the other."""

    def __init__(self, variants: pd.DataFrame) -> None:
        placed = variants["id"].str.startswith("rs") & (variants["pos"] > 0)
        rows = variants.loc[placed, ["id", "chrom", "pos", "source", "line"]].reset_index(drop=True)
        codes, ids = pd.factorize(rows["id"])
        self._ids, self._rows = pd.Index(ids, dtype=object), rows.iloc[np.argsort(codes, kind="stable")]
        self._starts = np.bincount(codes + 1, minlength=1).cumsum()  # of each ID's rows

    def check(self, others: pd.DataFrame) -> None:
        places = self._ids.get_indexer(pd.Index(others["id"], dtype=object))
        shared = np.flatnonzero((places >= 0) & (others["pos"].to_numpy() > 0))
        other, own = expand_ranges(self._starts[places[shared]], self._starts[places[shared] + 1])
        theirs = {f"{name}_other": others[name].array[shared[other]] for name in ("pos", "source")}
        pairs = self._rows.iloc[own].assign(**theirs)
        differing = pairs[pairs["pos"] != pairs["pos_other"]]
        if differing["id"].nunique() >= 3 and len(differing) > len(pairs) / 2:
            row = differing.sort_index(kind="stable").iloc[0]
            raise InputError(
                f"{row['id']} comes to lie at {row['chrom']}:{row['pos']}, but {row['source_other']} has it at "
                f"{row['pos_other']}, and {len(differing):,} of {len(pairs):,} shared rsIDs differ likewise. One of "
                "the two is not on the `build` given for it (the GWAS Catalog has been on GRCh38 since 2014)",
                row["source"],
                int(row["line"]),
            )


def check_same_build(variants: pd.DataFrame, others: pd.DataFrame) -> None:
    PlacedIds(variants).check(others[is_named_in(others, variants["id"])])
