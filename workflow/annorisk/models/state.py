"""A fitted estimator as JSON and plain arrays, and back. Loading runs no code from the file."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted

from annorisk.errors import InputError
from annorisk.models import ESTIMATORS, estimator_class
from annorisk.models.base import HitClassifier

_LEARNT = re.compile(r"[a-z]\w*_")


def to_state(estimator: HitClassifier, prefix: str = "") -> tuple[dict[str, Any], dict[str, NDArray]]:
    """A description that JSON can hold, and the arrays that it names, each name starting with `prefix`."""
    check_is_fitted(estimator)
    arrays: dict[str, NDArray] = {}
    return _describe(estimator, prefix, arrays), arrays


def from_state(description: Mapping[str, Any], arrays: Mapping[str, NDArray]) -> HitClassifier:
    """Rebuild an estimator and try it on one row. A state that does not hold together is an `InputError`."""
    try:
        estimator = _rebuild(description, arrays)
        check_is_fitted(estimator)
        _try_out(estimator)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as fault:
        cause = f"{fault} is missing" if isinstance(fault, KeyError) else fault
        raise InputError(f"The saved model is damaged, or from another version: {cause}") from fault
    return estimator


def _describe(value: Any, name: str, arrays: dict[str, NDArray]) -> Any:
    if isinstance(value, HitClassifier):
        kind = f"{type(value).__module__.removeprefix('annorisk.models.')}.{type(value).__name__}"
        if kind not in ESTIMATORS:
            raise TypeError(f"{kind} cannot be saved: config/algorithms.py does not list it.")
        # The threads belong to the job, and a generator's state is of no use once the model is fitted.
        parameters = {
            key: None if isinstance(setting, np.random.RandomState) else setting
            for key, setting in value.get_params(deep=False).items()
            if key != "n_jobs"
        }
        learnt = {key: part for key, part in vars(value).items() if _LEARNT.fullmatch(key)}
        return {
            "estimator": kind,
            "parameters": {key: _describe(part, name + key, arrays) for key, part in parameters.items()},
            "learnt": {key: _describe(part, name + key, arrays) for key, part in learnt.items()},
        }
    if isinstance(value, list | tuple):
        parts = [_describe(part, f"{name}{index}.", arrays) for index, part in enumerate(value)]
        return parts if isinstance(value, list) else {"tuple": parts}
    if isinstance(value, np.ndarray) and value.dtype == object:  # column names, or labels that are words
        return {"objects": _describe(value.tolist(), name, arrays)}
    if isinstance(value, np.ndarray):
        arrays[name] = value
        return {"array": name}
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    raise TypeError(f"{name} cannot be saved: it is a {type(value).__name__}.")


def _rebuild(description: Any, arrays: Mapping[str, NDArray]) -> Any:
    match description:
        case {"estimator": kind, "parameters": parameters, "learnt": learnt}:
            if kind not in ESTIMATORS:
                raise ValueError(f"{kind!r} is not a known estimator")
            if not all(map(_LEARNT.fullmatch, learnt)):
                raise ValueError("it sets something other than what a fit learns")
            estimator = estimator_class(kind)(**{key: _rebuild(part, arrays) for key, part in parameters.items()})
            vars(estimator).update({key: _rebuild(part, arrays) for key, part in learnt.items()})
            if learnt and hasattr(estimator, "_check_loaded"):
                estimator._check_loaded()
            return estimator
        case {"array": name}:
            return np.array(arrays[name])
        case {"objects": parts}:
            return np.array(parts, dtype=object)
        case {"tuple": parts}:
            return tuple(_rebuild(part, arrays) for part in parts)
        case list():
            return [_rebuild(part, arrays) for part in description]
        case None | str() | int() | float():
            return description
    raise ValueError("a part of its description is of no known kind")


def _try_out(estimator: HitClassifier) -> None:
    row: Any = np.zeros((1, estimator.n_features_in_), dtype=np.float32)
    if hasattr(estimator, "feature_names_in_"):
        import pandas as pd  # only for a model that was fitted to a DataFrame

        row = pd.DataFrame(row, columns=estimator.feature_names_in_)
    score = estimator.decision_function(row)
    if score.shape != (1,) or not np.isfinite(score[0]):
        raise ValueError("it does not give one finite score a row")
