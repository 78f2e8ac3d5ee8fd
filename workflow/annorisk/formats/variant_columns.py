"""The columns that a variant list can have, their usual spellings, and their values out of text."""

import re
from collections.abc import Callable, Collection, Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from annorisk.config.base import build_named
from annorisk.errors import InputError
from annorisk.formats.text import FilePath
from annorisk.formats.values import integers, numbers, refuse

_BUILD_WORDS = ("hg19", "hg38", "hg18", "grch37", "grch38", "b37", "b38")

# The first spelling that a file has wins: BOLT-LMM has both BP and GENPOS, which is bases only in REGENIE.
SPELLINGS: dict[str, tuple[str, ...]] = {
    "chrom": (
        *("chrom", "chr", "chromosome", "chr_id", "chr_name", "seqnames", "hm_chrom", "hg19chrc", "hg19chr"),
        *("hg18chr", "Chromosome/scaffold name"),
    ),
    "pos": (
        *("pos", "bp", "position", "base_pair_location", "chr_pos", "chr_position", "hm_pos", "genpos", "chromEnd"),
        "Chromosome/scaffold position start (bp)",
        *(f"{name}_{build}" for name in ("pos", "bp", "position") for build in _BUILD_WORDS),
    ),
    "id": (
        *("rsid", "snp", "snpid", "id", "variant_id", "MarkerName", "MarkerID", "marker", "variant"),
        *("Variant name", "name"),
    ),
    "ref": ("ref", "reference", "reference_allele", "ref_allele"),
    "alt": ("alt", "alternative", "alternate", "alternate_allele", "alt_allele"),
    "a1": ("effect_allele", "a1", "allele1", "ea"),
    "a2": ("other_allele", "a2", "allele2", "allele0", "non_effect_allele", "nea", "oa"),
    "test": ("test",),
    "genome": ("genome", "genome_build", "assembly", "build"),
    "p": ("p", "p_value", "pval", "p_bolt_lmm", "p_bolt_lmm_inf"),
    "mlog10p": ("mlog10p", "neg_log_10_p_value", "neg_log10_p", "log10p", "pvalue_mlog", "minus_log10_p", "lp"),
    "z": ("z", "zscore", "z_stat"),
    "beta": ("beta", "effect", "b", "log_odds"),
    "odds_ratio": ("odds_ratio", "or", "hazard_ratio"),
    "se": ("se", "standard_error", "StdErr", "LOG(OR)_SE"),
    "n": ("n", "neff", "obs_ct", "n_total", "sample_size", "weight"),
    "maf": (
        "maf",
        "minor_allele_frequency",
        "af",
        "freq",
        "frq",
        "effect_allele_frequency",
        "eaf",
        "a1freq",
        "a1_freq",
        "af_allele2",
    ),
    "ld_score": ("ld_score", "l2"),
    "tss_distance": ("tss_distance", "tss_dist"),
    "consequence": ("consequence", "most_severe_consequence", "mut_position"),
    "label": ("label", "cls", "class", "is_hit"),
    "match_group": ("match_group",),
    "significance": ("clnsig", "clinical_significance", "significance"),
}
# What every reader gives. The other fields are read only where they are wanted.
IDENTITY = ("chrom", "pos", "id", "ref", "alt", "a1", "a2", "test", "genome")
SIGNIFICANCE = ("p", "mlog10p", "z")
ASSOCIATION = (*SIGNIFICANCE, "beta", "odds_ratio", "se", "n")
PROPERTIES = ("maf", "ld_score", "tss_distance", "consequence")
OF_HITS = (*PROPERTIES, *SIGNIFICANCE, "beta", "odds_ratio", "se", "significance")

_LABELS = {
    **dict.fromkeys(("1", "1.0", "true", "t", "yes", "hit", "case", "pathogenic", "positive"), 1),
    **dict.fromkeys(("0", "0.0", "false", "f", "no", "control", "benign", "negative"), 0),
}


def fields_for(wanted: Collection[str], renamed: Mapping[str, str]) -> dict[str, tuple[str, ...]]:
    chosen = {*IDENTITY, *wanted, *renamed}
    if renamed.keys() & SIGNIFICANCE:
        # Another column of the file would be another test's.
        chosen -= set(SIGNIFICANCE) - renamed.keys()
    return {field: names for field, names in SPELLINGS.items() if field in chosen}


def require_field(field: str, variants: pd.DataFrame, path: FilePath) -> None:
    if field not in variants:
        name = "p, −log10 p or z" if field == "mlog10p" else field
        raise InputError(f"no column for {name}. Name the column under `columns`", path)


def build_mentioned(text: str) -> str | None:
    """The one genome build that a column's name or a header line mentions."""
    words = re.findall(r"hg1[89]|hg38|grch3[78]|ncbi36|_b3[78]\b", text.lower())
    builds = {build_named(word.removeprefix("_")) for word in words}
    return builds.pop() if len(builds) == 1 else None


