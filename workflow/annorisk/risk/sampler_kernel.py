"""One sweep of `adjusted`'s Markov chain over all genes."""

import math

import numpy as np

from annorisk.compiling import kernel

# What a pass over a gene's variants does with each effect.
RESAMPLE, REMOVE, RESTORE = range(3)


@kernel(fastmath={"reassoc", "contract"})
def sweep(
    starts: np.ndarray,
    carriers: np.ndarray,
    values: np.ndarray,
    overlap: np.ndarray,
    norm: np.ndarray,
    gene_starts: np.ndarray,
    gene_log_odds: np.ndarray,
    mean: np.ndarray,
    spread: np.ndarray,
    size: np.ndarray,
    inclusion: np.ndarray,
    noise: float,
    uniforms: np.ndarray,
    normals: np.ndarray,
    active: np.ndarray,
    effects: np.ndarray,
    residual: np.ndarray,
    explained: np.ndarray,
) -> None:
    """Update `active`, `effects`, `residual` and `explained` in place.

    The covariates are integrated out without making the columns dense: `overlap` holds each column's
    projection on their orthonormal basis, and `explained` the residual's.

    A gene is switched on or off whole. Drawing its effects one after another, each given those before,
    makes the product of their marginal likelihoods the Metropolis–Hastings ratio of that move.
    """
    before = np.zeros(len(effects))
    for gene in range(len(active)):
        threshold = math.log(uniforms[len(effects) + gene]) - gene_log_odds[gene]
        evidence = 0.0
        for step in range(4):
            if step == 0:
                action = RESAMPLE
            elif step < 3:
                if not active[gene]:
                    continue
                action = REMOVE if step == 1 else RESTORE
            else:
                if active[gene]:
                    threshold = -threshold - 2 * gene_log_odds[gene]
                active[gene] = evidence > threshold
                if active[gene]:
                    continue
                action = REMOVE

            evidence = 0.0
            for variant in range(gene_starts[gene], gene_starts[gene + 1]):
                first, last = starts[variant], starts[variant + 1]
                old, new = effects[variant], 0.0
                if action == REMOVE:
                    before[variant] = old
                else:
                    score = old * norm[variant]
                    for at in range(first, last):
                        score += values[at] * residual[carriers[at]]
                    for term in range(len(explained)):
                        score -= overlap[variant, term] * explained[term]
                    centre, variance = mean[gene] * size[variant], (spread[gene] * size[variant]) ** 2
                    precision = norm[variant] / noise + 1 / variance
                    estimate = (score / noise + centre / variance) / precision
                    exponent = (estimate**2 * precision - centre**2 / variance) / 2
                    support = inclusion[variant] * math.exp(min(exponent, 300.0)) / math.sqrt(variance * precision)
                    total = support + 1 - inclusion[variant]
                    evidence += math.log(total)
                    if action == RESTORE:
                        new = before[variant]
                    elif uniforms[variant] * total < support:
                        new = estimate + normals[variant] / math.sqrt(precision)
                if new != old:
                    effects[variant] = new
                    for at in range(first, last):
                        residual[carriers[at]] -= (new - old) * values[at]
                    for term in range(len(explained)):
                        explained[term] -= (new - old) * overlap[variant, term]
