"""Find the lines at given positions in a bgzip file with a tabix index.

The index only leads to a window of 16 kb, which in CADD's whole-genome file is some 30 MB of text, and
htslib reads from the window's start. Here the window's blocks are searched by interpolation instead.
"""

import io
import struct
import sys
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
from isal import igzip, isal_zlib

from annorisk.errors import InputError
from annorisk.formats.byte_ranges import Bytes, LocalBytes
from annorisk.formats.limits import MAX_INDEX_BYTES, MAX_LINE_BYTES
from annorisk.formats.text import BGZF_END

_INFLATE_ERROR = cast(type[Exception], isal_zlib.error)
_WINDOW_BITS = 14
_STATISTICS_BIN = 37450
_ZERO_BASED = 0x10000
_BLOCK_HEAD_BYTES = 18
_LARGEST_BLOCK = 1 << 16
_GZIP_MAGIC = b"\x1f\x8b\x08\x04"
_BGZF_MARK, _BGZF_MARK_AT = b"\x06\x00BC\x02\x00", 10
_AFTER_LAST_LINE = b"\0"
_BEYOND = sys.maxsize


@dataclass(frozen=True)
class Index:
    chrom_column: int
    position_column: int
    zero_based: bool
    comment: bytes
    # By chromosome, as the file spells it: the virtual offset of each window's first line, then of its end.
    windows: dict[str, np.ndarray]


def parse_index(packed: bytes, name: str) -> Index:
    try:
        data = igzip.open(io.BytesIO(packed)).read(MAX_INDEX_BYTES)  # a longer one then seems cut off
        magic, _, preset, chrom, position, _, comment, _, name_bytes = struct.unpack_from("<4s8i", data)
        if magic != b"TBI\1" or min(chrom, position, name_bytes + 1) < 1:
            raise ValueError(magic)
        at = 36 + name_bytes
        windows = {}
        for chromosome in data[36:at].decode().split("\0")[:-1]:
            windows[chromosome], at = _parse_windows(data, at)
    except (OSError, EOFError, ValueError, OverflowError, struct.error, _INFLATE_ERROR) as error:
        raise InputError("this is not a whole tabix index", name) from error
    return Index(chrom - 1, position - 1, bool(preset & _ZERO_BASED), bytes([comment & 0xFF]), windows)


def _parse_windows(data: bytes, at: int) -> tuple[np.ndarray, int]:
    (bins,) = struct.unpack_from("<i", data, at)
    at += 4
    bounds: list[int] = []
    for _ in range(bins):
        number, chunks = struct.unpack_from("<II", data, at)
        if number != _STATISTICS_BIN:
            bounds += struct.unpack_from(f"<{2 * chunks}q", data, at + 8)
        at += 8 + 16 * chunks
    (count,) = struct.unpack_from("<I", data, at)
    if min(bounds, default=0) < 0:
        raise ValueError("an offset before the file's start")
    # Old indexes leave the windows before a chromosome's first line at zero.
    starts = np.frombuffer(data, "<i8", count, at + 4).clip(min(bounds, default=0))
    return np.append(np.maximum.accumulate(starts), max(bounds, default=0)), at + 4 + 8 * count


class _Stretch(NamedTuple):
    """Whole lines, the start of the line after them, and the blocks that they came from."""

    lines: list[bytes]
    rest: bytes
    start: int
    end: int


class LocalTabix:
    def __init__(self, path: str) -> None:
        self.head = path
        self.index = parse_index(Path(f"{path}.tbi").read_bytes(), f"{path}.tbi")

    def lines_at(self, positions: Mapping[str, np.ndarray]) -> Iterator[bytes]:
        """The lines at each chromosome's ascending positions."""
        with Path(self.head).open("rb", buffering=0) as file:
            data = LocalBytes(file)
            check_whole(data)
            for chromosome, wanted in positions.items():
                yield from map(_Search(data, self.index, chromosome).take, wanted.tolist())


def check_whole(data: Bytes) -> None:
    if data.read(max(data.size - len(BGZF_END), 0), len(BGZF_END)) != BGZF_END:
        raise InputError("the file is cut off, or was not compressed with bgzip", data.name)


def first_lines(data: Bytes) -> bytes:
    """The whole lines of the first two blocks: the header and some rows."""
    text, end = inflate_block(data, 0)
    text += inflate_block(data, end)[0]
    return text[: text.rfind(b"\n") + 1]


