"""What became of a scored file, in a few numbers."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annorisk.variants.hits import at_most

TOP = 20
SMALL_P = 1e-3


@dataclass
class Summary:
    rows: int
    reasons: Counter[str]
    """How many rows have no score, by reason."""
    top: pd.DataFrame
    quartiles: pd.DataFrame
    """For each quartile of the control pool's scores: its `variants`, those `tested`, and those with `small_p`."""


def summarise(blocks: Iterable[pd.DataFrame]) -> Summary:
    rows, reasons, tops, counts = 0, Counter[str](), [], np.zeros((3, 4), int)
    for block in blocks:
        rows += len(block)
        reasons.update(block["reason"].value_counts().to_dict())
        scored = block[block["score"].notna()]
        tops.append(scored.nlargest(TOP, "score"))
        quartile = (scored["percentile"] // 25).clip(upper=3).astype(int)
        kinds = (quartile, quartile[scored["mlog10p"].notna()], quartile[at_most(scored["mlog10p"], SMALL_P)])
        counts += [np.bincount(kind, minlength=4) for kind in kinds]
    quartiles = pd.DataFrame(counts.T, columns=["variants", "tested", "small_p"])
    return Summary(rows, reasons, pd.concat(tops).nlargest(TOP, "score"), quartiles)
