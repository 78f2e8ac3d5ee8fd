"""The Bayesian regression inside `adjusted`: genes act or not, and within one that does, some variants act.

A gene that acts is of one kind: it raises risk, lowers it or does both, at one of three strengths. How many
genes act, of which kinds, which consequences matter, how effects fall with frequency and whether the user's
variant weights tell anything are all sampled along with the effects.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit, log_expit

from annorisk.progress import with_progress
from annorisk.risk.sampler_kernel import sweep

STRENGTHS = np.array([1.0, 2.0, 6.0])
KIND_MEAN = np.outer([1.0, -1.0, 0.0], STRENGTHS).ravel()
KIND_SPREAD = np.outer([0.5, 0.5, 1.0], STRENGTHS).ravel()
KIND_COUNTS = np.outer([1.0, 0.5, 0.5], [1.0, 0.2, 0.03]).ravel()  # the Dirichlet prior
NOISE_COUNTS = 10  # the weight, in people, of the belief that the noise has variance 1
SWEEPS_A_ROUND = 2
BURN_IN = 0.2


@dataclass(frozen=True)
class Regression:
    """A part of the prior that is linear in `features`, with independent normal priors on its coefficients."""

    features: np.ndarray
    mean: np.ndarray
    sd: np.ndarray

    def step(
        self,
        coefficients: np.ndarray,
        rows: np.ndarray | slice,
        log_likelihood: Callable[[np.ndarray], float],
        information: float,
        random: np.random.Generator,
    ) -> np.ndarray:
        """A few steps of a random walk, sized by roughly how much `information` each of the `rows` holds."""
        features = self.features[rows]
        precision = information * features.T @ features + np.diag(self.sd**-2.0)
        root = np.linalg.cholesky(np.linalg.inv(precision)) * 2 / np.sqrt(len(self.sd))

        def log_density(at: np.ndarray) -> float:
            return log_likelihood(features @ at) - float(np.sum(((at - self.mean) / self.sd) ** 2)) / 2

        height = log_density(coefficients)
        for move in random.standard_normal((len(self.sd), len(self.sd))) @ root.T:
            if (offered := log_density(coefficients + move)) - height > np.log(random.random()):
                coefficients, height = coefficients + move, offered
        return coefficients


@dataclass(frozen=True)
class Prior:
    gene: Regression  # the log odds that a gene acts
    inclusion: Regression  # the log odds that a variant of such a gene acts
    size: Regression  # the log of its effect's scale


@dataclass(frozen=True)
class Posterior:
    """Means over the chain."""

    effects: np.ndarray
    acts: np.ndarray  # a gene's chance of acting
    direction: np.ndarray  # a gene's mean effect, in units of `size`
    inclusion: np.ndarray  # coefficients, as is `size`
    size: np.ndarray


def sample_effects(
    columns: sparse.csc_array,
    gene_starts: np.ndarray,
    response: np.ndarray,
    basis: np.ndarray,
    prior: Prior,
    sweeps: int,
    random: np.random.Generator,
) -> Posterior:
    """Regress `response` on `columns`, which lie gene by gene, given the orthonormal covariates in `basis`."""
    variants, genes = columns.shape[1], len(gene_starts) - 1
    gene_of = np.repeat(np.arange(genes), np.diff(gene_starts))
    overlap = np.ascontiguousarray(columns.T @ basis)
    norm = np.maximum(np.add.reduceat(np.r_[columns.data**2, 0], columns.indptr[:-1]), 0)
    norm = np.maximum(np.where(np.diff(columns.indptr) > 0, norm, 0) - np.sum(overlap**2, axis=1), 0)
    # Unsigned indices spare the kernel a check for negative ones.
    data = (
        columns.indptr.astype(np.uint64),
        columns.indices.astype(np.uint32),
        columns.data,
        overlap,
        norm,
        gene_starts,
    )

    active, effects, kind = np.zeros(genes, bool), np.zeros(variants), np.zeros(genes, int)
    residual, explained = response.copy(), basis.T @ response
    gene_terms, inclusion_terms, size_terms = prior.gene.mean, prior.inclusion.mean, prior.size.mean
    rounds = sweeps // SWEEPS_A_ROUND
    burn_in = int(BURN_IN * rounds)
    sums = [np.zeros(length) for length in (variants, genes, genes, len(inclusion_terms), len(size_terms))]

    for number in with_progress(range(rounds), "Sampling effects", "rounds", rounds):
        shares = random.dirichlet(KIND_COUNTS + np.bincount(kind[active], minlength=len(KIND_COUNTS)))
        size, inclusion = np.exp(prior.size.features @ size_terms), expit(prior.inclusion.features @ inclusion_terms)
        kind[active] = _draw_kinds(effects / size, gene_of, active, shares, random)
        squares = residual @ residual - explained @ explained + NOISE_COUNTS
        noise = squares / random.chisquare(len(residual) - len(explained) + NOISE_COUNTS)
        gene_log_odds = prior.gene.features @ gene_terms
        for _ in range(SWEEPS_A_ROUND):
            kind[~active] = random.choice(len(shares), genes - active.sum(), p=shares)
            draws = (1 - random.random(variants + genes), random.standard_normal(variants))
            slab = (KIND_MEAN[kind], KIND_SPREAD[kind], size, inclusion)
            sweep(*data, gene_log_odds, *slab, noise, *draws, active, effects, residual, explained)
            if number >= burn_in:
                state = (effects, active, active * KIND_MEAN[kind], inclusion_terms, size_terms)
                for total, value in zip(sums, state, strict=True):
                    total += value

        within, acting = np.flatnonzero(active[gene_of]), np.flatnonzero(effects)
        share = (active.sum() + 1) / (genes + 2)
        gene_terms = prior.gene.step(gene_terms, slice(None), _bernoulli(active), share * (1 - share), random)
        inclusion_terms = prior.inclusion.step(inclusion_terms, within, _bernoulli(effects[within] != 0), 0.15, random)
        size_terms = prior.size.step(size_terms, acting, _scaled(effects[acting], kind[gene_of[acting]]), 4, random)
    return Posterior(*(total / (SWEEPS_A_ROUND * (rounds - burn_in)) for total in sums))


def _draw_kinds(
    scaled: np.ndarray, gene_of: np.ndarray, active: np.ndarray, shares: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    acting = np.flatnonzero(scaled)
    density = np.zeros((active.sum(), len(shares)))
    each = -(((scaled[acting, None] - KIND_MEAN) / KIND_SPREAD) ** 2) / 2 - np.log(KIND_SPREAD)
    np.add.at(density, np.searchsorted(np.flatnonzero(active), gene_of[acting]), each)
    return np.argmax(density + np.log(np.maximum(shares, 1e-300)) + random.gumbel(size=density.shape), axis=1)


def _bernoulli(outcome: np.ndarray) -> Callable[[np.ndarray], float]:
    sign = np.where(outcome, 1.0, -1.0)
    return lambda log_odds: float(log_expit(sign * log_odds).sum())


def _scaled(effects: np.ndarray, kind: np.ndarray) -> Callable[[np.ndarray], float]:
    mean, spread = KIND_MEAN[kind], KIND_SPREAD[kind]
    return lambda log_size: float(np.sum(-(((effects * np.exp(-log_size) - mean) / spread) ** 2) / 2 - log_size))
