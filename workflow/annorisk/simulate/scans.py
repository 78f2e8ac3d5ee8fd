"""GWAS on the LD of real genotypes, with scores that know something of where the causal variants are."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.special import ndtri

from annorisk.formats.genotypes.base import MISSING, Block

BLOCK = 500
NEIGHBOURS = 24
GRID_BP = 2_000


@dataclass(frozen=True)
class LdBlocks:
    """Runs of `BLOCK` variants. Each has a trait of its own, as a panel's chance LD would tie them together."""

    variants: pd.DataFrame
    genotypes: np.ndarray
    """Blocks by variants by people, centred and of length 1."""

    @classmethod
    def of(cls, chromosomes: Iterable[Block]) -> LdBlocks:
        tables, blocks = [], []
        for sites, calls in chromosomes:
            called = np.where(calls == MISSING, np.float32("nan"), calls)
            centred = np.nan_to_num(called - np.nanmean(called, axis=1, keepdims=True))
            length = np.linalg.norm(centred, axis=1)
            kept = np.flatnonzero(length)[: np.count_nonzero(length) // BLOCK * BLOCK]
            tables.append(sites.iloc[kept])
            blocks.append((centred[kept] / length[kept, None]).reshape(-1, BLOCK, calls.shape[1]))
        return cls(pd.concat(tables, ignore_index=True), np.concatenate(blocks))

    def ld_scores(self) -> np.ndarray:
        chance = BLOCK / self.genotypes.shape[2]
        return np.concatenate(
            [np.maximum(((block @ block.T) ** 2).sum(axis=1) - chance, 1) for block in self.genotypes]
        )

    def trait(self, rng: np.random.Generator, causal: np.ndarray, expected_z: np.ndarray) -> np.ndarray:
        """Blocks by people: noise, and the causal variants' effects."""
        trait = rng.standard_normal(self.genotypes.shape[::2], np.float32)
        np.add.at(trait, causal // BLOCK, expected_z[:, None] * self.genotypes[causal // BLOCK, causal % BLOCK])
        return trait

    def z_scores(self, traits: list[np.ndarray]) -> np.ndarray:
        """Traits by variants."""
        return (self.genotypes @ np.stack(traits, axis=2)).reshape(-1, len(traits)).T


class FalseLoci:
    """The expected number of false loci without any signal, by importance sampling (Owen, Maximov and Chertkov).

    Each variant counts with its chance of passing, shared among the variants that then pass with it.
    """

    def __init__(self, blocks: LdBlocks, rng: np.random.Generator, samples_a_block: int = 30) -> None:
        rows, r, noise = [], [], []
        for number, block in enumerate(blocks.genotypes):
            chosen = rng.choice(BLOCK, samples_a_block, replace=False)
            ld = block[chosen] @ block.T
            closeness = abs(ld) + (np.arange(BLOCK) == chosen[:, None])
            nearest = np.argsort(-closeness, axis=1)[:, :NEIGHBOURS]
            z = rng.standard_normal((samples_a_block, block.shape[1]), np.float32) @ block.T
            rows.append(number * BLOCK + nearest)
            r.append(np.take_along_axis(ld, nearest, 1))
            noise.append(np.take_along_axis(z, nearest, 1))
        self.rows, self.r, z = (np.concatenate(parts) for parts in (rows, r, noise))
        self.residual = z - self.r * z[:, :1]
        self.beyond = rng.random((len(self.rows), 1))

    def at(self, thresholds: np.ndarray) -> float:
        """`thresholds` holds each variant's own threshold for p."""
        own = thresholds[self.rows]
        z = self.residual - self.r * ndtri(self.beyond * own[:, :1] / 2)
        passing = 1 + (abs(z[:, 1:]) >= -ndtri(own[:, 1:] / 2)).sum(axis=1)
        return float(thresholds.sum() * np.average(1 / passing, weights=own[:, 0]))


def simulate_scores(rng: np.random.Generator, site: np.ndarray, ld_score: np.ndarray, ld_share: float) -> np.ndarray:
    """Standardised and skewed: broad regions, small elements that gather in them, LD, and a part of each variant's own.

    `ld_share` is about the scores' correlation with the log LD score.
    """
    cell = np.cumsum(np.minimum(np.diff(site // GRID_BP, prepend=0), 1_000))

    def field(length_bp: int) -> np.ndarray:
        memory = np.exp(-GRID_BP / length_bp)
        return lfilter([np.sqrt(1 - memory**2)], [1, -memory], rng.standard_normal(cell[-1] + 1))[cell]

    region = field(300_000)
    in_element = 0.5 * region + 0.87 * field(5_000) > 1.3
    annotation = _standardised(region + 2.5 * in_element + 0.4 * rng.standard_normal(len(site)))
    return _standardised(np.sqrt(1 - ld_share**2) * annotation + ld_share * _standardised(np.log(ld_score)))


def _standardised(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / values.std()
