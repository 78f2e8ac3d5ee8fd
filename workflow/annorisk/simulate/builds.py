"""Other builds of the simulated genome: each Mb is shifted, one is inverted, and the chain has gaps."""

from pathlib import Path

import numpy as np
import pandas as pd

from annorisk.config.genome import LENGTHS
from annorisk.simulate.world import World
from annorisk.simulate.writing import save

SEGMENT = 1_000_000
GAP = 6_000  # the end of each segment, which the chain leaves out
INVERTED_SEGMENT = 1
SHIFTS = {"GRCh38": 37_000, "NCBI36": 11_000}
COMPLEMENT = str.maketrans("ACGT", "TGCA")


def _segment_start(build: str, segment: int | pd.Series) -> int | pd.Series:
    return segment * SEGMENT + (segment + 1) * SHIFTS[build]


def on_build(sites: pd.DataFrame, build: str) -> pd.DataFrame:
    """The sites with the positions and alleles that they have on another build."""
    segment, within = divmod(sites["pos"] - 1, SEGMENT)
    inverted = (segment == INVERTED_SEGMENT) & (within < SEGMENT - GAP)
    alleles = {
        allele: sites[allele].mask(inverted, sites[allele].str.translate(COMPLEMENT)) for allele in ("ref", "alt")
    }
    within = np.where(inverted, SEGMENT - GAP - 1 - within, within)
    return sites.assign(pos=_segment_start(build, segment) + within + 1, **alleles)


def write_chain(world: World, path: Path, build: str) -> None:
    """From `build` to GRCh37."""
    size = SEGMENT - GAP
    segments = range(-(-world.genome.length // SEGMENT))
    runs = [
        (segments[:INVERTED_SEGMENT], "+"),
        (segments[INVERTED_SEGMENT : INVERTED_SEGMENT + 1], "-"),
        (segments[INVERTED_SEGMENT + 1 :], "+"),
    ]
    chains: list[str] = []
    for chrom in world.genome.chromosomes:
        source_size, target_size = LENGTHS[build][chrom], LENGTHS["GRCh37"][chrom]
        for run, strand in (entry for entry in runs if entry[0]):
            source = f"{_segment_start(build, run[0])} {_segment_start(build, run[-1]) + size}"
            start, end = run[0] * SEGMENT, run[-1] * SEGMENT + size
            if strand == "-":
                start, end = target_size - end, target_size - start
            header = (
                f"chain {size * len(run)} chr{chrom} {source_size} + {source} "
                f"chr{chrom} {target_size} {strand} {start} {end} {len(chains) + 1}\n"
            )
            chains.append(header + f"{size}\t{GAP + SHIFTS[build]}\t{GAP}\n" * (len(run) - 1) + f"{size}\n\n")
    save(path, "".join(chains).encode())
