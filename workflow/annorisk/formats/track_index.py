"""A track's index on disk: named arrays one after another, then their places in JSON, then that text's length."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any
from weakref import finalize

import numpy as np
import pyarrow as pa

from annorisk.errors import InputError
from annorisk.formats.atomic import atomic
from annorisk.formats.text import FilePath

_LENGTH_BYTES = 4
TILE = 1 << 17  # bases
INTERVAL_COLUMNS = {"start": np.int32, "end": np.int32, "value": np.float32, "forward": np.bool_, "label": np.int32}


def write_index(path: FilePath, description: Mapping[str, Any], parts: Iterable[tuple[str, Any]]) -> None:
    """`parts` are names with arrays or bytes."""
    places = {}
    with atomic(path) as partial, partial.open("wb") as file:
        for name, data in parts:
            places[name] = file.tell(), file.write(data)
        length = file.write(json.dumps({"description": description, "places": places}).encode())
        file.write(length.to_bytes(_LENGTH_BYTES, "little"))


def packed_tile(chrom: str, number: int, values: np.ndarray) -> tuple[str, bytes]:
    """The part that holds `TILE` bases' scores or letters."""
    return f"{chrom}/{number}", pa.compress(values.view(np.uint8), "zstd", asbytes=True)


class TrackIndex:
    def __init__(self, path: FilePath) -> None:
        self._descriptor = os.open(path, os.O_RDONLY)
        finalize(self, os.close, self._descriptor)
        try:
            end = Path(path).stat().st_size - _LENGTH_BYTES
            length = int.from_bytes(os.pread(self._descriptor, _LENGTH_BYTES, end), "little")
            contents = json.loads(os.pread(self._descriptor, min(length, end), end - length))
        except OSError, ValueError:
            raise InputError("this track index is damaged: delete it, and it will be built again", path) from None
        self.description, self.parts = contents["description"], contents["places"]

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
        offset, length = self.parts[name]
        return os.pread(self._descriptor, length, offset)
