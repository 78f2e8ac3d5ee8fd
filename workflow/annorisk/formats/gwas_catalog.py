"""The GWAS Catalog's associations, in the layouts of 2014 and of today."""

from collections.abc import Mapping

import pandas as pd

from annorisk.formats.table import Layout, find_layout, spelling
from annorisk.formats.text import FilePath
from annorisk.formats.values import integers, refuse
from annorisk.formats.variant_columns import minus_log10_p, typed

_FIELDS = {
    "chrom": ("CHR_ID",),
    "pos": ("CHR_POS",),
    "id": ("SNPS",),
    "p": ("P-VALUE",),
    "mlog10p": ("PVALUE_MLOG",),
    "added": ("DATE ADDED TO CATALOG",),
    "pubmed": ("PUBMEDID",),
    "trait": ("DISEASE/TRAIT",),
    "mapped_trait": ("MAPPED_TRAIT",),
}
_DATE_LAYOUTS = (
    *("%Y-%m-%d", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%Y/%m/%d"),
    *("%m/%d/%y", "%d/%m/%y", "%d-%b-%y", "%d %b %Y"),
)
_SEVERAL = r"(?i)[;,]| x |rs\d+\D+rs\d"


def is_catalog(lines: list[str]) -> bool:
    return any("chrid" in names and "snps" in names for names in map(spelling, lines[:20]))


def catalog_layout(path: FilePath, renamed: Mapping[str, str]) -> Layout:
    return find_layout(path, _FIELDS, ("chrom", "pos", "id", "p"), renamed)


def catalog_variants(rows: pd.DataFrame, path: FilePath) -> pd.DataFrame:
    """A row that names several SNPs gets no position: its p is that of no single one of them."""
    several = rows["id"].str.contains(_SEVERAL) | rows["chrom"].str.contains("[;x] ?[0-9X]| x ", regex=True)
    several |= rows["pos"].str.contains("[;x]")
    placed = rows.drop(columns=["p", "mlog10p"], errors="ignore").assign(
        chrom=rows["chrom"].mask(several),
        pos=rows["pos"].mask(several | (rows["pos"] == "NR")),
        problem=pd.Series("several SNPs or an interaction", index=rows.index, dtype="str").where(several),
    )
    variants = typed(placed, path)
    variants["mlog10p"] = minus_log10_p(rows, path, lenient=True)
    if "pubmed" in rows:
        variants["pubmed"] = integers(rows, "pubmed", path).astype(float)
    return variants


def dates_added(variants: pd.DataFrame, path: FilePath) -> pd.Series:
    """In the one spelling that fits the whole column. The Catalog's own are ISO and month/day/year."""
    text = variants["added"].str.replace(r"[ T]\d\d?:.*", "", regex=True)
    readings = (pd.to_datetime(text, format=layout, errors="coerce") for layout in _DATE_LAYOUTS)
    dates = max(readings, key=pd.Series.count)
    if (unread := dates.isna() & text.notna()).any():
        refuse(variants, unread, "added", path, "is not a date like the column's others, such as 2014-08-07")
    return dates
