"""`prior_weights` for SuSiE."""

from collections import Counter
from collections.abc import Iterable, Iterator

import pandas as pd

from annorisk.formats.atomic import atomic
from annorisk.formats.bare_rows import Counts, append_rows
from annorisk.formats.store import write_table
from annorisk.formats.text import FilePath

_KEYED = {
    **{name: name for name in ("chrom", "pos", "id", "ref", "alt")},
    **{"a1": "effect_allele", "a2": "other_allele", "z": "z", "weight": "prior_weight"},
    **{name: name for name in ("weighed", "line")},
}


def write_susie(blocks: Iterable[pd.DataFrame], vector: FilePath, keyed: FilePath) -> Counts:
    """One number for each row of the input, in its order; and the same beside the variants, to cut a locus from."""
    counts: Counter[str] = Counter()
    with atomic(vector) as partial, partial.open("wb") as file:

        def tables() -> Iterator[pd.DataFrame]:
            for block in blocks:
                append_rows(block[["weight"]], file)
                counts["written"] += len(block)
                table = block[list(_KEYED)].rename(columns=_KEYED).astype({"pos": "Int64", "weighed": "int8"})
                yield table.assign(pos=table["pos"].mask(table["pos"] == 0))

        write_table(tables(), keyed)
    return dict(counts)
