"""UCSC chain files, as a table of aligned blocks."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from annorisk.config.genome import chromosome_named
from annorisk.errors import InputError
from annorisk.formats.text import FilePath, head_lines, open_text

_LARGEST = 2**31 - 1


@dataclass
class _Chain:
    """A chain's header, with `here` and `there` moving along as its blocks are read."""

    chrom: str
    length: int
    here: int
    end: int
    to_chrom: str
    to_length: int
    there: int
    to_end: int
    forward: bool
    score: float

    @classmethod
    def of(cls, cells: list[str]) -> _Chain:
        word, score, name, length, own_strand, start, end, to_name, to_length, strand, to_start, to_end, *_ = cells
        if (word, own_strand) != ("chain", "+") or strand not in ("+", "-"):
            raise ValueError
        source = chromosome_named(name), *_span(length, start, end)
        target = chromosome_named(to_name), *_span(to_length, to_start, to_end)
        return cls(*source, *target, strand == "+", float(score))

    def take(self, size: int, gap: int, to_gap: int) -> tuple[str, int, int, str, int, int, float]:
        if min(size, gap, to_gap) < 0:
            raise ValueError
        landing = (self.there, 1) if self.forward else (self.to_length - 1 - self.there, -1)
        block = self.chrom, self.here, self.here + size, self.to_chrom, *landing, self.score
        self.here += size + gap
        self.there += size + to_gap
        return block


def read_chain(path: FilePath) -> pd.DataFrame:
    """Blocks with 0-based `start` and `end` on `chrom`, whose first base lands on 0-based `to_start` of `to_chrom`.

    From there the positions run in direction `step`, which is -1 on the minus strand. `attrs` has the chromosomes'
    lengths on both builds, as `from_lengths` and `to_lengths`.
    """
    head_lines(path)
    blocks = []
    lengths: dict[str, dict[str, int]] = {"from_lengths": {}, "to_lengths": {}}
    chain, number = None, 0
    with open_text(path) as text:
        for number, cells in enumerate(map(str.split, text), 1):
            if not cells or cells[0].startswith("#"):
                continue
            try:
                if chain is None:
                    chain = _Chain.of(cells)
                    lengths["from_lengths"][chain.chrom] = chain.length
                    lengths["to_lengths"][chain.to_chrom] = chain.to_length
                    continue
                size, gap, to_gap = map(int, cells) if len(cells) > 1 else (int(cells[0]), 0, 0)
                blocks.append(chain.take(size, gap, to_gap))
            except ValueError:
                raise InputError("this is not a line of a chain file", path, number) from None
            if len(cells) == 1:
                if (chain.here, chain.there) != (chain.end, chain.to_end):
                    cause = "the chain's blocks do not add up to its length: the file is cut off or damaged"
                    raise InputError(cause, path, number)
                chain = None
    if chain or not blocks:
        raise InputError("the last chain has no end: the file is cut off", path, number)
    table = pd.DataFrame(blocks, columns=["chrom", "start", "end", "to_chrom", "to_start", "step", "score"])
    table = table.astype({"step": np.int8})
    table.attrs = lengths
    return table


def _span(*cells: str) -> tuple[int, int, int]:
    length, start, end = map(int, cells)
    if not 0 <= start <= end <= length <= _LARGEST:
        raise ValueError
    return length, start, end
