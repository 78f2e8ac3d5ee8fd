"""Where each of a model's variants is in a new genotype file, and which way round."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from annorisk.variants.lookup import BASES, at_sites_of, match_variants

# Under the first four, a model's variant is scored.
OUTCOMES = [
    "matched",
    "alleles swapped",
    "other strand",
    "one allele only",
    "strand unclear",
    "other alleles",
    "absent",
]
_MATCHED, _SWAPPED, _OTHER_STRAND, _ONE_ALLELE, _UNCLEAR, _OTHER_ALLELES, _ABSENT = range(len(OUTCOMES))
# With fewer than this share on the other strand, the file is taken to be on the model's, and the reverse.
STRAY_SHARE = 0.01
_COMPLEMENTS = pd.array(BASES[::-1], dtype="str")


def match_sites(variants: pd.DataFrame, sites: pd.DataFrame) -> pd.DataFrame:
    """For each variant its `outcome`. Where it is scored, `swapped` and the `row` of `sites`, else -1."""
    index, columns = variants.index, ["chrom", "pos", "ref", "alt"]
    variants, sites = variants[columns].reset_index(drop=True), sites[columns].reset_index(drop=True)
    known, listed = variants.dropna(subset=["ref", "alt"]), sites.dropna(subset=["ref", "alt"])
    ref, alt = _base_numbers(variants["ref"]), _base_numbers(variants["alt"])
    single = (ref >= 0) & (alt >= 0)
    # A/T and C/G read the same on both strands, so only the other variants can tell the file's strand.
    palindromic = single & (ref + alt == len(BASES) - 1)
    telling = single & ~palindromic
    outcome, row, swapped = np.full(len(index), _ABSENT), np.full(len(index), -1), np.zeros(len(index), bool)

    def record(found: pd.DataFrame, how: int | np.ndarray) -> None:
        at = found.index.to_numpy()
        outcome[at], row[at], swapped[at] = how, found["row"], found["swapped"]

    direct = match_variants(known, listed, swap_indels=False)
    if direct["swapped"].any() and direct["swapped"].mean() > STRAY_SHARE:
        # Its REF is then not the genome's, and A/AT is no longer another variant than AT/A.
        direct = match_variants(known, listed)
    record(direct, np.where(direct["swapped"], _SWAPPED, _MATCHED))
    is_direct = row >= 0
    unmatched = variants[~is_direct]
    nearby = sites[sites["pos"].isin(unmatched["pos"])]
    outcome[unmatched.index[at_sites_of(unmatched, nearby)]] = _OTHER_ALLELES

    left = telling & ~is_direct
    turned = variants[left].assign(ref=_COMPLEMENTS[ref[left]], alt=_COMPLEMENTS[alt[left]])
    flipped = match_variants(turned, nearby.dropna(subset=["ref", "alt"]))
    record(flipped, _OTHER_STRAND)
    share = len(flipped) / max(len(flipped) + int(np.count_nonzero(telling & is_direct)), 1)
    unclear = palindromic & is_direct
    if share >= 1 - STRAY_SHARE:
        outcome[unclear], swapped[unclear] = _OTHER_STRAND, ~swapped[unclear]
    elif share > STRAY_SHARE:
        outcome[unclear], row[unclear], swapped[unclear] = _UNCLEAR, -1, False

    is_open = (row < 0) & ~(palindromic & (share > STRAY_SHARE))
    record(_one_allele(variants[is_open].dropna(subset=["ref", "alt"]), nearby), _ONE_ALLELE)
    named = pd.Categorical.from_codes(outcome, OUTCOMES)
    return pd.DataFrame({"row": row, "swapped": swapped, "outcome": named}, index)


def _base_numbers(alleles: pd.Series) -> np.ndarray:
    """Places in `BASES`, or -1."""
    return pc.index_in(pa.array(alleles.astype("str")), pa.array(BASES)).fill_null(-1).to_numpy()


def _one_allele(variants: pd.DataFrame, sites: pd.DataFrame) -> pd.DataFrame:
    """Variants at sites where everybody called has one allele, and the file names no second."""
    fixed = sites[sites["ref"].isna() != sites["alt"].isna()]
    fixed = fixed[["chrom", "pos"]].assign(
        row=fixed.index, only=fixed["ref"].fillna(fixed["alt"]), is_ref=fixed["ref"].notna()
    )
    pairs = variants.reset_index(names="variant").merge(fixed, on=["chrom", "pos"])
    pairs = pairs[(pairs["only"] == pairs["ref"]) | (pairs["only"] == pairs["alt"])].drop_duplicates("variant")
    return pairs.assign(swapped=(pairs["only"] == pairs["ref"]) != pairs["is_ref"]).set_index("variant")
