"""A tabix-indexed file on a server, with all that was ever fetched of it kept on disk."""

import fcntl
import hashlib
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from annorisk.errors import InputError
from annorisk.formats import tabix
from annorisk.formats.atomic import atomic
from annorisk.formats.byte_ranges import RemoteBytes
from annorisk.progress import with_progress

CHUNK_POSITIONS = 500
CONNECTIONS = 4


class RemoteTabix:
    """The folder is named by the whole address: every CADD release has the same file name."""

    def __init__(self, url: str, cache: Path) -> None:
        if not url.startswith(("http://", "https://")):
            raise InputError("`remote` needs an http or https address", url)
        self._url = url
        self._folder = cache / _digest(url.encode())
        self.head = self._folder / "head.txt"
        if not self.head.exists():
            self._fetch_index_and_head()
        self._size = int((self._folder / "size.txt").read_text())
        self.index = tabix.parse_index((self._folder / "index.tbi").read_bytes(), f"{url}.tbi")

    def lines_at(self, positions: Mapping[str, np.ndarray]) -> Iterator[bytes]:
        """The lines at each chromosome's ascending positions, in no particular order."""
        with (self._folder / "lock").open("w") as lock:
            # A job that wants the same positions waits here, and then finds them.
            fcntl.flock(lock, fcntl.LOCK_EX)
            self._fetch_missing(positions)
        for chromosome, wanted in positions.items():
            for path in self._chunks(chromosome):
                if (useful := np.isin(_positions_in(path), wanted, kind="sort")).any():
                    yield b"".join(pq.read_table(path)["lines"].filter(useful).to_pylist())

    def _fetch_index_and_head(self) -> None:
        data, packed = RemoteBytes(self._url), RemoteBytes(f"{self._url}.tbi")
        tabix.check_whole(data)
        index = packed.read(0, packed.size)
        tabix.parse_index(index, packed.name)
        # The head comes last, and so vouches for the rest.
        files = {"index.tbi": index, "size.txt": b"%d" % data.size, self.head.name: tabix.first_lines(data)}
        for name, content in files.items():
            with atomic(self._folder / name) as partial:
                partial.write_bytes(content)

    def _fetch_missing(self, positions: Mapping[str, np.ndarray]) -> None:
        chunks = []
        for chromosome, wanted in positions.items():
            known = [_positions_in(path) for path in self._chunks(chromosome)]
            missing = np.setdiff1d(wanted, np.concatenate(known)) if known else wanted
            starts = range(0, len(missing), CHUNK_POSITIONS)
            chunks += [(chromosome, missing[start : start + CHUNK_POSITIONS]) for start in starts]
        with ThreadPoolExecutor(CONNECTIONS) as pool:
            fetched = pool.map(lambda chunk: self._fetch(*chunk), chunks)
            list(with_progress(fetched, self._url, "chunks", len(chunks)))

    def _fetch(self, chromosome: str, positions: np.ndarray) -> None:
        lines = tabix.lines_at(RemoteBytes(self._url, self._size), self.index, chromosome, positions.tolist())
        # A position without lines is stored too, or it would be asked for again.
        chunk = pa.table({"position": positions, "lines": pa.array(lines, pa.large_binary())})
        with atomic(self._folder_of(chromosome) / f"{_digest(positions.tobytes())}.parquet") as partial:
            pq.write_table(chunk, partial, compression="zstd")

    def _chunks(self, chromosome: str) -> list[Path]:
        return sorted(self._folder_of(chromosome).glob("[!.]*.parquet"))

    def _folder_of(self, chromosome: str) -> Path:
        return self._folder / str(list(self.index.windows).index(chromosome))


def _positions_in(path: Path) -> np.ndarray:
    return pq.ParquetFile(path).read(["position"])["position"].to_numpy()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
