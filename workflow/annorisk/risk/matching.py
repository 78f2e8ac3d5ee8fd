"""Where each of a model's variants is in a new genotype file, and which way round."""

import pandas as pd

from annorisk.variants.lookup import at_sites_of, match_variants

# The outcomes under which a model's variant is scored.
FOUND = ["matched", "alleles swapped", "other strand", "one allele only"]
# With fewer than this share on the other strand, the file is taken to be on the model's, and the reverse.
STRAY_SHARE = 0.01
COMPLEMENT = {"A": "T", "C": "G", "G": "C", "T": "A"}


def match_sites(variants: pd.DataFrame, sites: pd.DataFrame) -> pd.DataFrame:
    """For each variant its `outcome`, and where that is among `FOUND` the `row` of `sites` and `swapped`."""
    sites = sites.reset_index(drop=True)
    known = variants.dropna(subset=["ref", "alt"])
    listed = sites.dropna(subset=["ref", "alt"])
    turned = known.assign(ref=known["ref"].map(COMPLEMENT), alt=known["alt"].map(COMPLEMENT))
    # A/T and C/G read the same on both strands, so only the other variants can tell the file's strand.
    palindromic = turned["ref"] == known["alt"]
    single = turned["ref"].notna() & turned["alt"].notna()

    direct = match_variants(known, listed, swap_indels=False)
    if direct["swapped"].any() and direct["swapped"].mean() > STRAY_SHARE:
        # Its REF is then not the genome's, and A/AT is no longer another variant than AT/A.
        direct = match_variants(known, listed)
    others = turned[single & ~palindromic & ~known.index.isin(direct.index)]
    flipped = match_variants(others, listed[listed["pos"].isin(others["pos"])])
    telling = len(flipped) + (single & ~palindromic)[direct.index].sum()
    share = len(flipped) / max(telling, 1)

    outcome, unmatched = pd.Series("absent", variants.index, object), variants.drop(direct.index)
    outcome[unmatched.index[at_sites_of(unmatched, sites[sites["pos"].isin(unmatched["pos"])])]] = "other alleles"
    outcome[direct.index] = "matched"
    outcome[direct.index[direct["swapped"]]] = "alleles swapped"
    outcome[flipped.index] = "other strand"
    unclear = direct.index[palindromic[direct.index]]
    if share >= 1 - STRAY_SHARE:
        direct.loc[unclear, "swapped"] = ~direct.loc[unclear, "swapped"]
        outcome[unclear] = "other strand"
    elif share > STRAY_SHARE:
        direct = direct.drop(unclear)
        outcome[unclear] = "strand unclear"

    alone = _one_allele(known[~outcome[known.index].isin([*FOUND, "strand unclear"])], sites)
    if share > STRAY_SHARE:
        alone = alone.drop(known.index[palindromic], errors="ignore")
    outcome[alone.index] = "one allele only"
    found = pd.concat([part[["row", "swapped"]] for part in (direct, flipped, alone)])
    return found.reindex(variants.index).assign(outcome=outcome.astype("str"))


def _one_allele(variants: pd.DataFrame, sites: pd.DataFrame) -> pd.DataFrame:
    """Variants at sites where everybody called has one allele, and the file names no second."""
    fixed = sites[sites["ref"].isna() != sites["alt"].isna()]
    fixed = fixed[["chrom", "pos"]].assign(
        row=fixed.index, only=fixed["ref"].fillna(fixed["alt"]), is_ref=fixed["ref"].notna()
    )
    pairs = variants.reset_index(names="variant").merge(fixed, on=["chrom", "pos"])
    pairs = pairs[(pairs["only"] == pairs["ref"]) | (pairs["only"] == pairs["alt"])].drop_duplicates("variant")
    return pairs.assign(swapped=(pairs["only"] == pairs["ref"]) != pairs["is_ref"]).set_index("variant")
