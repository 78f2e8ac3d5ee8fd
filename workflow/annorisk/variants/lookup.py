"""Match one variant table to another by position and alleles."""

import numpy as np
import pandas as pd

_SITE = ["chrom", "pos"]
BASES = ["A", "C", "G", "T"]
TRANSITIONS = ["AG", "GA", "CT", "TC"]
_NO_ALLELE = ["", ".", "0", "N"]


def match_variants(wanted: pd.DataFrame, offered: pd.DataFrame, *, swap_indels: bool = True) -> pd.DataFrame:
    """Find for each wanted variant the one offered row that describes it.

    Returns, on the index of the wanted variants that were found and in their order: `row` (the index label
    in `offered`), `swapped` (ref and alt are the other way round there) and `by_position`.

    The same alleles win over swapped ones. Case is ignored, and strands are never flipped. An offered row
    without alleles stands for every variant at its position. A wanted variant without alleles takes the
    transition, else the alphabetically first SNV, and never an indel. Of equal offered rows the first wins.

    Where both tables name the reference allele first, A>AT and AT>A differ: pass `swap_indels=False`.
    """
    pairs = _sites(wanted).merge(_sites(offered), on=_SITE, suffixes=("", "_offered"))
    ref, alt, their_ref, their_alt = (pairs[name] for name in ("ref", "alt", "ref_offered", "alt_offered"))
    same = (ref == their_ref) & (alt == their_alt)
    swapped = (ref == their_alt) & (alt == their_ref)
    if not swap_indels:
        swapped &= ref.str.len() == alt.str.len()
    any_snv = ref.isna() & their_ref.isin(BASES) & their_alt.isin(BASES)
    transition = any_snv & (their_ref + their_alt).isin(TRANSITIONS)

    kinds = [same, swapped, their_ref.isna(), transition, any_snv]
    pairs["preference"] = np.select(kinds, range(len(kinds)), default=-1)
    best = pairs[pairs["preference"] >= 0]
    if not (np.diff(best["number"]) > 0).all():
        best = best.sort_values(["number", "preference", "alt_offered", "ref_offered", "number_offered"])
        best = best.drop_duplicates("number")
    preference = best["preference"].to_numpy()
    return pd.DataFrame(
        {
            "row": offered.index[best["number_offered"]],
            "swapped": preference == 1,
            "by_position": preference > 1,
        },
        index=wanted.index[best["number"]],
    )


def has_alleles(variants: pd.DataFrame) -> pd.Series:
    """Whether each variant names both its alleles."""
    return _sites(variants)["ref"].notna().set_axis(variants.index)


def at_sites_of(variants: pd.DataFrame, others: pd.DataFrame) -> pd.Series:
    """Whether each variant shares its position with one of the others.

    Such a variant that `match_variants` does not find has really different alleles.
    """
    shared = variants[_SITE].merge(others[_SITE].drop_duplicates(), how="left", indicator=True)
    return (shared["_merge"] == "both").set_axis(variants.index)


def _sites(table: pd.DataFrame) -> pd.DataFrame:
    """Numbered rows with both alleles in capitals, or with neither."""
    alleles = table.reindex(columns=["ref", "alt"]).astype("str").reset_index(drop=True)
    ref, alt = alleles["ref"].str.upper(), alleles["alt"].str.upper()
    known = ref.notna() & alt.notna() & ~ref.isin(_NO_ALLELE) & ~alt.isin(_NO_ALLELE)
    return pd.DataFrame(
        {
            "number": np.arange(len(table)),
            "chrom": table["chrom"].astype("str").array,
            "pos": table["pos"].to_numpy("int64"),
            "ref": ref.where(known),
            "alt": alt.where(known),
        }
    )
