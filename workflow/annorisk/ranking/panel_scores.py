"""Scores for the reference panel's own sites."""

import numpy as np
import pandas as pd

from annorisk.evaluation.fitted import FittedModel
from annorisk.formats.ld_store import LdStore
from annorisk.ranking.annotating import Annotations
from annorisk.ranking.weighing import scores_of
from annorisk.variants.panel import Panel


def scored_sites(panel: Panel, chrom: str, model: FittedModel, annotations: Annotations) -> pd.DataFrame:
    """Every line of the genotype file, in its order and on its build, with the `percentile` of its first allele."""
    sites, store = panel.sites(chrom), LdStore(panel.files[chrom])
    lines = np.flatnonzero(sites["allele"] == 1)
    # On the study's build, where the alleles may lie on the other strand.
    variants = store.frame(["pos", "ref", "alt", "maf"], np.argsort(store.numbers("row"))[lines]).assign(chrom=chrom)
    scores = scores_of(variants, model, annotations)
    return sites.iloc[lines].assign(percentile=np.where(np.isnan(scores), np.nan, model.percentile(scores)))
