"""Chromosome names and order in tables."""

import numpy as np
import pandas as pd

from annorisk.config.genome import AUTOSOMES, CHROMOSOMES, LENGTHS, chromosome_named

__all__ = [
    "AUTOSOMES",
    "CHROMOSOMES",
    "LENGTHS",
    "chromosome_rank",
    "chromosomes_at",
    "genome_position",
    "normalise_chromosomes",
]

_CHROMOSOME_SPAN = 10**9


def normalise_chromosomes(names: pd.Series) -> pd.Series:
    codes, distinct = pd.factorize(names)
    normal = pd.array([chromosome_named(name) for name in distinct], dtype="str")
    if normal.equals(distinct.array):
        return names
    return pd.Series(normal.take(codes, allow_fill=True), index=names.index, name=names.name)


def chromosomes_at(names: pd.Series, positions: pd.Series) -> pd.Series:
    """Normalised, with 25 told apart by position: it is MT in GWAS-SSF, but the ends of X in PLINK."""
    names = normalise_chromosomes(names)
    if not (mitochondrial := names == "MT").any():
        return names
    return names.mask(mitochondrial & (positions > max(lengths["MT"] for lengths in LENGTHS.values())), "X")


def chromosome_rank(names: pd.Series) -> np.ndarray:
    """1 to 22, then 23 for X, 24 for Y and 25 for MT; 0 for any other contig."""
    codes, distinct = pd.factorize(names)
    ranks = [CHROMOSOMES.index(name) + 1 if name in CHROMOSOMES else 0 for name in distinct]
    return np.array([*ranks, 0], dtype=np.int64)[codes]


def genome_position(variants: pd.DataFrame) -> np.ndarray:
    """One number a site, in genome order. Chromosomes lie further apart than any window reaches."""
    return chromosome_rank(variants["chrom"]) * _CHROMOSOME_SPAN + variants["pos"].to_numpy(np.int64)
