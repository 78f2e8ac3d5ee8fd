"""The estimators. They follow scikit-learn's conventions and read no files."""

from importlib import import_module
from typing import Any

# Each is imported on first use, so that a job loads only its own model.
_MODULES = {
    "BalancedForest": "forest",
    "Boosting": "boosting",
    "ElasticNet": "elastic_net",
    "KernelSVM": "svm_rbf",
    "LinearSVM": "svm",
    "NeuralNet": "neural_net",
    "PositionNeighbours": "neighbours",
    "StackedEnsemble": "ensemble",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
