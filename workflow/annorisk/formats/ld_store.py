"""One chromosome's LD as an Arrow file with a row a site, which is mapped into memory and not read."""

import json
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from annorisk.formats.atomic import atomic
from annorisk.formats.text import FilePath

# A list for each of the first rows: where each starts (and the last ends), and all their items.
Lists = tuple[NDArray[np.int64], NDArray[Any]]


def write_ld(path: FilePath, sites: pd.DataFrame, lists: dict[str, Lists], facts: dict[str, Any]) -> None:
    columns = {name: pa.array(values) for name, values in sites.items()}
    for name, (offsets, items) in lists.items():
        columns[name] = pa.LargeListArray.from_arrays(
            np.pad(offsets, (0, len(sites) + 1 - len(offsets)), "edge"), items
        )
    table = pa.table(columns, metadata={"facts": json.dumps(facts)}).combine_chunks()
    with atomic(path) as partial, pa.ipc.new_file(str(partial), table.schema) as file:
        file.write_table(table)


class LdStore:
    def __init__(self, path: FilePath) -> None:
        self._batch = pa.ipc.open_file(pa.memory_map(str(path))).get_batch(0)
        self.facts: dict[str, Any] = json.loads(self._batch.schema.metadata[b"facts"])

    def numbers(self, column: str) -> NDArray[Any]:
        return self._batch[column].to_numpy()

    def lists(self, column: str) -> Lists:
        return self._batch[column].offsets.to_numpy(), self._batch[column].values.to_numpy()

    def frame(self, columns: list[str], rows: NDArray[np.int64]) -> pd.DataFrame:
        """These rows, with their places as the index."""
        return self._batch.select(columns).take(rows).to_pandas().set_axis(rows)
