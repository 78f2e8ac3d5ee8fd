"""Everything that is learnt from the training people before any model: frequencies, coding and ancestry."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import chdtrc

from annorisk.config.cohorts import Analysis
from annorisk.errors import CannotFit
from annorisk.risk.ancestry import Ancestry, learn_ancestry
from annorisk.risk.calls import column_sums
from annorisk.risk.covariates import Coding
from annorisk.risk.gene_scores import gene_weights
from annorisk.risk.people import People

MIN_CALL_RATE = 0.5
INNER_FOLDS = 4


@dataclass(frozen=True)
class Encoded:
    """People as a model sees them."""

    design: np.ndarray  # replicates (or one) × people × terms
    dosage: sparse.csc_array
    status: np.ndarray


class Training:
    """A set of training people. `tuning` holds the same people in other replicates, as the paper tunes."""

    def __init__(self, people: People, settings: Analysis, seed: int, tuning: People | None = None) -> None:
        cases = people.status.sum(axis=1)
        if min(cases.min(), len(people) - cases.max()) < 2:
            raise CannotFit("The training people include fewer than two cases or two controls.")
        self.people, self.settings, self.seed, self.tuning = people, settings, seed, tuning
        self.variants, self.status = people.variants, people.status
        self.frequency = people.calls.frequency()
        self.reliable = reliably_called(people, settings.missingness_p)
        self.usable = self.reliable & (self.frequency > 0) & (self.frequency < 1)
        self.coding = Coding.learn(people.covariates)
        self.design = self.coding.design(people.covariates, len(people))

    @cached_property
    def dosage(self) -> sparse.csc_array:
        return self.people.calls.training_dosage(self.seed)

    @cached_property
    def ancestry(self) -> Ancestry:
        most = self.settings.principal_components
        return learn_ancestry(self.people.calls, self.variants.table, self.reliable, most)

    @cached_property
    def inner_folds(self) -> list[tuple[np.ndarray, np.ndarray]]:
        return split_people(self.people, INNER_FOLDS, self.seed)

    def gene_weights(self, included: np.ndarray | bool = True) -> sparse.csc_array:
        return gene_weights(self.variants, self.frequency, self.usable & included)

    def with_tuning(self) -> tuple[np.ndarray, np.ndarray]:
        """The design and status of the training and tuning replicates, for a model that tunes nothing."""
        if not self.tuning:
            return self.design, self.status
        status = np.vstack([self.status, self.tuning.status])
        parts = [self.design, self.coding.design(self.tuning.covariates, len(self.tuning))]
        return np.vstack(parts) if len(self.design) == len(self.status) else self.design, status

    def within(self, rows: np.ndarray) -> Self:
        return type(self)(self.people.only(rows), self.settings, self.seed)

    def encode(self, people: People) -> Encoded:
        """People to test on.

        Their missing calls are drawn at the training frequencies. A mean would mark the call as missing,
        and where cases have more of those, a score could tell them apart with no genetic effect at all.
        """
        dosage = people.calls.dosage(self.frequency, np.random.default_rng([self.seed, 1]))
        return Encoded(self.coding.design(people.covariates, len(people)), dosage, people.status)


def reliably_called(people: People, missingness_p: float) -> np.ndarray:
    """Variants that most people have a call for, and cases as often as controls."""
    n = len(people)
    rate = 1 - people.calls.called() / n
    affected = people.status.mean(axis=0)
    excess = column_sums(people.calls.missing, affected - affected.mean())
    variance = n * rate * (1 - rate) * affected.var()
    # The chi-square test with Yates's correction, without which one or two missing calls could fail it.
    chi_square = np.maximum(np.abs(excess) - 0.5, 0) ** 2 / np.maximum(variance, 1e-12)
    return (rate <= 1 - MIN_CALL_RATE) & (chdtrc(1, chi_square) >= missingness_p)


def split_people(people: People, folds: int, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """The training and the test rows of each fold, with families whole and cases spread evenly."""
    from annorisk.models.folds import tuning_folds

    try:
        fold = tuning_folds(people.status[0], people.family, folds, seed)
    except CannotFit:
        raise CannotFit("Holding people out needs cases, and controls, in at least two families.") from None
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(fold.max() + 1)]
