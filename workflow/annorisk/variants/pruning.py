"""What LD changes about a classifier's candidates: controls that tag a hit go, and each signal gets one lead hit."""

from typing import TYPE_CHECKING

import pandas as pd

from annorisk.config.reference import Ld
from annorisk.variants.ledger import Ledger
from annorisk.variants.nearby import PROXY_BP, SIGNAL_BP, clump, distance_to
from annorisk.variants.properties import both_have
from annorisk.variants.table import is_among

if TYPE_CHECKING:
    from annorisk.variants.panel import Panel


def prune(
    candidates: pd.DataFrame, significant: pd.DataFrame, panel: Panel | None, ld: Ld, ledger: Ledger
) -> pd.DataFrame:
    """The candidates that are left, with `lead` false for a hit that repeats a stronger one's signal."""
    about, variants = candidates.attrs, pd.DataFrame(dict(candidates.items()))
    notes = list(about["notes"])
    variants["lead"] = True
    if panel and about["kind"] != "disease":
        variants = _described_by(panel, variants, take_alleles=about["kind"] == "catalogue")
    if about["kind"] == "catalogue":
        variants = _without_tags(variants, significant, panel, ld, ledger)
        hits = variants[variants["label"] == 1]
        strength = hits.get("mlog10p", pd.Series(0, index=hits.index))
        variants.loc[hits.index, "lead"] = clump(hits, strength, panel, ld) == hits.index
        notes += [_method(hits, panel, ld), *(panel.notes() if panel else [])]
    variants.attrs = about | {"ld": bool(panel), "steps": ledger.steps(about["steps"]), "notes": notes}
    return variants


def _described_by(panel: Panel, variants: pd.DataFrame, take_alleles: bool) -> pd.DataFrame:
    found = panel.lookup(variants).reindex(variants.index)
    variants["partners"] = found["partners"].astype(float)
    if not both_have(variants, "maf"):
        variants["maf"] = found["maf"]
    if take_alleles:
        for allele in ("ref", "alt"):
            variants[allele] = variants[allele].astype("str").fillna(found[allele])
    return variants


def _without_tags(
    variants: pd.DataFrame, significant: pd.DataFrame, panel: Panel | None, ld: Ld, ledger: Ledger
) -> pd.DataFrame:
    near = distance_to(variants, significant) <= PROXY_BP
    if panel:
        significant = significant.drop_duplicates()  # the Catalog lists a hit once a study
        tags = is_among(variants, panel.proxies(significant)) & (variants["label"] == 0)
        variants = ledger.drop(variants, tags, f"in LD with a hit (r² above {ld.r2:g})")
        # Too rare a hit has no proxies, which is not to say that nothing is in LD with it.
        frequency = panel.lookup(significant)["maf"]
        unknown_hits = significant.drop(frequency.index[frequency >= ld.min_maf])
        near = (near[~tags] & variants["partners"].isna()) | (distance_to(variants, unknown_hits) <= PROXY_BP)
    reason = f"within {PROXY_BP // 1000} kb of a hit" + (", and one of them not in the panel" if panel else "")
    return ledger.drop(variants, near & (variants["label"] == 0), reason)


def _method(hits: pd.DataFrame, panel: Panel | None, ld: Ld) -> str:
    by_distance = (
        f"controls within {PROXY_BP // 1000} kb of a hit are removed, and held-out hits are pruned to one in "
        f"{SIGNAL_BP // 1000} kb"
    )
    if not panel:
        return f"There are no reference genotypes, so distance stands in for LD: {by_distance}."
    absent = int(hits["partners"].isna().sum())
    return (
        f"LD comes from the reference genotypes: controls above r² {ld.r2:g} with a hit are removed, and held-out hits "
        f"are pruned at r² {ld.signal_r2:g}."
    ) + (f" For the {absent:,} hits that the panel lacks, distance stands in: {by_distance}." if absent else "")
