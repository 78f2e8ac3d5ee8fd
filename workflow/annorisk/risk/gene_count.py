"""A published rule made whole: its covariates, its number of genes, and its calibration."""

import numpy as np
from scipy.special import ndtri

from annorisk.formats.consequences import CONSEQUENCES
from annorisk.risk.discriminant import (
    EFRON_MAX_FEATURES,
    MAX_FEATURES,
    best_count,
    efron_count,
    running_sums,
    strongest,
)
from annorisk.risk.fits import Fit, LinearScore, Predictor, ranked
from annorisk.risk.logistic import fit_logistic
from annorisk.risk.published import RULES, covariate_terms, shrinkage_curve
from annorisk.risk.training import Encoded, Training


class Discriminant:
    """A rule's terms on one set of training people, for any number of genes."""

    def __init__(self, rule: str, training: Training) -> None:
        self.genes = RULES[rule](training)
        self.order = strongest(self.genes.separation)
        self.frequency = training.frequency
        self.found, self.covariate_effects = covariate_terms(training)

    def score(self, count: int, with_covariates: bool) -> LinearScore:
        used = self.order[:count]
        variants = self.genes.weights[:, used].sum(axis=1)
        covariates = self.found.coefficients(self.covariate_effects) * with_covariates
        centre = self.genes.centre[used].sum() + self.found.midpoint @ covariates
        intercept = self.found.log_odds - centre + 2 * self.frequency @ variants
        return LinearScore(intercept, covariates, variants, self.frequency)

    def running_sums(self, people: Encoded, most: int) -> np.ndarray:
        used = self.order[:most]
        return running_sums((people.dosage @ self.genes.weights[:, used]).toarray() - self.genes.centre[used], most)


def fit_published(rule: str, training: Training) -> Fit:
    whole, choice = Discriminant(rule, training), training.settings.genes
    if training.tuning:
        held_out = [(whole, training.encode(training.tuning))]
    else:
        held_out = []
        for inside, outside in training.inner_folds:
            inner = training.within(inside)
            held_out.append((Discriminant(rule, inner), inner.encode(training.people.only(outside))))

    if isinstance(choice, int):
        counts = dict.fromkeys(("genes", "both"), choice)
    elif choice == "efron":
        counts = dict.fromkeys(("genes", "both"), efron_count(whole.genes.separation, whole.found.d0))
    else:
        sums = [part.running_sums(people, min(MAX_FEATURES, len(whole.order))) for part, people in held_out]
        counts = {}
        for features, both in (("genes", False), ("both", True)):
            starts = [part.score(0, both)(people) for part, people in held_out]
            tests = zip((people.status for _, people in held_out), starts, sums, strict=True)
            counts[features] = best_count(tests, choice, least=0 if both and training.coding.terms else 1)

    scores = {features: whole.score(count, features == "both") for features, count in counts.items()}
    pooled = whole.genes.pooled
    facts = {
        "genes_used": {features: min(count, len(whole.order)) for features, count in counts.items()},
        "stopped_short": choice == "efron" and counts["both"] == EFRON_MAX_FEATURES,
        "correlation": pooled.correlation,
        # From the median, which a few causal genes do not move.
        "z_spread": float(np.median(np.abs(pooled.z)) / ndtri(0.75)) if len(pooled.z) else 1.0,
    }
    return Fit(
        dict(scores),
        ranked(training, np.abs(whole.covariate_effects), np.sqrt(np.maximum(whole.genes.separation, 0))),
        facts,
        None if training.tuning else _calibrated(training, scores["both"], counts["both"], held_out),
        shrinkage_curve(pooled),
    )


def _calibrated(
    training: Training, score: LinearScore, count: int, held_out: list[tuple[Discriminant, Encoded]]
) -> Predictor:
    """The rule's score is a log odds only for independent normal features, so held-out people set its scale."""
    total, genetic = np.zeros(training.status.shape), np.zeros(len(training.people))
    for (part, people), (_, outside) in zip(held_out, training.inner_folds, strict=True):
        inner = part.score(count, True)
        total[:, outside], genetic[outside] = inner(people), inner.genetic(people.dosage)
    intercept, slope = fit_logistic(total[..., None], training.status)
    if slope < 0:
        intercept, slope = fit_logistic(total[..., None][..., :0], training.status)[0], 0.0
    variants = slope * score.variants
    risk = LinearScore(intercept + slope * score.intercept, slope * score.covariates, variants, score.frequency)
    unseen = np.zeros((len(training.variants.genes), len(CONSEQUENCES)))
    return Predictor(risk, variants, variants, unseen, slope * genetic)
