"""UCSC chain files, as a table of aligned blocks."""

import numpy as np
import pandas as pd

from annorisk.config.genome import chromosome_named
from annorisk.errors import InputError
from annorisk.formats.text import FilePath, head_lines, open_text


def read_chain(path: FilePath) -> pd.DataFrame:
    """Blocks with 0-based `start` and `end` on `chrom`, whose first base lands on 0-based `to_start` of `to_chrom`.

    From there the positions run in direction `step`, which is -1 on the minus strand. `attrs` has the chromosomes'
    lengths on both builds, as `from_lengths` and `to_lengths`.
    """
    head_lines(path)
    blocks = []
    lengths: dict[str, dict[str, int]] = {"from_lengths": {}, "to_lengths": {}}
    unfinished, number = False, 0
    with open_text(path) as text:
        for number, line in enumerate(text, 1):
            cells = line.split()
            if not cells or cells[0].startswith("#"):
                continue
            try:
                if not unfinished:
                    _, score, name, length, _, start, _, to_name, to_length, strand, to_start, *_ = cells
                    chrom, to_chrom = chromosome_named(name), chromosome_named(to_name)
                    lengths["from_lengths"][chrom] = int(length)
                    lengths["to_lengths"][to_chrom] = to_size = int(to_length)
                    here, there, rank, unfinished = int(start), int(to_start), float(score), True
                    continue
                unfinished = len(cells) > 1
                size, gap, to_gap = map(int, cells) if unfinished else (int(cells[0]), 0, 0)
            except ValueError:
                raise InputError("this is not a line of a chain file", path, number) from None
            landing = (there, 1) if strand == "+" else (to_size - 1 - there, -1)
            blocks.append((chrom, here, here + size, to_chrom, *landing, rank))
            here, there = here + size + gap, there + size + to_gap
    if unfinished or not blocks:
        raise InputError("the last chain has no end: the file is cut off", path, number)
    chain = pd.DataFrame(blocks, columns=["chrom", "start", "end", "to_chrom", "to_start", "step", "score"])
    chain = chain.astype({"step": np.int8})
    chain.attrs = lengths
    return chain
