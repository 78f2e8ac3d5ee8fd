"""`People` between jobs."""

from typing import Any

from scipy import sparse

from annorisk.formats.archive import read_archive, write_archive
from annorisk.formats.frame_arrays import frame_from_arrays, frame_to_arrays
from annorisk.formats.text import FilePath
from annorisk.risk.calls import Calls
from annorisk.risk.people import People, Variants

KIND, VERSION = "cohort", 1
_PARTS = ("data", "indices", "indptr")


def write_people(people: People, facts: dict[str, Any], path: FilePath) -> None:
    arrays = {"status": people.status, "family": people.family, **frame_to_arrays(people.variants.table, "variants")}
    arrays |= {f"covariate{at}": values for at, values in enumerate(people.covariates.values())}
    for name in ("minor", "missing"):
        arrays |= {f"{name}_{part}": getattr(getattr(people.calls, name), part) for part in _PARTS}
    write_archive(path, KIND, VERSION, {"covariates": list(people.covariates), "facts": facts}, arrays)


def read_people(path: FilePath) -> tuple[People, dict[str, Any]]:
    description, arrays = read_archive(path, KIND, VERSION)
    variants = Variants.of(frame_from_arrays(arrays, "variants"))
    shape = (len(arrays["family"]), len(variants.table))
    minor, missing = (
        sparse.csc_array(tuple(arrays[f"{name}_{part}"] for part in _PARTS), shape) for name in ("minor", "missing")
    )
    covariates = {name: arrays[f"covariate{at}"] for at, name in enumerate(description["covariates"])}
    return People(variants, Calls(minor, missing), arrays["status"], covariates, arrays["family"]), description["facts"]
