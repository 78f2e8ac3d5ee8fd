"""Tables of people: disease status in one or many replicates, covariates and families."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from annorisk.errors import InputError
from annorisk.formats.table import find_layout, read_table
from annorisk.formats.text import FilePath
from annorisk.formats.values import numbers, refuse

if TYPE_CHECKING:  # slow to import, and scoring people needs none of it
    from annorisk.config.cohorts import Cohort

SAMPLE = {"sample": ("sample", "iid", "sample_id", "sample_name", "id", "eid", "person", "subject", "individual")}
CASE_WORDS = ("1", "case", "cases", "affected", "yes", "y", "true", "t")
CONTROL_WORDS = ("0", "control", "controls", "unaffected", "no", "n", "false", "f")
PLINK_MISSING = "-9"
MAX_LEVELS = 100


@dataclass(frozen=True)
class Phenotypes:
    """`status` is replicates × people: 1, 0, or -1 where unknown. A covariate has that shape or one row."""

    samples: pd.Index
    status: np.ndarray
    covariates: dict[str, np.ndarray]
    family: np.ndarray  # -1 where none is named
    notes: list[str]


def read_phenotypes(cohort: Cohort) -> Phenotypes:
    """The people in order of name, and their replicates in order too."""
    paths = cohort.phenotypes.file
    rows = pd.concat([_rows(path, cohort).assign(file=at) for at, path in enumerate(paths)], ignore_index=True)
    replicate = ["file", "replicate"] if cohort.replicate else ["file"]
    columns = [name for name in rows if name.startswith("status ")]
    if len(columns) > 1 and (len(paths) > 1 or cohort.replicate):
        raise InputError("replicates must be columns, files or rows, and not two of those", paths[0])
    person, samples = pd.factorize(rows["sample"], sort=True)
    number = rows.groupby(replicate).ngroup().to_numpy()

    def spread(values: np.ndarray, missing: object) -> np.ndarray:
        grid = np.full((number.max() + 1, len(samples)), missing, values.dtype)
        grid[number, person] = values
        return grid

    text = rows.melt(["line", "file"], columns, value_name="status")
    coded, notes = _status(text, cohort.case, paths)
    status = np.vstack([spread(column, -1) for column in coded.reshape(len(columns), -1)])
    covariates = {}
    for name in cohort.covariates:
        values = _covariate(rows, name, name in cohort.categorical or not _mostly_numbers(rows, name), paths)
        if rows[f"covariate {name}"].isna().all():
            raise InputError(f"the covariate {name} is missing for everybody", paths[0])
        if values.dtype.kind != "f" and (levels := len(np.unique(values))) > min(MAX_LEVELS, len(samples) / 2):
            raise InputError(f"the covariate {name} has {levels} categories, too many to fit", paths[0])
        grid = spread(values, np.nan if values.dtype.kind == "f" else "")
        complete = grid[:, (status >= 0).all(axis=0)]
        constant = ((complete == complete[0]) | pd.isna(complete) & pd.isna(complete[0])).all()
        covariates[name] = grid[:1] if constant else grid
    families = rows["family"].mask(rows["family"] == "0") if cohort.family else pd.Series(np.nan, rows.index)
    return Phenotypes(samples, status, covariates, spread(pd.factorize(families, sort=True)[0], -1).max(axis=0), notes)


def read_covariates(
    path: FilePath,
    ranges: Mapping[str, Sequence[float]],
    levels: Mapping[str, Collection[str]],
    sample: str | None = None,
) -> tuple[pd.Index, dict[str, np.ndarray]]:
    """People to be scored, and a row of each covariate that a model knows by its range or its levels."""
    fields = {f"covariate {name}": (name,) for name in (*ranges, *levels)}
    rows = _named(read_table(path, SAMPLE | fields, ["sample", *fields], {"sample": sample} if sample else {}), path)
    covariates = {name: _covariate(rows.assign(file=0), name, name in levels, [path]) for name in (*ranges, *levels)}
    for name, known in levels.items():
        if (strange := ~np.isin(covariates[name], ["", *known])).any():
            cause = f"is none of the model's categories: {', '.join(known)}"
            refuse(rows, pd.Series(strange), f"covariate {name}", path, cause)
    for name, (low, high) in ranges.items():
        if (strange := np.abs(covariates[name] - (low + high) / 2) >= 1.5 * (high - low)).any():
            cause = f"is far outside the training people's {low:g} to {high:g}: is it in the same unit?"
            refuse(rows, pd.Series(strange), f"covariate {name}", path, cause)
    return pd.Index(rows["sample"]), {name: values[None] for name, values in covariates.items()}


def _rows(path: FilePath, cohort: Cohort) -> pd.DataFrame:
    renamed, status = cohort.phenotypes.columns, []
    for name in cohort.status:
        if "*" not in name:
            status.append(name)
            continue
        header = find_layout(path, SAMPLE, ["sample"], renamed).header
        matching = sorted(column for column in header if fnmatchcase(column.lower(), name.lower()))
        if not matching:
            raise InputError(f"no column matches {name}. The header has: {', '.join(header[:30])}", path)
        if both := [name for name in cohort.covariates if name.lower() in map(str.lower, matching)]:
            raise InputError(f"{both[0]} matches the `status` pattern, and cannot also be a covariate", path)
        status += matching
    fields = {f"status {name}": (name,) for name in status}
    fields |= {f"covariate {name}": (name,) for name in cohort.covariates}
    fields |= {key: (name,) for key, name in (("family", cohort.family), ("replicate", cohort.replicate)) if name}
    # Columns that the config names come first, so that none of them is taken for the sample's name.
    return _named(read_table(path, fields | SAMPLE, ["sample", *fields], renamed), path)


def _named(rows: pd.DataFrame, path: FilePath) -> pd.DataFrame:
    if rows.empty:
        raise InputError("it has no rows", path)
    keys = [name for name in ("sample", "replicate") if name in rows]
    for key in keys:
        if rows[key].hasnans:
            raise InputError(f"this row names no {key}", path, int(rows["line"][rows[key].isna()].iloc[0]))
    if (again := rows.duplicated(keys)).any():
        refuse(rows, again, "sample", path, "is listed twice (for replicates, name their column as `replicate`)")
    return rows


def _words(text: pd.Series) -> pd.Series:
    """In lower case, with 1.0 as 1."""
    return text.str.normalize("NFKC").str.lower().str.replace(r"^(-?\d+)[.,]0+$", r"\1", regex=True)


def _status(rows: pd.DataFrame, case: str | None, paths: Sequence[FilePath]) -> tuple[np.ndarray, list[str]]:
    words = _words(rows["status"])
    words = words.mask(words == PLINK_MISSING)
    found, notes = list(words.value_counts().index), []
    cases, controls = list(CASE_WORDS), list(CONTROL_WORDS)
    if case is not None:
        cases = list(_words(pd.Series([case])))
        controls = [word for word in found if word not in cases][:1]
    elif set(found) == {"1", "2"}:
        cases, controls = ["2"], ["1"]
        notes.append("Status is coded 1 and 2, and was read as PLINK does: 2 is a case.")
    if (unknown := words.notna() & ~words.isin(cases + controls)).any():
        cause = "is neither a case nor a control. Use two values and NA, and name the cases' as `case`"
        refuse(rows, unknown, "status", paths[rows["file"][unknown].iloc[0]], cause)
    return np.select([words.isin(cases), words.isin(controls)], [1, 0], -1).astype(np.int8), notes


def _mostly_numbers(rows: pd.DataFrame, name: str) -> bool:
    """Then a word among them is a slip, and no category."""
    text = rows[f"covariate {name}"].dropna()
    return text.empty or text.str.fullmatch(r"[-+−]?[\d.,]+(?:[eE][-+]?\d+)?").mean() > 0.5


def _covariate(rows: pd.DataFrame, name: str, categorical: bool, paths: Sequence[FilePath]) -> np.ndarray:
    column = f"covariate {name}"
    if categorical:
        words = _words(rows[column])
        return words.mask(words == PLINK_MISSING).fillna("").to_numpy(str)
    values = pd.concat([numbers(part, column, paths[at]) for at, part in rows.groupby("file")])
    if (infinite := np.isinf(values)).any():
        refuse(rows, infinite, column, paths[rows["file"][infinite].iloc[0]], "is not finite")
    # PLINK's code for a missing value, unless the covariate really goes below zero.
    coded = values == float(PLINK_MISSING)
    return (values if (values[~coded] < 0).any() else values.mask(coded)).to_numpy(float)
