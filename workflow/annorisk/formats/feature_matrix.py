"""The features that a model is fitted to, which are the largest thing that any job holds."""

import pandas as pd
import pyarrow as pa

from annorisk.formats.store import read_frame
from annorisk.formats.text import FilePath


def read_features(path: FilePath) -> pd.DataFrame:
    """In the order of the variants, so that a fit needs no second copy."""
    features = read_frame(path)
    # Arrow keeps what it has freed: first the table, and then the unsorted frame.
    pa.default_memory_pool().release_unused()
    features = features.sort_index()
    pa.default_memory_pool().release_unused()
    return features
