"""Scored variants as the user's own file has them, which is how other tools must meet them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow.parquet

from annorisk.formats.store import read_frame
from annorisk.formats.text import FilePath

BLOCK_ROWS = 250_000
_COLUMNS = {
    **{f"input_{name}": name for name in ("chrom", "pos", "ref", "alt", "a1", "a2")},
    **{name: f"study_{name}" for name in ("chrom", "pos")},
    **{name: name for name in ("line", "id", "z", "n", "score", "percentile", "reason")},
}


@dataclass(frozen=True)
class ScoredFile:
    scores: FilePath
    weights: FilePath | None = None
    lifted: bool = False
    """The file is on another build than the study."""

    def __iter__(self) -> Iterator[pd.DataFrame]:
        """Blocks in the input's order, indexed by row. `pos` is 0 where there is none.

        With weights, a row that is not `weighed` has the mean `weight` of those that are, which favours nothing.
        """
        weights = read_frame(self.weights)["weight"].to_numpy() if self.weights else None
        neutral = None if weights is None else np.float32(np.nanmean(weights, dtype=float))
        start = 0
        for batch in pyarrow.parquet.ParquetFile(self.scores).iter_batches(BLOCK_ROWS, columns=list(_COLUMNS)):
            block = batch.to_pandas().rename(columns=_COLUMNS).set_axis(pd.RangeIndex(start, start + len(batch)))
            start += len(block)
            block["additive"] = block.pop("reason") != "not the additive test"
            if weights is not None:
                weight = pd.Series(weights[block.index], index=block.index)
                block = block.assign(weight=weight.fillna(neutral), weighed=weight.notna())
            if not self.lifted:
                # A row that came with only an rsID has the position that scoring found for it.
                block = block.assign(chrom=block["study_chrom"], pos=block["study_pos"])
            yield block
