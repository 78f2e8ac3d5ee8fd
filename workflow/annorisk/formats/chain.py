"""UCSC chain files, as a table of aligned blocks."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from annorisk.errors import InputError
from annorisk.formats.text import FilePath, head_lines, open_text
from annorisk.variants.chromosomes import normalise_chromosomes

_LARGEST = 2**31 - 1
_HEADER_CELLS = 12
_SCORE = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"


class _Lines:
    """Some of a file's lines: the `numbers` of the lines, and where among all `cells` theirs start."""

    def __init__(self, path: FilePath, cells: pa.Array, numbers: np.ndarray, starts: np.ndarray) -> None:
        self.path, self.cells, self.numbers, self.starts = path, cells, numbers, starts

    def __getitem__(self, chosen: np.ndarray) -> _Lines:
        return _Lines(self.path, self.cells, self.numbers[chosen], self.starts[chosen])

    def text(self, place: int) -> pa.Array:
        return self.cells.take(self.starts + place)

    def integers(self, place: int) -> np.ndarray:
        text = self.text(place)
        self.require(pc.and_(pc.ascii_is_decimal(text), pc.less_equal(pc.binary_length(text), 10)))
        return text.cast(pa.int64()).to_numpy()

    def require(self, sound: np.ndarray | pa.Array, cause: str = "this is not a line of a chain file") -> None:
        if not (each := np.asarray(sound)).all():
            raise InputError(cause, self.path, int(self.numbers[each.argmin()]))


class _Side:
    """One build's five cells of each chain's header."""

    def __init__(self, headers: _Lines, first: int, strands: list[str]) -> None:
        self.chrom = normalise_chromosomes(pd.Series(headers.text(first), dtype="str")).array
        headers.require(pc.is_in(strand := headers.text(first + 2), pa.array(strands)))
        self.forward = np.asarray(pc.equal(strand, "+"))
        self.length, self.start, self.end = (headers.integers(first + place) for place in (1, 3, 4))
        headers.require((self.start <= self.end) & (self.end <= self.length) & (self.length <= _LARGEST))

    def lengths(self) -> dict[str, int]:
        return dict(pd.DataFrame({0: self.chrom, 1: self.length}).drop_duplicates(0, keep="last").itertuples(False))

    def block_starts(self, steps: np.ndarray, chain: np.ndarray, lasts: _Lines) -> np.ndarray:
        """From each block's size with the gap that follows it."""
        spans = self.end - self.start
        cause = "the chain's blocks do not add up to its length: the file is cut off or damaged"
        lasts.require(np.bincount(chain, steps) == spans, cause)
        return steps.cumsum() - steps + (self.end - spans.cumsum())[chain]


def read_chain(path: FilePath) -> pd.DataFrame:
    """Blocks with 0-based `start` and `end` on `chrom`, whose first base lands on 0-based `to_start` of `to_chrom`.

    From there the positions run in direction `step`, which is -1 on the minus strand. `attrs` has the chromosomes'
    lengths on both builds, as `from_lengths` and `to_lengths`.
    """
    _split("\n".join(head_lines(path)), path)  # refuses another kind of file before it is read whole
    with open_text(path) as text:
        lines, is_header, is_last = _split(text.read(), path)
    if not is_last[-1:].any():
        raise InputError("the last chain has no end: the file is cut off", path, int(lines.numbers.max(initial=0)))

    headers, chain = lines[is_header], is_header.cumsum()[~is_header] - 1
    headers.require(pc.and_(pc.equal(headers.text(0), "chain"), pc.match_substring_regex(headers.text(1), _SCORE)))
    source, target = _Side(headers, 2, ["+"]), _Side(headers, 7, ["+", "-"])
    sizes, gaps = lines[~is_header].integers(0), np.zeros((2, len(chain)), np.int64)
    gaps[:, ~is_last[~is_header]] = [lines[~is_header & ~is_last].integers(place) for place in (1, 2)]
    start = source.block_starts(sizes + gaps[0], chain, lines[is_last])
    there = target.block_starts(sizes + gaps[1], chain, lines[is_last])
    forward = target.forward[chain]
    table = pd.DataFrame(
        {
            "chrom": source.chrom.take(chain),
            "start": start,
            "end": start + sizes,
            "to_chrom": target.chrom.take(chain),
            "to_start": np.where(forward, there, target.length[chain] - 1 - there),
            "step": np.where(forward, 1, -1).astype(np.int8),
            "score": headers.text(1).cast(pa.float64()).to_numpy()[chain],
        }
    )
    table.attrs = {"from_lengths": source.lengths(), "to_lengths": target.lengths()}
    return table


def _split(text: str, path: FilePath) -> tuple[_Lines, np.ndarray, np.ndarray]:
    """The lines that are neither empty nor comments, which of them are headers, and which a chain's last."""
    every = pc.ascii_trim_whitespace(pc.split_pattern(pa.array([text], pa.large_string()), "\n").values)
    kept = np.flatnonzero(np.asarray(pc.binary_length(every)).astype(bool) & ~np.asarray(pc.starts_with(every, "#")))
    cells = pc.ascii_split_whitespace(every)
    offsets = cells.offsets.to_numpy()
    lines, widths = _Lines(path, cells.values, kept + 1, offsets[kept]), np.diff(offsets)[kept]
    is_last = widths == 1
    is_header = np.append(True, is_last)[:-1]
    lines.require(np.where(is_header, widths >= _HEADER_CELLS, is_last | (widths == 3)))
    return lines, is_header, is_last
