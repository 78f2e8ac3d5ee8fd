"""A reference panel whose common SNPs lie in blocks of linkage disequilibrium."""

import numpy as np
import pandas as pd

from annorisk.simulate.genome import Genome

SNP_SPACING = 4_000
BLOCK_LENGTH = 30_000
POPULATIONS = {"CEU": ("EUR", 70), "GBR": ("EUR", 60), "TSI": ("EUR", 70), "YRI": ("AFR", 24)}
RECURRENT_MUTATION = 0.004  # keeps r² between SNPs of one branch a little under 1


def panel_samples() -> pd.DataFrame:
    rows = [(pop, continent) for pop, (continent, size) in POPULATIONS.items() for _ in range(size)]
    samples = pd.DataFrame(rows, columns=["pop", "super_pop"])
    return samples.assign(sample=[f"SIM{number:05d}" for number in range(1, len(samples) + 1)])


def european_haplotypes() -> np.ndarray:
    """Which columns of a haplotype matrix are European. A person has two neighbouring columns."""
    return np.repeat(panel_samples()["super_pop"].to_numpy() == "EUR", 2)


def common_snps(rng: np.random.Generator, genome: Genome) -> tuple[pd.DataFrame, np.ndarray]:
    """Sorted SNPs (at, block, branch) and their haplotypes, SNPs by chromosome copies.

    Within a block every copy has a place on a circle, which stands for its place in the block's genealogy.
    A branch is an arc, and a SNP is carried by the copies on its branch. So SNPs of one branch are proxies of
    each other, those of overlapping branches are in partial LD, and blocks are independent.
    """
    at = np.unique(genome.scatter(rng, genome.size // SNP_SPACING))
    hotspots = np.union1d(genome.scatter(rng, genome.size // BLOCK_LENGTH), np.arange(0, genome.size, genome.length))
    block = np.unique(np.searchsorted(hotspots, at), return_inverse=True)[1]
    branches = np.ceil(np.bincount(block) * rng.uniform(0.25, 0.9, block.max() + 1)).astype(int)
    branch = (np.cumsum(branches) - branches)[block] + rng.integers(branches[block])
    arc_start, arc_length = rng.random(branches.sum()), rng.uniform(0.06, 0.5, branches.sum())

    european = european_haplotypes()
    place = rng.random((len(branches), len(european)), dtype=np.float32)[block]
    # Other ancestries do not share the Europeans' LD, so a wrong sample subset gives wrong proxies.
    place[:, ~european] = rng.random((len(at), (~european).sum()))
    haplotypes = (place - arc_start[branch, None]) % 1 < arc_length[branch, None]
    haplotypes ^= rng.random(haplotypes.shape, dtype=np.float32) < RECURRENT_MUTATION
    return pd.DataFrame({"at": at, "block": block, "branch": branch}), haplotypes


def low_frequency_haplotypes(rng: np.random.Generator, count: int) -> np.ndarray:
    """Variants of a few percent that are in LD with nothing."""
    return rng.random((count, len(european_haplotypes()))) < rng.uniform(0.02, 0.05, (count, 1))
