"""Scored variants as users get them."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd


def for_users(blocks: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    """The table of scores, on the input's own build."""
    for block in blocks:
        yield pd.DataFrame(
            {
                "chrom": block["input_chrom"],
                "pos": block["input_pos"].astype("Int64").mask(block["input_pos"] == 0),
                "id": block["id"],
                "score": block["score"].astype(np.float32),
                "percentile": block["percentile"].round(3),
                "drivers": block["drivers"],
                "reason": block["reason"],
                "ref": block["input_ref"],
                "alt": block["input_alt"],
                "effect_allele": block["input_a1"],
                "other_allele": block["input_a2"],
                "mlog10p": block["mlog10p"].astype(np.float32),
                "line": block["line"],
            }
        )
