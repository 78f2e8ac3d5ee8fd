"""Several annotation sets as one."""

from collections import Counter
from collections.abc import Mapping

import pandas as pd


def union_features(parts: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The columns of all parts, for the variants that every part annotates.

    A name that two parts use gets its part's name in front, as in `cadd:GC`.
    """
    uses = Counter(column for part in parts.values() for column in part)
    named = [
        part.set_axis([f"{name}:{column}" if uses[column] > 1 else column for column in part], axis=1)
        for name, part in parts.items()
    ]
    features = pd.concat(named, axis=1, join="inner")
    notes = [f"{name}: {note}" for name, part in parts.items() for note in part.attrs.get("notes", [])]
    if lost := len(set().union(*(part.index for part in named))) - len(features):
        notes.append(f"{lost:,} variants that only some of the parts annotate are left out.")
    features.attrs = {"notes": notes}
    return features
