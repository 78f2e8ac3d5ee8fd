"""A person's risk from their genotypes and covariates."""

from typing import Any

__all__ = ["EmpiricalBayes"]


def __getattr__(name: str) -> Any:
    # On demand, since scikit-learn is slow to import and scoring people needs none of it.
    if name == "EmpiricalBayes":
        from annorisk.risk.empirical_bayes import EmpiricalBayes

        return EmpiricalBayes
    raise AttributeError(name)
