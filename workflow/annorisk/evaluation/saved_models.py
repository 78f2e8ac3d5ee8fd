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
from annorisk.models.state import from_state, to_state

KIND = "variant model"
FORMAT_VERSION = 1
_ARRAYS = ("columns", "fill", "reference", "centres", "slopes")


def declared(model: FittedModel, variants: pd.DataFrame, declarations: Iterable[FilePath]) -> Declaration:
    """What a model must know to score new variants, and to say what it was trained on."""
    properties = ranking_properties(variants) if model.about["protocol"] == "ranking" else []
    labels = {"source": variants.attrs["title"], "kind": variants.attrs["kind"], "properties": properties}
    return labels | combined(declarations)


def save_model(model: FittedModel, path: FilePath) -> None:
    fits, arrays = [], {"controls": model.controls}
    for number, fit in ({0: model.overall} | model.folds).items():
        state, learnt = to_state(fit.estimator, f"fit{number}.estimator.") if fit.estimator is not None else (None, {})
        fits.append({"fold": number, "chromosomes": fit.chromosomes, "estimator": state})
        arrays |= learnt | {f"fit{number}.{name}": getattr(fit, name) for name in _ARRAYS}
    write_archive(path, KIND, FORMAT_VERSION, {"about": model.about, "features": model.features, "fits": fits}, arrays)


def save_failure(about: dict[str, Any], problem: str, path: FilePath) -> None:
    """A model that could not be fitted leaves the reason in its place."""
    write_archive(path, KIND, FORMAT_VERSION, {"about": about, "problem": problem}, {})


def load_model(path: FilePath) -> FittedModel:
    """Raises `CannotFit` with the saved reason, if that is what the file holds."""
    description, arrays = read_archive(path, KIND, FORMAT_VERSION)
    if "problem" in description:
        raise CannotFit(description["problem"])
    try:
        fits = {saved["fold"]: _fit(saved, arrays, f"fit{saved['fold']}.") for saved in description["fits"]}
        folds = {number: fit for number, fit in fits.items() if number}
        model = FittedModel(description["features"], folds, fits[0], arrays["controls"], description["about"])
        for fit in fits.values():
            model.on_common_scale(fit, fit.score(np.full((1, len(model.features)), np.nan, np.float32)))
    except InputError as error:
        raise InputError(str(error), path) from None
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f"the saved model is damaged ({error!r})", path) from None
    return model


def _fit(saved: dict[str, Any], arrays: dict[str, np.ndarray], prefix: str) -> Fit:
    estimator = from_state(saved["estimator"], arrays) if saved["estimator"] else None
    return Fit(estimator, chromosomes=saved["chromosomes"], **{name: arrays[prefix + name] for name in _ARRAYS})
