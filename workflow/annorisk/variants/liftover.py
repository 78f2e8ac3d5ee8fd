"""Positions from one genome build to another."""

import numpy as np
import pandas as pd

from annorisk.variants.chromosomes import chromosome_rank, genome_position

_COMPLEMENT = str.maketrans("ACGTacgt", "TGCAtgca")
ALLELE_COLUMNS = ("ref", "alt", "a1", "a2")


def lift(variants: pd.DataFrame, chain: pd.DataFrame) -> pd.DataFrame:
    """The rows that have one place on the other build, there, under their own index.

    Alleles are complemented on the minus strand. A position in a gap, or in two chains at once, has no row.
    """
    blocks = pd.DataFrame({name: chain[name] for name in chain})[chromosome_rank(chain["chrom"]) > 0]
    starts = genome_position(blocks.rename(columns={"start": "pos"}))
    ends = starts + (blocks["end"] - blocks["start"]).to_numpy()
    points = genome_position(variants) - 1

    by_start, by_end = np.argsort(starts), np.argsort(ends)
    opened = np.searchsorted(starts[by_start], points, side="right")
    closed = np.searchsorted(ends[by_end], points, side="right")
    inside = opened - closed == 1
    # Where just one block is open, the numbers of the opened less those of the closed are its number.
    block = (np.append(0, by_start.cumsum())[opened] - np.append(0, by_end.cumsum())[closed])[inside]

    lifted = variants[inside].copy()
    step = blocks["step"].to_numpy(np.int64)[block]
    position = blocks["to_start"].to_numpy()[block] + step * (points[inside] - starts[block]) + 1
    if (minus := step < 0).any():
        if "ref" in lifted:
            # The last base of a longer allele becomes its first.
            position[minus] -= lifted["ref"][minus].str.len().fillna(1).to_numpy(np.int64) - 1
        for column in lifted.columns.intersection(ALLELE_COLUMNS):
            lifted.loc[minus, column] = reverse_complement(lifted.loc[minus, column])
    lifted["chrom"] = blocks["to_chrom"].array.take(block)
    lifted["pos"] = position
    return lifted


def reverse_complement(alleles: pd.Series) -> pd.Series:
    alleles = alleles.astype("str")
    return alleles.mask(alleles.str.fullmatch("[ACGTacgtNn]+"), alleles.str.translate(_COMPLEMENT).str[::-1])
