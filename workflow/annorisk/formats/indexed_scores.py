"""Files that score each base and have an index of their own: bigWig, and BED with a tabix index."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from weakref import finalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyBigWig

from annorisk.config.genome import chromosome_named
from annorisk.config.sources import is_url
from annorisk.errors import InputError
from annorisk.formats.byte_ranges import Bytes, LocalBytes, RemoteBytes
from annorisk.formats.tabix import check_whole, inflate_block, parse_index
from annorisk.formats.table import MISSING

_BIGWIG_MAGIC = (0x888FFC26).to_bytes(4, "little")
_TABIX_WINDOW = 1 << 14
_LARGEST_BLOCK = 1 << 16


class BigWig:
    def __init__(self, path: str) -> None:
        data = _bytes_of(path, self)
        if data.read(0, 4) != _BIGWIG_MAGIC:
            raise InputError("this is not a bigWig file: its download may have failed", path)
        # The format repeats its signature at the end, from version 4 on.
        if data.read(4, 1) not in (b"\1", b"\2", b"\3") and data.read(data.size - 4, 4) != _BIGWIG_MAGIC:
            raise InputError("the bigWig file is cut off", path)
        self._path = path
        with self._reading():
            self._file = pyBigWig.open(path)
            lengths = self._file.chroms()
            scored = [name for name in lengths if self._has_scores(name)]
        self._names = {chromosome_named(name): name for name in scored}
        self.lengths = {chrom: lengths[name] for chrom, name in self._names.items()}

    def scores(self, chrom: str, start: int, end: int) -> np.ndarray:
        """A range's scores, with NaN for a base that has none."""
        values = np.full(end - start, np.nan)
        if (last := min(end, self.lengths[chrom])) > start:
            with self._reading():
                values[: last - start] = self._file.values(self._names[chrom], start, last, numpy=True)
        return values

    def _has_scores(self, name: str) -> bool:
        return self._file.stats(name, type="max")[0] is not None

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except RuntimeError:
            raise InputError("the bigWig file is damaged", self._path) from None


class TabixScores:
    """Lines of `chrom start end`, with the score in the column numbered `value` from 1."""

    def __init__(self, path: str, value: int) -> None:
        self._data, index = _bytes_of(path, self), _bytes_of(f"{path}.tbi", self)
        check_whole(self._data)
        windows = parse_index(index.read(0, index.size), index.name).windows
        self._columns = ["f0", "f1", "f2", f"f{value - 1}"]
        self._windows = {chromosome_named(name): (name, offsets) for name, offsets in windows.items()}
        # At least this long: the index knows positions only to a window.
        self.lengths = {chromosome_named(name): (len(offsets) - 2) * _TABIX_WINDOW for name, offsets in windows.items()}

    def scores(self, chrom: str, start: int, end: int) -> np.ndarray:
        """A range's scores, with NaN for a base that has none and the mean for one that has several."""
        name, offsets = self._windows[chrom]
        sums = np.zeros((2, end - start + 1))
        if start // _TABIX_WINDOW < len(offsets) - 1:
            first, last, value = self._rows(name, self._text(name, int(offsets[start // _TABIX_WINDOW]), end))
            # As in any track, a row without length marks the base before it.
            first = first - (first == last)
            first, last = (np.clip(bound - start, 0, end - start) for bound in (first, last))
            for summed, weights in zip(sums, (value, None), strict=True):
                summed += np.bincount(first, weights, len(summed)) - np.bincount(last, weights, len(summed))
        total, rows = sums.cumsum(axis=1)[:, :-1]
        return total / np.where(rows > 0, rows, np.nan)

    def _text(self, name: str, offset: int, end: int) -> bytes:
        """Whole lines from a virtual offset on, up to the first block that gets past `end`."""
        pieces = []
        for lines in self._lines_by_block(*divmod(offset, _LARGEST_BLOCK)):
            pieces.append(lines)
            chrom, start, *_ = [*lines[lines.rfind(b"\n", 0, -1) + 1 :].split(b"\t"), b""]
            if start.isdigit() and (chrom.decode(errors="replace") != name or int(start) >= end):
                break
        return b"".join(pieces)

    def _lines_by_block(self, block: int, skip: int) -> Iterator[bytes]:
        rest = b""
        while block < self._data.size:
            text, block = inflate_block(self._data, block)
            lines, newline, rest = (rest + text[skip:]).rpartition(b"\n")
            skip = 0
            yield lines + newline
        yield rest + b"\n"

    def _rows(self, name: str, text: bytes) -> list[np.ndarray]:
        kinds = dict(zip(self._columns, (pa.string(), pa.int64(), pa.int64(), pa.float64()), strict=True))
        try:
            rows = pyarrow.csv.read_csv(
                pa.BufferReader(text),
                pyarrow.csv.ReadOptions(autogenerate_column_names=True, use_threads=False),
                pyarrow.csv.ParseOptions(delimiter="\t", quote_char=False),
                pyarrow.csv.ConvertOptions(include_columns=self._columns, column_types=kinds, null_values=MISSING),
            ).drop_null()
        except (pa.ArrowInvalid, pa.ArrowKeyError) as error:
            cause = f"expected chrom, start, end and the value's column, on chromosome {name} ({error})"
            raise InputError(cause, self._data.name) from None
        rows = rows.filter(pc.and_(pc.equal(rows[0], name), pc.is_finite(rows[3])))
        return [column.to_numpy() for column in rows.columns[1:]]


def _bytes_of(path: str, owner: object) -> Bytes:
    """A local file stays open for as long as its owner lives."""
    if is_url(path):
        return RemoteBytes(path)
    try:
        file = Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise InputError(f"cannot be opened: {error.strerror}", path) from None
    finalize(owner, file.close)
    return LocalBytes(file)
