"""Expand CADD's annotations into the 949 features of Kircher et al. 2014, by v1.0's rules for any release."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from annorisk.variants.lookup import BASES, TRANSITIONS

# Each numeric column, and what stands in for a missing value.
FILLS: dict[str, float] = {
    "Length": 0,
    "isTv": 0.5,
    "GC": 0.42,
    "CpG": 0.02,
    "priPhCons": 0.115,
    "mamPhCons": 0.079,
    "verPhCons": 0.094,
    "priPhyloP": -0.033,
    "mamPhyloP": -0.038,
    "verPhyloP": 0.017,
    "GerpN": 1.91,
    "GerpS": -0.2,
    "GerpRS": 0,
    "GerpRSpval": 1,
    "bStatistic": 800,
    **dict.fromkeys(["EncExp", "EncH3K27Ac", "EncH3K4Me1", "EncH3K4Me3", "EncNucleo"], 0),
    "EncOCC": 5,
    **{f"EncOC{assay}PVal": 0 for assay in ("Comb", "DNase", "Faire", "polII", "ctcf", "myc")},
    **{f"EncOC{assay}Sig": 0 for assay in ("DNase", "Faire", "polII", "ctcf", "myc")},
    **dict.fromkeys(["tOverlapMotifs", "motifDist", "motifECount", "motifEHIPos", "motifEScoreChng"], 0),
    **dict.fromkeys(["TFBS", "TFBSPeaks", "TFBSPeaksMax"], 0),
    **dict.fromkeys(["minDistTSS", "minDistTSE"], 10_000_000),
    **dict.fromkeys(["cDNApos", "relcDNApos", "CDSpos", "relCDSpos", "protPos", "relProtPos"], 0),
    **dict.fromkeys(["Grantham", "Dst2Splice", "PolyPhenVal", "SIFTval"], 0),
}
_MISSENSE_FILLS = {"PolyPhenVal": 0.404, "SIFTval": 0.22}
_CAPS = {
    "Length": 49,
    "EncExp": 593.36,
    "EncH3K27Ac": 84.24,
    "EncH3K4Me1": 40.4,
    "EncH3K4Me3": 72.88,
    "EncNucleo": 3.9,
    "EncOCDNaseSig": 0.51,
    "EncOCFaireSig": 0.04,
    "EncOCpolIISig": 0.25,
    "EncOCctcfSig": 3.09,
    "EncOCmycSig": 0.17,
    "TFBS": 48,
    "TFBSPeaks": 81,
    "TFBSPeaksMax": 542.0574,
}
_LOGGED = ["minDistTSS", "minDistTSE"]
# fmt: off
_FLAGGED = [
    "cDNApos", "relcDNApos", "CDSpos", "relCDSpos", "protPos", "relProtPos", "Grantham", "PolyPhenVal",
    "SIFTval",
]
_BY_CONSEQUENCE = [
    "bStatistic", "cDNApos", "CDSpos", "Dst2Splice", "GerpN", "GerpS", "mamPhCons", "mamPhyloP",
    "minDistTSE", "minDistTSS", "priPhCons", "priPhyloP", "protPos", "relcDNApos", "relCDSpos",
    "relProtPos", "verPhCons", "verPhyloP",
]

_AMINO_ACIDS = list("*ACDEFGHIKLMNPQRSTVWY")
LEVELS = {
    "Ref": [*BASES, "N"],
    "Alt": [*BASES, "N"],
    "Type": ["SNV", "INS", "DEL"],
    "Consequence": [
        "3PRIME_UTR", "5PRIME_UTR", "DOWNSTREAM", "INTERGENIC", "INTRONIC", "NONCODING_CHANGE", "INFRAME",
        "FRAME_SHIFT", "NON_SYNONYMOUS", "REGULATORY", "CANONICAL_SPLICE", "SPLICE_SITE", "STOP_GAINED",
        "STOP_LOST", "SYNONYMOUS", "UNKNOWN", "UPSTREAM",
    ],
    "Segway": [
        "C0", "C1", "D", "E/GM", "F0", "F1", "GE0", "GE1", "GE2", "GM0", "GM1", "GS", "H3K9me1", "L0", "L1",
        "R0", "R1", "R2", "R3", "R4", "R5", "TF0", "TF1", "TF2", "TSS", "UD",
    ],
    "Dst2SplType": ["DONOR", "ACCEPTOR", "UD"],
    "oAA": [*_AMINO_ACIDS, "UD"],
    "nAA": [*_AMINO_ACIDS, "UD"],
    "PolyPhenCat": ["benign", "possibly_damaging", "probably_damaging", "unknown", "UD"],
    "SIFTcat": ["deleterious", "tolerated", "unknown", "UD"],
}
# fmt: on
# The level that takes a missing or unlisted value, where that is not the last.
_OTHER_LEVEL = {"Consequence": "UNKNOWN", "Type": None}

NOT_ON_GRCH38 = [name for name in [*FILLS, *LEVELS] if name.startswith(("Enc", "TFBS", "Segway"))]


def expand(rows: pd.DataFrame) -> pd.DataFrame:
    """One row of float32 features for each row of CADD's columns, on the same index.

    Columns of `NOT_ON_GRCH38` may be absent, and then give no features.
    """
    names, columns = zip(*_features(rows), strict=True)
    return pd.DataFrame(np.array(columns, np.float32).T, rows.index, list(names), copy=False)


def _features(rows: pd.DataFrame) -> Iterator[tuple[str, np.ndarray]]:
    # CADD calls multi-base substitutions SNVs too.
    snv = ((rows["Type"] == "SNV") & (rows["Ref"].str.len() == 1) & (rows["Alt"].str.len() == 1)).to_numpy()
    missense = ((rows["Type"] == "SNV") & (rows["Consequence"] == "NON_SYNONYMOUS")).to_numpy()
    numeric, missing = _numeric(rows, snv, missense)
    levels = {name: _levels(rows[name], snv, missense) for name in LEVELS if name in rows}

    yield from numeric.items()
    for name, column in levels.items():
        for level, has_it in column.items():
            yield f"{name}={level}", has_it
    for name in _FLAGGED:
        yield f"missing:{name}", missing[name]
    for level, has_it in levels["Consequence"].items():
        for name in _BY_CONSEQUENCE:
            yield f"{level}:{name}", np.where(has_it, numeric[name], 0)
    for site in ("DONOR", "ACCEPTOR"):
        yield f"{site}:Dst2Splice", np.where(levels["Dst2SplType"][site], numeric["Dst2Splice"], 0)
        yield f"missing:{site}:Dst2Splice", ~levels["Dst2SplType"][site]
    for ref, has_ref in levels["Ref"].items():
        for alt, has_alt in levels["Alt"].items():
            yield f"base:{ref}>{alt}", has_ref & has_alt
    for old in _AMINO_ACIDS:
        for new in _AMINO_ACIDS:
            yield f"amino:{old}>{new}", levels["oAA"][old] & levels["nAA"][new]


def _numeric(
    rows: pd.DataFrame, snv: np.ndarray, missense: np.ndarray
) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
    """The numeric features, and for each the rows that count as missing."""
    # The printed isTv contradicts the alleles in some rows, and later releases lack it.
    plain = snv & rows["Ref"].isin(BASES) & rows["Alt"].isin(BASES) & (rows["Ref"] != rows["Alt"])
    rows = rows.assign(isTv=np.where(plain, ~(rows["Ref"] + rows["Alt"]).isin(TRANSITIONS), np.nan))
    numeric, missing = {}, {}
    for name, fill in FILLS.items():
        if name not in rows:
            continue
        values = rows[name].to_numpy(np.float64)
        if name in _MISSENSE_FILLS:
            values = np.where(np.isnan(values) & missense, _MISSENSE_FILLS[name], values)
        missing[name] = np.isnan(values)
        values = np.where(missing[name], fill, values).clip(max=_CAPS.get(name, np.inf))
        if name in _LOGGED:
            values = np.log(values.clip(min=1)).round(4)
        numeric[name] = values.astype(np.float32)
    return numeric, missing


def _levels(column: pd.Series, snv: np.ndarray, missense: np.ndarray) -> dict[str, np.ndarray]:
    """For each level, the rows that have it."""
    name = str(column.name)
    levels = LEVELS[name]
    if name in ("Ref", "Alt", "oAA", "nAA"):
        column = column.where(snv)
    elif name in ("PolyPhenCat", "SIFTcat"):
        column = column.mask(column.isna() & missense, "unknown")
    codes, values = column.factorize(use_na_sentinel=False)
    other = _OTHER_LEVEL.get(name, levels[-1])
    taken = np.array([value if value in levels else other for value in values], object)
    return {level: (taken == level)[codes] for level in levels}
