"""Scored variants as the user's own file has them, which is how other tools must meet them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annorisk.formats.store import iter_frames, read_frame
from annorisk.formats.text import FilePath

_COLUMNS = {
    **{f"input_{name}": name for name in ("chrom", "pos", "ref", "alt", "a1", "a2")},
    **{name: f"study_{name}" for name in ("chrom", "pos")},
    **{name: name for name in ("line", "id", "z", "n", "score", "percentile", "reason")},
}


@dataclass(frozen=True)
class ScoredFile:
    scores: FilePath
    weights: FilePath | None = None

    def __iter__(self) -> Iterator[pd.DataFrame]:
        """Blocks in the input's order and on its build, indexed by row. `pos` is 0 where there is none.

        With weights, a row that is not `weighed` has the mean `weight` of those that are, which favours nothing.
        """
        weights = read_frame(self.weights)["weight"].to_numpy() if self.weights else None
        neutral = None if weights is None else np.float32(np.nanmean(weights, dtype=float))
        start = 0
        for stored in iter_frames(self.scores, list(_COLUMNS)):
            block = stored.rename(columns=_COLUMNS).set_axis(pd.RangeIndex(start, start + len(stored)))
            start += len(block)
            block["additive"] = block.pop("reason") != "not the additive test"
            if weights is not None:
                weight = pd.Series(weights[block.index], index=block.index)
                block = block.assign(weight=weight.fillna(neutral), weighed=weight.notna())
            yield block
