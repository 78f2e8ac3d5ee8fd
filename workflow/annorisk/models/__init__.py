"""The estimators. They follow scikit-learn's conventions and read no files."""

from importlib import import_module
from typing import Any

from annorisk.config.algorithms import ALGORITHMS, BASELINES

ESTIMATORS = {algorithm.estimator for algorithm in (*ALGORITHMS.values(), *BASELINES.values())}
_BY_CLASS = {estimator.partition(".")[2]: estimator for estimator in ESTIMATORS}

__all__ = sorted(_BY_CLASS)


def estimator_class(estimator: str) -> Any:
    """The class that a name such as `svm.LinearSVM` stands for. Imported now, so that a job loads only its own."""
    module, name = estimator.split(".")
    return getattr(import_module(f"{__name__}.{module}"), name)


def __getattr__(name: str) -> Any:
    if name not in _BY_CLASS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return estimator_class(_BY_CLASS[name])
