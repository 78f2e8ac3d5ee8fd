"""A track's index on disk: named arrays in an uncompressed zip file, with a description in JSON."""

import json
import zipfile
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from annorisk.errors import InputError
from annorisk.formats.store import atomic
from annorisk.formats.text import FilePath

TILE = 1 << 17  # bases
INTERVAL_COLUMNS = {"start": np.int32, "end": np.int32, "value": np.float32, "forward": np.bool_, "label": np.int32}


def write_index(path: FilePath, description: Mapping[str, Any], parts: Iterable[tuple[str, Any]]) -> None:
    """`parts` are names with arrays or bytes."""
    with atomic(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        archive.writestr("description", json.dumps(description))
        for name, data in parts:
            archive.writestr(name, memoryview(data).cast("B"))  # type: ignore[arg-type]


def packed_tile(chrom: str, number: int, values: np.ndarray) -> tuple[str, bytes]:
    """The part that holds `TILE` bases' scores or letters."""
    return f"{chrom}/{number}", pa.compress(values.view(np.uint8), "zstd", asbytes=True)


class TrackIndex:
    def __init__(self, path: FilePath) -> None:
        self._path = path
        try:
            self._archive = zipfile.ZipFile(path)
        except zipfile.BadZipFile:
            raise self._damaged() from None
        self.parts = set(self._archive.namelist())
        self.description = json.loads(self._read("description"))

    def array(self, name: str, dtype: type) -> np.ndarray:
        """Empty if there is no such part."""
        return np.frombuffer(self._read(name) if name in self.parts else b"", dtype)

    def stretch(self, chrom: str, start: int, end: int, absent: np.generic) -> np.ndarray:
        """The values of a range of bases, from its tiles."""
        values = np.full(end - start, absent)
        for number in range(start // TILE, (end - 1) // TILE + 1):
            if (name := f"{chrom}/{number}") in self.parts:
                tile = np.frombuffer(pa.decompress(self._read(name), TILE * absent.itemsize, "zstd"), values.dtype)
                offset = number * TILE
                first, last = max(start, offset), min(end, offset + TILE)
                values[first - start : last - start] = tile[first - offset : last - offset]
        return values

    def _read(self, name: str) -> bytes:
        try:
            return self._archive.read(name)
        except zipfile.BadZipFile:
            raise self._damaged() from None

    def _damaged(self) -> InputError:
        return InputError("this track index is damaged: delete it, and it will be built again", self._path)
