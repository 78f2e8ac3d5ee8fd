"""What fitting a model gives, and the two baselines."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from annorisk.risk.ancestry import MIN_MARKERS
from annorisk.risk.logistic import beside, fit_logistic
from annorisk.risk.training import Encoded, Training


@dataclass(frozen=True)
class LinearScore:
    """intercept + terms × `covariates` + (dosages − 2p) × `variants`."""

    intercept: float
    covariates: np.ndarray
    variants: np.ndarray
    frequency: np.ndarray

    def __call__(self, people: Encoded) -> np.ndarray:
        return self.intercept + people.design @ self.covariates + self.genetic(people.dosage)

    def genetic(self, dosage: sparse.csc_array) -> np.ndarray:
        return dosage @ self.variants - 2 * self.frequency @ self.variants


@dataclass(frozen=True)
class Predictor:
    """A calibrated rule, as it is saved. The weights are log odds for each counted allele."""

    risk: LinearScore  # whose weights for variants include ancestry's
    genetic: np.ndarray
    beyond_ancestry: np.ndarray  # `genetic`, less what the person's ancestry leads one to expect of it
    unseen: np.ndarray  # genes × consequences, for variants that the cohort does not list
    held_out: np.ndarray  # each training person's score by `beyond_ancestry`, from a fit without their family


@dataclass(frozen=True)
class Fit:
    """One model on one set of training people.

    `scores` has a function for each of `covariates`, `genes` and `both` that the model offers. It gives
    replicates (or one) × people, above zero where a case is the better guess. `ranking` comes from `ranked`.
    """

    scores: dict[str, Callable[[Encoded], np.ndarray]]
    ranking: pd.Series | None = None
    facts: dict[str, Any] = field(default_factory=dict)
    predictor: Predictor | None = None
    curve: pd.DataFrame | None = None  # shrunk effects against z


def ranked(training: Training, terms: np.ndarray, genes: np.ndarray) -> pd.Series:
    """The importance of each covariate term and then of each gene, indexed by kind and name."""
    names = [term.name for term in training.coding.terms]
    kinds = ["covariate"] * len(terms) + ["gene"] * len(genes)
    index = pd.MultiIndex.from_arrays([kinds, [*names, *training.variants.genes]], names=["kind", "feature"])
    return pd.Series(np.r_[terms, genes], index=index)


def fit_covariates(training: Training) -> Fit:
    beta = fit_logistic(training.design, training.status)
    none = np.zeros_like(training.frequency)
    return Fit({"covariates": LinearScore(beta[0], beta[1:], none, training.frequency)})


def fit_covariates_and_ancestry(training: Training) -> Fit:
    ancestry, terms = training.ancestry, len(training.coding.terms)
    beta = fit_logistic(beside(training.design, ancestry.components), training.status)
    weights = ancestry.variant_weights(beta[1 + terms :], len(training.frequency))
    facts = {"components": ancestry.components.shape[1], "ancestry_measured": len(ancestry.markers) >= MIN_MARKERS}
    return Fit({"covariates": LinearScore(beta[0], beta[1 : 1 + terms], weights, training.frequency)}, facts=facts)
