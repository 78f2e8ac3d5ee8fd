"""Which rows of a list of hits count as hits."""

import re

import numpy as np
import pandas as pd

from annorisk.config.classifiers import HitFilter
from annorisk.errors import InputError
from annorisk.formats.gwas_catalog import dates_added
from annorisk.variants.ledger import Ledger
from annorisk.variants.lookup import BASES

_ROUNDING = 1e-9


def as_it_stood(rows: pd.DataFrame, settings: HitFilter, ledger: Ledger) -> pd.DataFrame:
    """The Catalog less the studies that the config cuts off. Those rows then play no part at all."""
    for key, column in (("added_until", "added"), ("pubmed_until", "pubmed"), ("exclude_pubmed", "pubmed")):
        if getattr(settings, key) and column not in rows:
            raise InputError(f"`{key}` needs the GWAS Catalog's column for it", rows["source"].iloc[0])
    if settings.added_until:
        dates = pd.concat([dates_added(part, str(path)) for path, part in rows.groupby("source")]).loc[rows.index]
        rows = ledger.drop(rows, ~(dates <= pd.Timestamp(settings.added_until)), f"added after {settings.added_until}")
    if settings.pubmed_until:
        rows = ledger.drop(rows, ~(rows["pubmed"] <= settings.pubmed_until), f"PubMed ID above {settings.pubmed_until}")
    if settings.exclude_pubmed:
        rows = ledger.drop(rows, rows["pubmed"].isin(settings.exclude_pubmed), "an excluded study")
    return rows


def qualifying(rows: pd.DataFrame, settings: HitFilter, ledger: Ledger) -> pd.DataFrame:
    """The rows that are significant, or graded as causing disease, as far as the list says either."""
    if "mlog10p" in rows:
        rows = ledger.drop(rows, rows["mlog10p"].isna(), "no p-value")
        rows = ledger.drop(rows, ~at_most(rows["mlog10p"], settings.p_max), f"p above {settings.p_max:g}")
    if "significance" in rows:
        terms = "|".join(re.escape(term).replace("_", "[_ ]") for term in settings.significance)
        # Whole terms only: "Conflicting_classifications_of_pathogenicity" is not "Pathogenic".
        graded = rows["significance"].str.contains(rf"(?i)(?:^|[|,;][_ ]?)(?:{terms})(?:$|[|,;])")
        rows = ledger.drop(rows, ~graded, f"not graded {' or '.join(settings.significance)}")
    return rows


def at_most(mlog10p: pd.Series, p: float) -> pd.Series:
    return mlog10p >= -np.log10(p) - _ROUNDING


def below(mlog10p: pd.Series, p: float) -> pd.Series:
    return mlog10p > -np.log10(p) + _ROUNDING


def is_substitution(variants: pd.DataFrame) -> pd.Series:
    """Whether one base becomes another. Without alleles, HGMD's accession tells; any other variant is taken to."""
    by_alleles = variants["ref"].isin(BASES) & variants["alt"].isin(BASES)
    no_alleles = variants["ref"].isna() & variants["alt"].isna()
    return by_alleles | (no_alleles & ~variants["id"].str.fullmatch(r"[BCH][DIXGNPE]\d{6,7}"))
