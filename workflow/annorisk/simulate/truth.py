"""The planted truth: what raises a variant's chance of being causal, and of being found."""

import numpy as np
import pandas as pd

# `effect` is the natural log of the factor by which the property multiplies a variant's weight in the draw.
# The last three columns name the features that carry the property in each annotation set.
TRUTH = pd.DataFrame(
    [
        ("gwas", "dnase", "causal", 2.6, "dnase", "DNase", "EncOCC EncOCDNasePVal EncOCDNaseSig"),
        ("gwas", "tfbs", "causal", 2.3, "tfbs", "the transcription factors", "TFBS TFBSPeaks TFBSPeaksMax"),
        ("gwas", "h3k27ac", "causal", 2.4, "h3k27ac", "H3K27ac", "EncH3K27Ac"),
        ("gwas", "log_maf", "confounder", 0.7, "", "", ""),
        ("gwas", "log_proxies", "confounder", 0.5, "", "", ""),
        ("gwas", "log_tss_distance", "confounder", -0.25, "", "tss_dist", "minDistTSS"),
        ("disease", "phylop", "causal", 1.3, "phylop", "gerp", "verPhyloP GerpS"),
        ("disease", "dnase", "causal", 2.6, "dnase", "DNase", "EncOCC EncOCDNasePVal EncOCDNaseSig"),
        ("disease", "nonsynonymous", "causal", 1.5, "", "CDS", "Consequence"),
    ],
    columns=["labels", "property", "role", "effect", "gagliano", "gwava", "cadd"],
)


def log_weight(sites: pd.DataFrame, labels: str, roles: tuple[str, ...] = ("causal",)) -> pd.Series:
    effects = TRUTH[(TRUTH["labels"] == labels) & TRUTH["role"].isin(roles)].set_index("property")["effect"]
    return sites[effects.index].astype(float) @ effects


def draw(rng: np.random.Generator, log_weights: pd.Series, groups: pd.Series, count: int) -> pd.Index:
    """A weighted sample without replacement, with at most one row of a group."""
    order = (log_weights + rng.gumbel(size=len(log_weights))).sort_values(ascending=False).index
    return groups[order].drop_duplicates().index[:count].sort_values()
