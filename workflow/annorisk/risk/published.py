"""The three published rules on gene scores: `eb`, `web` and `jc`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, log_ndtr

from annorisk.errors import CannotFit
from annorisk.risk.discriminant import Contrast, contrast, joint_weights
from annorisk.risk.logistic import fit_logistic, with_intercept
from annorisk.risk.shrinkage import Pooled, pool
from annorisk.risk.training import Training

MAX_CORRELATION = 0.95


@dataclass(frozen=True)
class GeneTerms:
    """Each gene's term of the discriminant: dosages × its column of `weights`, less its `centre`."""

    weights: sparse.csc_array
    centre: np.ndarray
    separation: np.ndarray  # δ², by which genes are ranked
    pooled: Pooled


def eb_terms(training: Training) -> GeneTerms:
    return _single_score(training, training.gene_weights())


def web_terms(training: Training) -> GeneTerms:
    """Blend a gene's non-synonymous and synonymous scores by the evidence for each."""
    changing, silent = _by_consequence(training)
    chosen = training.settings.web_covariates
    terms = [chosen is None or term.covariate in chosen for term in training.coding.terms]
    scores = sparse.hstack([training.dosage @ changing, training.dosage @ silent], format="csc")
    first, second = np.split(score_test_evidence(scores, training.design[..., terms], training.status), 2)
    share = np.divide(first, first + second, out=np.full(len(first), 0.5), where=first + second > 0)
    share[np.diff(silent.indptr) == 0] = 1
    share[np.diff(changing.indptr) == 0] = 0
    return _single_score(training, (changing * share + silent * (1 - share)).tocsc())


def jc_terms(training: Training) -> GeneTerms:
    """Shrink the two scores apart, and weight them as a correlated pair."""
    weights = _by_consequence(training)
    scores = [training.dosage @ part for part in weights]
    found = [contrast(part, training.status) for part in scores]
    pooled = [pool(part.z()) for part in found]
    first, second = (part.spread_out(shrunk.delta) for part, shrunk in zip(found, pooled, strict=True))
    r = np.clip(_correlation(*scores), -MAX_CORRELATION, MAX_CORRELATION) * found[0].varies * found[1].varies
    joint = joint_weights(first, second, r)
    a, b = (part.coefficients(weight) for part, weight in zip(found, joint, strict=True))
    return GeneTerms(
        weights=(weights[0] * a + weights[1] * b).tocsc(),
        centre=found[0].midpoint * a + found[1].midpoint * b,
        separation=joint[0] * first + joint[1] * second,
        pooled=pooled[0],
    )


RULES: dict[str, Callable[[Training], GeneTerms]] = {"eb": eb_terms, "web": web_terms, "jc": jc_terms}


def score_test_evidence(scores: sparse.csc_array, design: np.ndarray, status: np.ndarray) -> np.ndarray:
    """Each column's −log p in a logistic score test beside the covariates, averaged over replicates."""
    squares, evidence = scores * scores, np.zeros(scores.shape[1])
    for terms, y in zip(np.broadcast_to(design, (*status.shape, design.shape[2])), status, strict=True):
        x = with_intercept(terms[None])[0]
        p = expit(x @ fit_logistic(terms[None], y[None]))
        weight = p * (1 - p)
        shared = scores.T @ (x * weight[:, None])
        explained = shared @ np.linalg.pinv((x.T * weight) @ x)
        total = weight @ squares
        variance = total - np.sum(explained * shared, axis=1)
        score = (y - p) @ scores - explained @ ((y - p) @ x)
        z = score / np.sqrt(np.where(variance > 1e-10 * total, variance, np.inf))
        evidence += np.maximum(-log_ndtr(-np.abs(z)) - np.log(2), 0)
    return evidence / len(status)


def covariate_terms(training: Training) -> tuple[Contrast, np.ndarray]:
    """The covariates' contrast, and their effects, which are not shrunk."""
    found = contrast(training.design, training.status)
    return found, found.t.mean(axis=0)


def shrinkage_curve(pooled: Pooled) -> pd.DataFrame:
    return pd.DataFrame({"z": pooled.z, "shrunk": pooled.delta / pooled.scale}).sort_values("z")


def _single_score(training: Training, weights: sparse.csc_array) -> GeneTerms:
    found = contrast(training.dosage @ weights, training.status)
    pooled = pool(found.z())
    delta = found.spread_out(pooled.delta)
    coefficients = found.coefficients(delta)
    return GeneTerms((weights * coefficients).tocsc(), found.midpoint * coefficients, delta**2, pooled)


def _by_consequence(training: Training) -> tuple[sparse.csc_array, sparse.csc_array]:
    variants = training.variants
    if not (variants.changes_protein.any() and variants.is_synonymous.any()):
        raise CannotFit("It needs both synonymous and non-synonymous variants.")
    return training.gene_weights(variants.changes_protein), training.gene_weights(variants.is_synonymous)


def _correlation(a: sparse.csc_array, b: sparse.csc_array) -> np.ndarray:
    def covariance(x: sparse.csc_array, y: sparse.csc_array) -> np.ndarray:
        return (x * y).sum(axis=0) - x.sum(axis=0) * y.sum(axis=0) / x.shape[0]

    return covariance(a, b) / np.sqrt(np.maximum(covariance(a, a) * covariance(b, b), 1e-300))
