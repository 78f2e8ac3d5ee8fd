"""The rule `adjusted`: covariates and ancestry first, then whatever the genes can be shown to add."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg
from scipy.special import expit, logit, ndtri

from annorisk.formats.consequences import CONSEQUENCES
from annorisk.risk.fits import Fit, LinearScore, Predictor, ranked
from annorisk.risk.liability import residual_log_odds
from annorisk.risk.logistic import beside, fit_logistic, log_odds, with_intercept
from annorisk.risk.people import UNKNOWN
from annorisk.risk.sampler import Posterior, Prior, Regression, sample_effects
from annorisk.risk.training import Training

# The genes are used if their score, in people held out of its fit, adds to the covariates at this z.
MIN_Z = 2.0
# Before any data: the chance that a variant of an acting gene acts, for each of CONSEQUENCES.
ACTING = (0.7, 0.4, 0.03, 0.2)
# Weights for variants not seen in training need this many of their consequence to have been seen only once.
MIN_SINGLETONS = 20


@dataclass(frozen=True)
class Effects:
    """Log odds for each counted allele, and what is needed to centre their sum."""

    variants: np.ndarray
    unseen: np.ndarray  # genes × CONSEQUENCES
    acts: np.ndarray
    expected: np.ndarray  # the sum's regression on intercept, terms and components, which is not genetic


def fit_adjusted(training: Training) -> Fit:
    design = beside(training.design, training.ancestry.components)
    problem = _Problem(training, design)
    sweeps, terms = training.settings.sweeps, len(training.coding.terms)

    held_out, variances = np.zeros(len(training.people)), []
    for number, (inside, outside) in enumerate(training.inner_folds):
        effects = problem.solve(inside, sweeps // 4, [training.seed, number + 1])
        held_out[outside] = problem.genetic_score(effects)[outside]
        variances.append(_variance(effects, training))
    z, slope = _added_value(design, training.status, held_out, training.people.family)
    # The effects are shrunk already, so a slope above one would be the luck of the folds.
    strength = min(slope, 1.0) if z > MIN_Z else 0.0
    effects = problem.solve(np.arange(len(held_out)), sweeps, [training.seed, 0])
    genetic, expected = strength * effects.variants, strength * effects.expected

    def score(coefficients: np.ndarray) -> LinearScore:
        ancestry = training.ancestry.variant_weights(coefficients[1 + terms :], len(genetic))
        return LinearScore(coefficients[0], coefficients[1 : 1 + terms], genetic + ancestry, training.frequency)

    both = score(fit_logistic(design, training.status, strength * held_out) - expected)
    genes = score(np.r_[logit(training.status.mean()), np.zeros(terms), -expected[1 + terms :]])
    # The fit to everybody knows more than the folds' did, and so spreads new people further.
    widening = np.sqrt(_variance(effects, training) / np.mean(variances)) if strength else 0.0
    predictor = Predictor(both, genetic, genes.variants, strength * effects.unseen, strength * widening * held_out)
    ranking = ranked(training, np.zeros(terms), effects.acts)
    return Fit({"genes": genes, "both": both}, ranking, {"strength": strength, "z": z}, predictor)


class _Problem:
    """The training people's residual risk and genotypes, ready for the sampler."""

    def __init__(self, training: Training, design: np.ndarray) -> None:
        self.training = training
        self.response, self.precision = residual_log_odds(design, training.status)
        # Smoking that is drawn afresh in each replicate says nothing about the person.
        personal = design.mean(axis=0)
        self.covariates = with_intercept((personal * (2 * personal.var(axis=0) > design.var(axis=(0, 1))))[None])[0]
        self.annotation = ndtri(training.variants.prior_quantile)

    def genetic_score(self, effects: Effects) -> np.ndarray:
        return self._centred_sum(effects.variants) - self.covariates @ effects.expected

    def solve(self, rows: np.ndarray, sweeps: int, seed: list[int]) -> Effects:
        training, variants = self.training, self.training.variants
        calls = training.people.calls.of_people(rows)
        frequency = calls.frequency()
        sign, maf = np.where(frequency > 0.5, -1.0, 1.0), np.minimum(frequency, 1 - frequency)
        seen = np.flatnonzero(training.reliable & (maf > 0))
        seen = seen[np.argsort(variants.gene[seen], kind="stable")]
        if not len(seen):
            unseen_none = np.zeros((len(variants.genes), len(CONSEQUENCES)))
            return Effects(np.zeros(len(maf)), unseen_none, unseen_none[:, 0], np.zeros(self.covariates.shape[1]))
        genes, gene_starts = np.unique(variants.gene[seen], return_index=True)
        gene_starts = np.r_[gene_starts, len(seen)]
        sizes = np.ones(len(variants.genes))
        sizes[genes] = np.diff(gene_starts)

        root = np.sqrt(self.precision[rows])
        columns = training.dosage[rows][:, seen]
        columns.data *= root[columns.indices] * np.repeat(sign[seen], np.diff(columns.indptr))
        covariates = root[:, None] * self.covariates[rows]
        described = (variants.consequence[seen], maf[seen], sizes[variants.gene[seen]], self.annotation[seen])
        prior = _prior(*described, gene_starts)
        random = np.random.default_rng(seed)
        posterior = sample_effects(
            columns, gene_starts, root * self.response[rows], linalg.orth(covariates), prior, sweeps, random
        )

        acts, direction = np.zeros((2, len(sizes)))
        acts[genes], direction[genes] = posterior.acts, posterior.direction
        singletons = np.rint(2 * maf[seen] * calls.called()[seen]) == 1
        known = np.bincount(variants.consequence[seen][singletons], minlength=len(CONSEQUENCES))
        known[0] = known[:2].sum()  # A gene that acts through missense variants acts through a stop too.

        def unseen(gene: np.ndarray, consequence: np.ndarray, annotation: np.ndarray) -> np.ndarray:
            mean = _mean_unseen(posterior, consequence, sizes[gene], annotation)
            return direction[gene] * mean * (known >= MIN_SINGLETONS)[consequence]

        weights = unseen(variants.gene, variants.consequence, self.annotation) * training.reliable
        weights[seen] = posterior.effects
        weights *= sign
        gene, consequence = np.divmod(np.arange(len(sizes) * len(CONSEQUENCES)), len(CONSEQUENCES))
        # A new file may reach far beyond the training file's exons, so only coding variants count.
        by_gene = unseen(gene, consequence, np.zeros(len(gene))) * (consequence != UNKNOWN)
        expected = np.linalg.lstsq(covariates, root * self._centred_sum(weights)[rows])[0]
        return Effects(weights, by_gene.reshape(len(sizes), -1), acts, expected)

    def _centred_sum(self, weights: np.ndarray) -> np.ndarray:
        return self.training.dosage @ weights - 2 * self.training.frequency @ weights


