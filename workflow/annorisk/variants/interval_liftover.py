"""Intervals and gene models from one genome build to another."""

import numpy as np
import pandas as pd

from annorisk.formats.gene_model import with_transcripts
from annorisk.variants.chromosomes import chromosome_rank, genome_position
from annorisk.variants.intervals import expand_ranges

# Pieces of an interval that land this close are one again, with the new bases between them.
REJOIN_BP = 1000
# No transcript grows by this much between builds, unless its exons have landed on different copies of it.
MAX_GROWTH_BP = 500_000


def lift_intervals(intervals: pd.DataFrame, chain: pd.DataFrame) -> pd.DataFrame:
    """Each interval's bases on the other build: no row, one, or several under the interval's own index."""
    blocks = _main_blocks(chain).sort_values("first")
    block_first = blocks["first"].to_numpy()
    block_last = block_first + (blocks["end"] - blocks["start"]).to_numpy()
    first = genome_position(intervals.rename(columns={"start": "pos"}))
    last = first + (intervals["end"] - intervals["start"]).to_numpy()

    earliest = np.searchsorted(np.maximum.accumulate(block_last), first, side="right")
    row, block = expand_ranges(earliest, np.searchsorted(block_first, last))
    shared = block_last[block] > first[row]
    row, block = row[shared], block[shared]

    step, rank = blocks["step"].to_numpy(np.int64)[block], chromosome_rank(blocks["to_chrom"])[block]
    entry, leave = (
        blocks["to_start"].to_numpy()[block] + step * (base - block_first[block])
        for base in (np.maximum(first[row], block_first[block]), np.minimum(last[row], block_last[block]) - 1)
    )
    gap = step * (entry - np.roll(leave, 1))
    follows = np.all([values == np.roll(values, 1) for values in (row, step, rank)], axis=0)
    opens = ~(follows & (gap > 0) & (gap <= REJOIN_BP))
    opens[:1] = True
    entry, leave = entry[opens], leave[np.roll(opens, -1)]

    lifted = intervals.iloc[row[opens]].assign(
        chrom=pd.array(blocks["to_chrom"], intervals["chrom"].dtype).take(block[opens]),
        start=np.minimum(entry, leave),
        end=np.maximum(entry, leave) + 1,
    )
    if "strand" in lifted:
        strand = lifted["strand"].astype("str")
        lifted["strand"] = np.where(step[opens] < 0, strand.replace({"+": "-", "-": "+"}), strand)
    return lifted


def lift_gene_model(genes: pd.DataFrame, chain: pd.DataFrame) -> pd.DataFrame:
    """The transcripts whose exons all arrive, each in one piece, together and on one strand."""
    parts = genes[genes["kind"] != "transcript"]
    lifted = lift_intervals(parts, chain)
    broken = parts["transcript"][lifted.index.value_counts().reindex(parts.index) != 1]
    before, after = parts.groupby("transcript"), lifted.groupby("transcript")
    growth = after["end"].max() - after["start"].min() - (before["end"].max() - before["start"].min())
    together = (after[["chrom", "strand"]].nunique() == 1).all(axis=1) & (growth.dropna() < MAX_GROWTH_BP)
    return with_transcripts(lifted[lifted["transcript"].isin(together.index[together].difference(broken))])


def reversed_chain(chain: pd.DataFrame) -> pd.DataFrame:
    """The same alignment read the other way, to look variants up in a file that is too large to lift."""
    blocks = _main_blocks(chain)
    size, minus = blocks["end"] - blocks["start"], blocks["step"] < 0
    start = blocks["to_start"].mask(minus, blocks["to_start"] - size + 1)
    landing = blocks["start"].mask(minus, blocks["end"] - 1)
    return blocks.assign(
        chrom=blocks["to_chrom"], start=start, end=start + size, to_chrom=blocks["chrom"], to_start=landing
    )


def _main_blocks(chain: pd.DataFrame) -> pd.DataFrame:
    blocks = chain[(chromosome_rank(chain["chrom"]) > 0) & (chromosome_rank(chain["to_chrom"]) > 0)]
    blocks.attrs = {}
    return blocks.assign(first=genome_position(blocks.rename(columns={"start": "pos"})))
