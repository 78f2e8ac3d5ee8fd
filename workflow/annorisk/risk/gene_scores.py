"""Madsen–Browning scores: a gene's minor alleles, each divided by the standard deviation of its frequency."""

import numpy as np
from scipy import sparse

from annorisk.risk.calls import Calls
from annorisk.risk.people import Variants


def gene_weights(variants: Variants, frequency: np.ndarray, included: np.ndarray) -> sparse.csc_array:
    """Variants × genes, such that dosages times these are the scores.

    A variant is multiplied by its prior weight, where the cohort has those. An allele that is the major one at
    this `frequency` counts downwards. That shifts its gene's score by a constant, which no model here depends on.
    """
    rows = np.flatnonzero(included & (frequency > 0) & (frequency < 1)).astype(np.int32)
    p = frequency[rows]
    weights = np.where(p > 0.5, -1, 1) / np.sqrt(p * (1 - p)) * variants.prior_weight[rows]
    places = (rows, variants.gene[rows].astype(np.int32))
    return sparse.csc_array((weights, places), shape=(len(frequency), len(variants.genes)))


def gene_scores(variants: Variants, calls: Calls) -> sparse.csc_array:
    """People × genes, at these people's own frequencies, with missing calls filled as in training."""
    frequency = calls.frequency()
    everything = np.ones(len(frequency), bool)
    return calls.training_dosage(seed=0) @ gene_weights(variants, frequency, everything)