def typed(rows: pd.DataFrame, path: FilePath) -> pd.DataFrame:
    """Rows of text as variants: one an alternative allele, `pos` 0 where there is none, p as `mlog10p`."""
    rows = _one_row_an_allele(rows)
    values = {name: parse(rows, name, path) for name, parse in _PARSERS.items() if name in rows}
    nothing = pd.Series(pd.array(pa.nulls(len(rows), pa.large_string()), dtype="str"), index=rows.index)
    absent = [name for name in ("chrom", "pos", "id", "ref", "alt", "problem") if name not in rows]
    values |= {name: pd.Series(0, rows.index, "int64") if name == "pos" else nothing for name in absent}
    if rows.columns.isin(SIGNIFICANCE).any():
        values["mlog10p"] = minus_log10_p(rows, path)
    if "z" not in rows and "se" in rows and rows.columns.isin(("beta", "odds_ratio")).any():
        values["z"] = _effect_over_error(rows, path)
        if "mlog10p" not in values:
            values["mlog10p"] = _two_sided(values["z"])
    if "a1" in rows and "a2" not in rows:
        # PLINK 2 names the effect allele, which is either of REF and ALT.
        values["a2"] = values["ref"].where(values["a1"] != values["ref"], values["alt"])
    if "test" in rows and (additive := rows["test"].str.upper() == "ADD").any():
        values["problem"] = rows.get("problem", nothing).mask(rows["test"].notna() & ~additive, "not the additive test")
    return rows.assign(**values).drop(columns=["p", "test", "beta", "odds_ratio", "se"], errors="ignore")


def minus_log10_p(rows: pd.DataFrame, path: FilePath, lenient: bool = False) -> pd.Series:
    """From p where it is given, else from its logarithm, else from z. A p of 0 gives infinity."""
    result = pd.Series(np.nan, index=rows.index)
    if "p" in rows:
        p = numbers(rows, "p", path, lenient)
        if (outside := (p < 0) | (p > 1)).any() and not lenient:
            refuse(rows, outside, "p", path, "is no p-value: for −log10 p, name the column as `mlog10p`")
        p = p.mask(outside)
        with np.errstate(divide="ignore"):
            result = -np.log10(p) + 0.0
        if (tiny := p < 1e-300).any():
            # A float cannot hold 1e-2134, but its two parts can be read apart.
            parts = rows["p"][tiny].str.replace(",", ".").str.extract(r"^(.*[1-9].*)[eE](-\d+)$").astype(float)
            result[tiny] = (-np.log10(parts[0]) - parts[1]).fillna(np.inf)
    if "mlog10p" in rows:
        logarithm = numbers(rows, "mlog10p", path, lenient)
        if "p" not in rows and (negative := logarithm < -1e-6).any():
            refuse(rows, negative, "mlog10p", path, "is negative, so the column is not −log10 p")
        result = result.where(np.isfinite(result) | logarithm.isna(), logarithm)
    elif "z" in rows and "p" not in rows:
        result = _two_sided(numbers(rows, "z", path))
    return result


def _two_sided(z: pd.Series) -> pd.Series:
    from scipy.special import log_ndtr  # slow to import, and few files need it

    return -(log_ndtr(-z.abs()) + np.log(2)) / np.log(10)


def _effect_over_error(rows: pd.DataFrame, path: FilePath) -> pd.Series:
    with np.errstate(divide="ignore", invalid="ignore"):
        effect = numbers(rows, "beta", path) if "beta" in rows else np.log(numbers(rows, "odds_ratio", path))
        return (effect / numbers(rows, "se", path)).replace([np.inf, -np.inf], np.nan)


def _one_row_an_allele(rows: pd.DataFrame) -> pd.DataFrame:
    if "alt" not in rows or not (several := rows["alt"].str.contains(",", regex=False)).any():
        return rows
    split = rows[several].assign(alt=rows["alt"][several].str.split(",")).explode("alt").astype({"alt": "str"})
    if "maf" in split:
        # A VCF lists a frequency for each allele. A single one belongs to none of them.
        listed = zip(split["maf"].str.split(","), split.groupby(level=0).cumcount(), strict=True)
        own = [each[at] if isinstance(each, list) and max(at, 1) < len(each) else None for each, at in listed]
        split["maf"] = pd.array([None if value == "." else value for value in own], dtype="str")
    return pd.concat([rows[~several], split]).sort_index(kind="stable").reset_index(drop=True)


def _position(rows: pd.DataFrame, name: str, path: FilePath) -> pd.Series:
    return integers(rows, name, path).fillna(0).astype("int64").clip(lower=0)


def _allele(rows: pd.DataFrame, name: str, path: FilePath) -> pd.Series:
    alleles = pc.ascii_upper(pa.array(rows[name]))
    unknown = pc.is_in(alleles, pa.array(("0", "?", "HGMD_MUTATION"), alleles.type))
    known = pc.if_else(unknown, None, alleles) if pc.any(unknown).as_py() else alleles
    return pd.Series(known, index=rows.index, dtype="str")


def _minor_frequency(rows: pd.DataFrame, name: str, path: FilePath) -> pd.Series:
    frequency = numbers(rows, name, path)
    if (outside := (frequency < 0) | (frequency > 1)).any():
        refuse(rows, outside, name, path, "is not a frequency between 0 and 1")
    return np.minimum(frequency, 1 - frequency)


def _label(rows: pd.DataFrame, name: str, path: FilePath) -> pd.Series:
    labels = rows[name].str.lower().map(_LABELS)
    if (unknown := labels.isna() & rows[name].notna()).any():
        refuse(rows, unknown, name, path, "is neither 1 (or true, hit) nor 0 (or false, control)")
    return labels.fillna(-1).astype("int8")


_PARSERS: dict[str, Callable[[pd.DataFrame, str, FilePath], pd.Series]] = {
    "pos": _position,
    **dict.fromkeys(("ref", "alt", "a1", "a2"), _allele),
    **dict.fromkeys(("z", "n", "ld_score", "tss_distance"), numbers),
    "maf": _minor_frequency,
    "label": _label,
}
