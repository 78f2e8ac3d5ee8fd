"""The saved risk model, and its weights as a PGS Catalog scoring file. Neither holds a genotype or a person's name."""

from dataclasses import dataclass, fields
from typing import Any, get_type_hints

import numpy as np
import pandas as pd
from pydantic import TypeAdapter

from annorisk.errors import InputError
from annorisk.formats.archive import read_archive, write_archive
from annorisk.formats.atomic import atomic
from annorisk.formats.frame_arrays import frame_from_arrays, frame_to_arrays
from annorisk.formats.text import FilePath

KIND, VERSION = "risk model", 1
_COLUMNS = {
    "variants": ["chrom", "pos", "id", "ref", "alt", "frequency", "risk", "genetic", "beyond_ancestry"],
    "unseen": ["gene", "consequence", "weight"],
    "reference": ["log_odds", "genetic"],
}


@dataclass(frozen=True)
class RiskModel:
    """log odds = `intercept` + standardised `terms` × their weights + (alt counts − 2 × frequency) × `risk`.

    `variants` has three weights an alt allele: `genetic`, `risk` (which adds ancestry's effect on risk) and
    `beyond_ancestry` (which takes out ancestry's effect on the genetic score). `unseen` weights other variants
    by gene and consequence. `reference` holds evenly spaced quantiles, for percentiles.
    """

    cohort: str
    rule: str
    build: str | None
    simulated: bool
    people: int
    case_share: float
    prevalence: float | None
    ref_is_reference: bool
    intercept: float
    terms: list[dict[str, Any]]
    levels: dict[str, list[str]]
    ranges: dict[str, list[float]]
    variants: pd.DataFrame
    unseen: pd.DataFrame
    reference: pd.DataFrame


def write_risk_model(model: RiskModel, path: FilePath) -> None:
    description = {field.name: getattr(model, field.name) for field in fields(model) if field.name not in _COLUMNS}
    arrays: dict[str, np.ndarray] = {}
    for name, columns in _COLUMNS.items():
        arrays |= frame_to_arrays(getattr(model, name)[columns], name)
    write_archive(path, KIND, VERSION, description, arrays)


def read_risk_model(path: FilePath) -> RiskModel:
    description, arrays = read_archive(path, KIND, VERSION)
    try:
        parts = description | {name: frame_from_arrays(arrays, name)[columns] for name, columns in _COLUMNS.items()}
        kinds = get_type_hints(RiskModel)
        checked = {name: TypeAdapter(kinds[name]).validate_python(parts[name]) for name in kinds.keys() - _COLUMNS}
        model = RiskModel(**{name: parts[name] for name in _COLUMNS}, **checked)
        _check_numbers(model)
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"the model is damaged ({error})", path) from None
    return model


def _check_numbers(model: RiskModel) -> None:
    shares = [model.case_share, *([] if model.prevalence is None else [model.prevalence])]
    numbers = [
        [model.intercept, *(term[key] for term in model.terms for key in ("mean", "scale", "weight"))],
        [high - low for low, high in model.ranges.values()],
        model.variants[["pos", "frequency", "risk", "genetic", "beyond_ancestry"]],
        model.unseen["weight"],
        model.reference,
    ]
    if not (all(np.isfinite(np.asarray(part)).all() for part in numbers) and all(0 < share < 1 for share in shares)):
        raise ValueError("a number is out of range")
    for term in model.terms:
        if term["covariate"] not in (model.ranges if term["level"] is None else model.levels):
            raise ValueError("a term has no covariate")
    if model.reference.empty:
        raise ValueError("it has no quantiles")


def scoring_weights(model: RiskModel) -> pd.DataFrame:
    """The genetic weights, each for its variant's minor allele: other tools count an absent variant as none."""
    variants = model.variants.dropna(subset=["ref", "alt"])
    if variants["genetic"].any():
        variants = variants[variants["genetic"] != 0]
    minor = variants["frequency"] <= 0.5
    place = variants["chrom"] + ":" + variants["pos"].astype("str") + ":" + variants["ref"] + ":" + variants["alt"]
    return pd.DataFrame(
        {
            "chr_name": variants["chrom"],
            "chr_position": variants["pos"],
            "effect_allele": variants["alt"].where(minor, variants["ref"]),
            "other_allele": variants["ref"].where(minor, variants["alt"]),
            "effect_weight": variants["genetic"].where(minor, -variants["genetic"]) + 0.0,
            "allelefrequency_effect": variants["frequency"].where(minor, 1 - variants["frequency"]),
            "variant_description": variants["id"].fillna(place),
        }
    )


def write_scoring_file(model: RiskModel, path: FilePath) -> None:
    weights = scoring_weights(model)
    header = {
        "format_version": "2.0",
        "pgs_id": f"{model.cohort}_{model.rule}",
        "pgs_name": f"{model.cohort}_{model.rule}",
        "trait_reported": f"{model.cohort} (simulated)" if model.simulated else model.cohort,
        "genome_build": model.build or "NR",
        "variants_number": len(weights),
        "weight_type": "beta",
    }
    with atomic(path) as partial, partial.open("w", newline="") as file:
        file.writelines(f"#{key}={value}\n" for key, value in header.items())
        weights.to_csv(file, sep="\t", index=False, lineterminator="\n")
