"""The account of a stage: every row that it drops, with the reason, and the counts that are left."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pyarrow as pa

from annorisk.formats.store import frame_writer, iter_frames
from annorisk.formats.text import FilePath

_TEXT = pa.large_string()
_SCHEMA = pa.schema(
    {
        "source": _TEXT,
        "line": pa.int64(),
        "id": _TEXT,
        "chrom": _TEXT,
        "pos": pa.int64(),
        "reason": _TEXT,
        "input_pos": pa.int64(),
        "analysis": _TEXT,
    }
)

Step = dict[str, str | int]


class Ledger:
    def __init__(self, write: Callable[[pd.DataFrame], None], analysis: str) -> None:
        self._write, self._analysis = write, analysis
        self._entered: Counter[str] = Counter()
        self._dropped: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def enter(self, variants: pd.DataFrame) -> None:
        self._entered.update(_count(variants))

    def drop(self, variants: pd.DataFrame, unwanted: pd.Series | np.ndarray, reason: str) -> pd.DataFrame:
        """Record the unwanted rows, and return the others."""
        if not unwanted.any():
            return variants
        dropped = variants.loc[unwanted, variants.columns.intersection([*_SCHEMA.names, "label"])]
        self._dropped[reason].update(_count(dropped))
        self._write(dropped.assign(reason=reason, analysis=self._analysis))
        return variants[~unwanted]

    def drop_unusable(self, variants: pd.DataFrame) -> pd.DataFrame:
        """Drop the rows in which a reader found a `problem`."""
        for problem in sorted(variants["problem"].dropna().unique()):
            variants = self.drop(variants, variants["problem"] == problem, problem)
        return variants.drop(columns="problem")

    def steps(self, earlier: Sequence[Step] = ()) -> list[Step]:
        """The counts left after each reason, continuing those of an earlier stage."""
        steps = list(earlier) or [{"step": "Rows read", **self._entered}]
        for reason, counts in self._dropped.items():
            left = {name: int(count) - counts[name] for name, count in steps[-1].items() if name != "step"}
            steps.append({"step": f"Less: {reason}", **left})
        return steps


@contextmanager
def open_ledger(path: FilePath, analysis: str) -> Iterator[Ledger]:
    with frame_writer(path, _SCHEMA) as write:
        yield Ledger(write, analysis)


def dropped_rows(ledgers: Iterable[FilePath]) -> Iterator[pd.DataFrame]:
    """The rows of some ledgers as users get them, in blocks."""
    yield _SCHEMA.empty_table().to_pandas()
    for path in ledgers:
        for block in iter_frames(path):
            yield block.assign(
                **{name: block[name].astype("Int64").mask(block[name] == 0) for name in ("pos", "input_pos")}
            )


def _count(variants: pd.DataFrame) -> dict[str, int]:
    if "label" not in variants:
        return {"variants": len(variants)}
    hits = int((variants["label"] == 1).sum())
    return {"hits": hits, "controls": len(variants) - hits}
