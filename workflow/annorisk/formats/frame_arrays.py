"""A table as plain arrays, for an archive."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc


def frame_to_arrays(frame: pd.DataFrame, name: str) -> dict[str, np.ndarray]:
    """Text is stored as lines of UTF-8, since one long allele would set the width of a whole array."""
    return {
        f"{name}.{column}": values.to_numpy()
        if values.dtype.kind in "bif"
        else np.frombuffer("".join(f"{text}\n" for text in values.fillna("")).encode(), np.uint8)
        for column, values in frame.items()
    }


def frame_from_arrays(arrays: Mapping[str, np.ndarray], name: str) -> pd.DataFrame:
    return pd.DataFrame(
        {
            key.removeprefix(f"{name}."): values if values.dtype != np.uint8 else _lines(values)
            for key, values in arrays.items()
            if key.startswith(f"{name}.")
        }
    )


def _lines(text: np.ndarray) -> pd.api.extensions.ExtensionArray:
    whole = pa.array([text.tobytes()], pa.large_binary()).cast(pa.large_string())
    lines = pc.split_pattern(whole, "\n").values[:-1]
    empty = pc.equal(pc.binary_length(lines), 0)
    return pd.array(pc.if_else(empty, None, lines) if empty.true_count else lines, dtype="str")
