"""A cohort in memory."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from annorisk.formats.consequences import CONSEQUENCES
from annorisk.risk.calls import Calls

LOF, NONSYNONYMOUS, SYNONYMOUS, UNKNOWN = range(len(CONSEQUENCES))


@dataclass(frozen=True)
class Variants:
    """The columns of `Calls`.

    `table` has chrom, pos, id, ref, alt, alt_is_minor, gene (may be missing), consequence (one of
    `CONSEQUENCES`) and prior (a score, or NaN). `gene` and `consequence` give the same as numbers.
    """

    table: pd.DataFrame
    genes: pd.Index
    gene: np.ndarray
    consequence: np.ndarray

    @classmethod
    def of(cls, table: pd.DataFrame) -> Self:
        table = table.reset_index(drop=True)
        # A variant outside every gene is a gene of its own.
        place = table["chrom"] + ":" + table["pos"].astype("str")
        gene, genes = pd.factorize(table["gene"].fillna(place), sort=True)
        return cls(table, genes, gene, pd.Index(CONSEQUENCES).get_indexer(table["consequence"]))

    @cached_property
    def prior_quantile(self) -> np.ndarray:
        """The priors by rank alone, so that their scale does not matter; a half where there is none."""
        prior = self.table["prior"]
        return ((prior.rank() - 0.5) / max(prior.count(), 1)).fillna(0.5).to_numpy(float)

    @property
    def prior_weight(self) -> np.ndarray:
        """From 0 to 2, and 1 without a prior."""
        return 2 * self.prior_quantile

    @property
    def changes_protein(self) -> np.ndarray:
        return self.consequence <= NONSYNONYMOUS

    @property
    def is_synonymous(self) -> np.ndarray:
        return self.consequence == SYNONYMOUS


@dataclass(frozen=True)
class People:
    """Genotypes and phenotypes, without names.

    `status` is replicates × people. Each covariate is an array of that shape, or of one row if it is the same
    in every replicate: floats with NaN for missing, or text with "". Relatives share a number in `family`.
    """

    variants: Variants
    calls: Calls
    status: np.ndarray
    covariates: dict[str, np.ndarray]
    family: np.ndarray

    def __len__(self) -> int:
        return self.status.shape[1]

    @property
    def replicates(self) -> int:
        return len(self.status)

    def only(self, rows: np.ndarray) -> Self:
        return replace(
            self,
            calls=self.calls.of_people(rows),
            status=self.status[:, rows],
            covariates={name: values[:, rows] for name, values in self.covariates.items()},
            family=self.family[rows],
        )

    def in_replicates(self, chosen: np.ndarray) -> Self:
        covariates = {name: rows[chosen] if len(rows) > 1 else rows for name, rows in self.covariates.items()}
        return replace(self, status=self.status[chosen], covariates=covariates)
