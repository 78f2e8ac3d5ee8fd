"""Covariates as numbers. Levels, means and scales come from the training people alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np


@dataclass(frozen=True)
class Term:
    """A numeric covariate, or one `level` of a categorical one."""

    covariate: str
    level: str | None
    mean: float
    scale: float

    @property
    def name(self) -> str:
        return self.covariate if self.level is None else f"{self.covariate}: {self.level}"


@dataclass(frozen=True)
class Coding:
    terms: list[Term]
    levels: dict[str, list[str]]  # of each categorical covariate, the commonest first
    ranges: dict[str, list[float]]  # of each numeric one

    @classmethod
    def learn(cls, covariates: Mapping[str, np.ndarray]) -> Self:
        terms, levels, ranges = [], {}, {}
        for name, values in covariates.items():
            if values.dtype.kind == "f":
                known = values[~np.isnan(values)]
                if len(known) and known.min() < known.max():
                    terms.append(Term(name, None, float(known.mean()), float(known.std())))
                    ranges[name] = [float(known.min()), float(known.max())]
                continue
            found, counts = np.unique(values[values != ""], return_counts=True)
            order = np.argsort(-counts, kind="stable")
            levels[name] = found[order].tolist()
            for level, share in zip(levels[name][1:], counts[order][1:] / counts.sum(), strict=True):
                terms.append(Term(name, level, float(share), float(np.sqrt(share * (1 - share)))))
        return cls(terms, levels, ranges)

    def design(self, covariates: Mapping[str, np.ndarray], people: int) -> np.ndarray:
        """Standardised terms, as replicates (or one) × people × terms. What is not known is the mean, 0."""
        design = np.zeros((max(map(len, covariates.values()), default=1), people, len(self.terms)))
        known = {name: np.isin(covariates[name], levels) for name, levels in self.levels.items()}
        for column, term in enumerate(self.terms):
            values = covariates[term.covariate]
            if term.level is not None:
                values = np.where(known[term.covariate], values == term.level, np.nan)
            design[..., column] = np.nan_to_num((values - term.mean) / term.scale)
        return design
