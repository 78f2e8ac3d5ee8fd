"""A fitted model to and from its .npz file."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from annorisk.annotations.declaration import Declaration, combined
from annorisk.errors import CannotFit, InputError
from annorisk.evaluation.baselines import ranking_properties
from annorisk.evaluation.fitted import Fit, FittedModel
from annorisk.formats.archive import read_archive, write_archive
from annorisk.formats.text import FilePath
from annorisk.models.base import HitClassifier
from annorisk.models.blend import Blend
from annorisk.models.state import from_state, to_state

KIND = "variant model"
FORMAT_VERSION = 1
_ARRAYS = ("columns", "fill", "reference", "centres", "slopes")
_BLEND_ARRAYS = ("own_columns", "lent_columns", "weights_", "scale_", "classes_")
_BLEND_NUMBERS = ("share_", "bias_", "n_features_in_")


def declared(model: FittedModel, variants: pd.DataFrame, declarations: Iterable[FilePath]) -> Declaration:
    """What a model must know to score new variants, and to say what it was trained on."""
    properties = ranking_properties(variants) if model.about["protocol"] == "ranking" else []
    labels = {"source": variants.attrs["title"], "kind": variants.attrs["kind"], "properties": properties}
    return labels | combined(declarations)


def save_model(model: FittedModel, path: FilePath) -> None:
    fits, arrays = [], {"controls": model.controls}
    for number, fit in ({0: model.overall} | model.folds).items():
        state, learnt = _state(fit.estimator, f"fit{number}.estimator.")
        fits.append({"fold": number, "chromosomes": fit.chromosomes, "estimator": state})
        arrays |= learnt | {f"fit{number}.{name}": getattr(fit, name) for name in _ARRAYS}
    write_archive(path, KIND, FORMAT_VERSION, {"about": model.about, "features": model.features, "fits": fits}, arrays)


def save_failure(about: dict[str, Any], problem: str, path: FilePath) -> None:
    """A model that could not be fitted leaves the reason in its place."""
    write_archive(path, KIND, FORMAT_VERSION, {"about": about, "problem": problem}, {})


def load_model(path: FilePath, threads: int = 1) -> FittedModel:
    """Raises `CannotFit` with the saved reason, if that is what the file holds."""
    description, arrays = read_archive(path, KIND, FORMAT_VERSION)
    if "problem" in description:
        raise CannotFit(description["problem"])
    try:
        fits = {saved["fold"]: _fit(saved, arrays, f"fit{saved['fold']}.") for saved in description["fits"]}
        folds = {number: fit for number, fit in fits.items() if number}
        model = FittedModel(description["features"], folds, fits[0], arrays["controls"], description["about"])
        for fit in fits.values():
            _give_threads(fit.estimator, threads)
            model.on_common_scale(fit, fit.score(np.full((1, len(model.features)), np.nan, np.float32)))
    except InputError as error:
        raise InputError(str(error), path) from None
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"the saved model is damaged ({error!r})", path) from None
    return model


def _give_threads(estimator: HitClassifier | None, threads: int) -> None:
    for member in (estimator.own, estimator.lent) if isinstance(estimator, Blend) else (estimator,):
        if member is not None:
            member.set_params(n_jobs=threads)


def _fit(saved: dict[str, Any], arrays: dict[str, np.ndarray], prefix: str) -> Fit:
    estimator = _estimator(saved["estimator"], arrays, f"{prefix}estimator.")
    return Fit(estimator, chromosomes=saved["chromosomes"], **{name: arrays[prefix + name] for name in _ARRAYS})


def _state(estimator: HitClassifier | None, prefix: str) -> tuple[dict[str, Any] | None, dict[str, np.ndarray]]:
    if not isinstance(estimator, Blend):
        return (None, {}) if estimator is None else to_state(estimator, prefix)
    state = {name: getattr(estimator, name) for name in _BLEND_NUMBERS}
    arrays = {prefix + name: getattr(estimator, name) for name in _BLEND_ARRAYS}
    for member in ("own", "lent"):
        state[member], learnt = _state(getattr(estimator, member), f"{prefix}{member}.")
        arrays |= learnt
    return {"blend": state}, arrays


def _estimator(state: dict[str, Any] | None, arrays: dict[str, np.ndarray], prefix: str) -> HitClassifier | None:
    if not state or "blend" not in state:
        return from_state(state, arrays) if state else None
    blend = Blend(**{member: _estimator(state["blend"][member], arrays, prefix) for member in ("own", "lent")})
    for name in (*_BLEND_NUMBERS, *_BLEND_ARRAYS):
        setattr(blend, name, arrays[prefix + name] if name in _BLEND_ARRAYS else state["blend"][name])
    return blend