def lines_at(data: Bytes, index: Index, chromosome: str, positions: Iterable[int]) -> list[bytes]:
    """For each of the ascending positions, the text of the lines that have it in the indexed column."""
    search = _Search(data, index, chromosome)
    return [search.take(position) for position in positions]


def inflate_block(data: Bytes, offset: int) -> tuple[bytes, int]:
    """One block's text, with its checksum verified, and where the next block starts."""
    size = int.from_bytes(data.read(offset + _BLOCK_HEAD_BYTES - 2, 2), "little") + 1
    try:
        return isal_zlib.decompress(data.read(offset, size), wbits=31), offset + size
    except _INFLATE_ERROR as error:
        raise InputError("the file is damaged, or its index belongs to another file", data.name) from error


class _Search:
    """Moves forward through one chromosome. No line before `_here` lies at or after the position sought."""

    def __init__(self, data: Bytes, index: Index, chromosome: str) -> None:
        self._data, self._index = data, index
        self._chromosome = chromosome.encode()
        self._windows = index.windows[chromosome].tolist()
        self._splits = max(index.chrom_column, index.position_column) + 1
        self._here: _Stretch | None = None

    def take(self, position: int) -> bytes:
        window = max(position - (not self._index.zero_based), 0) >> _WINDOW_BITS
        if window >= len(self._windows) - 1:
            return b""
        here = self._reach(position, window)
        found = []
        at = bisect_left(here.lines, position, key=self._position)
        while self._position(here.lines[at]) == position:
            found.append(here.lines[at])
            at += 1
            if at == len(here.lines):
                here, at = self._read(here.end, here.rest), 0
        self._here = here
        return b"\n".join([*found, b""])

    def _reach(self, position: int, window: int) -> _Stretch:
        """The first stretch whose last line is not before the position."""
        here = self._here
        block, within = divmod(self._windows[window], _LARGEST_BLOCK)
        if here is None or block > here.end:
            here = self._read(block, skip=within)
            if self._position(here.lines[0]) == _BEYOND:
                raise InputError("its index belongs to another file", self._data.name)
        limit, limit_position = self._windows[window + 1] // _LARGEST_BLOCK, (window + 1) << _WINDOW_BITS
        while (reached := self._position(here.lines[-1])) < position:
            stride = here.end - here.start
            jump = (limit - here.end) * (position - reached) // (limit_position - reached) - 2 * stride
            if jump < stride:
                here = self._read(here.end, here.rest)
                continue
            probe = self._read(self._block_after(here.end + jump), skip=None)
            if (first := self._position(probe.lines[0])) < position:
                here = probe
            else:
                limit, limit_position = here.end + jump, min(first, limit_position)
        return here

    def _read(self, start: int, text: bytes = b"", skip: int | None = 0) -> _Stretch:
        """At least one whole line. `skip` is where in the block a line starts; None if that is not known."""
        end, comment = start, self._index.comment
        while end < self._data.size:
            more, end = inflate_block(self._data, end)
            if skip is None and b"\n" not in more:
                continue
            *lines, text = (text + more[more.index(b"\n") if skip is None else skip :]).split(b"\n")
            skip = 0
            if len(text) > MAX_LINE_BYTES:
                raise InputError(f"a line is longer than {MAX_LINE_BYTES:,} bytes", self._data.name)
            if lines := [line for line in lines if line and line[:1] != comment]:
                return _Stretch(lines, text, start, end)
        return _Stretch([text, _AFTER_LAST_LINE], b"", start, end)

    def _block_after(self, offset: int) -> int:
        packed = self._data.read(offset, _LARGEST_BLOCK + _BLOCK_HEAD_BYTES)
        at = packed.find(_GZIP_MAGIC)
        while at >= 0 and not packed.startswith(_BGZF_MARK, at + _BGZF_MARK_AT):
            at = packed.find(_GZIP_MAGIC, at + 1)
        return offset + at if at >= 0 else self._data.size

    def _position(self, line: bytes) -> int:
        fields = line.split(b"\t", self._splits)
        if len(fields) < self._splits or fields[self._index.chrom_column] != self._chromosome:
            return _BEYOND
        try:
            return int(fields[self._index.position_column])
        except ValueError as error:
            raise InputError("its index belongs to another file", self._data.name) from error