def _inclusion_features(
    consequence: np.ndarray, maf: np.ndarray, sizes: np.ndarray, annotation: np.ndarray
) -> np.ndarray:
    return np.column_stack([np.eye(len(CONSEQUENCES))[consequence], _commonness(maf), np.log(sizes / 10), annotation])


def _size_features(maf: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(maf)), _commonness(maf)])


def _commonness(maf: np.ndarray) -> np.ndarray:
    """Near 0 for every rare variant, and then rising as the log of the frequency."""
    return np.log1p(maf / 0.01)


def _prior(
    consequence: np.ndarray, maf: np.ndarray, sizes: np.ndarray, annotation: np.ndarray, gene_starts: np.ndarray
) -> Prior:
    firsts = gene_starts[:-1]
    chance = np.take(ACTING, consequence)
    targets = np.add.reduceat(chance, firsts)
    annotated = np.add.reduceat(chance * annotation, firsts) / np.sqrt(np.add.reduceat(chance**2, firsts))
    gene = np.column_stack([np.ones(len(firsts)), np.log(targets) - np.log(targets).mean(), annotated])
    return Prior(
        gene=Regression(gene, np.array([logit(0.01), 0.3, 0]), np.array([1.5, 0.5, 0.5])),
        inclusion=Regression(
            _inclusion_features(consequence, maf, sizes, annotation),
            np.r_[logit(ACTING), 0, -0.3, 0],
            np.r_[np.full(len(ACTING), 1.5), 0.3, 0.5, 1.0],
        ),
        size=Regression(_size_features(maf), np.array([np.log(0.5), -0.35]), np.array([0.6, 0.2])),
    )


def _mean_unseen(
    posterior: Posterior, consequence: np.ndarray, sizes: np.ndarray, annotation: np.ndarray
) -> np.ndarray:
    """The mean effect of a variant that training never saw, in a gene that raises risk."""
    maf = np.zeros(len(sizes))
    acts = expit(_inclusion_features(consequence, maf, sizes, annotation) @ posterior.inclusion)
    return acts * np.exp(_size_features(maf) @ posterior.size)


def _added_value(design: np.ndarray, status: np.ndarray, score: np.ndarray, family: np.ndarray) -> tuple[float, float]:
    """The z of a score test that counts each family once, and the score's slope beside the covariates."""
    spread = score.std()
    if spread < 1e-9:
        return 0.0, 0.0
    residual = (status - expit(log_odds(design, fit_logistic(design, status)))).sum(axis=0)
    parts = np.bincount(family, residual * (score - score.mean()))
    slope = fit_logistic(beside(design, score[:, None] / spread), status)[-1] / spread
    return float(parts.sum() / np.sqrt(parts @ parts)), max(float(slope), 0.0)


def _variance(effects: Effects, training: Training) -> float:
    """Of the genetic score, were its variants independent."""
    return float(effects.variants**2 @ (2 * training.frequency * (1 - training.frequency)))
