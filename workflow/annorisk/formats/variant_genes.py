"""Tables about a cohort's variants: their genes and consequences, and their prior weights."""

from collections.abc import Mapping

import pandas as pd

from annorisk.errors import InputError
from annorisk.formats.consequences import CONSEQUENCES, severity
from annorisk.formats.table import read_table
from annorisk.formats.text import FilePath
from annorisk.formats.values import numbers
from annorisk.formats.variant_columns import SPELLINGS, typed
from annorisk.variants.chromosomes import normalise_chromosomes

_SITE = {name: SPELLINGS[name] for name in ("chrom", "pos", "id", "ref", "alt")}
_GENE = {"gene": ("gene", "symbol", "gene_name", "gene_symbol", "Gene.refGene", "gene_id")}
_CONSEQUENCE = {"consequence": (*SPELLINGS["consequence"], "annotation", "ExonicFunc.refGene", "function", "effect")}


def read_variant_genes(path: FilePath, renamed: Mapping[str, str]) -> pd.DataFrame:
    """The variant table's columns, `gene` and `consequence`, with a variant's most severe row first."""
    rows = read_table(path, _SITE | _GENE | _CONSEQUENCE, ["gene"], renamed)
    if "id" not in rows and not {"chrom", "pos"} <= set(rows):
        raise InputError("it needs the columns chrom and pos, or the variant's id", path)
    rows = _sites(rows, path)
    rank = rows.get("consequence", pd.Series("", rows.index)).fillna("").map(severity).astype(int)
    rows = rows.assign(gene=rows["gene"].mask(rows["gene"] == "-"), rank=rank).sort_values(["rank", "gene"])
    return rows.assign(consequence=pd.Index(CONSEQUENCES)[rows["rank"]])[[*_SITE, "gene", "consequence"]]


def read_variant_weights(path: FilePath, renamed: Mapping[str, str]) -> pd.DataFrame:
    """The variant table's columns and `prior`, with a variant's highest score first."""
    rows = _sites(read_table(path, _SITE | {"score": ("score", "weight")}, ["chrom", "pos", "score"], renamed), path)
    rows["prior"] = numbers(rows, "score", path)
    return rows.dropna(subset="prior").sort_values("prior", ascending=False)[[*_SITE, "prior"]]


def read_gene_names(path: FilePath, renamed: Mapping[str, str]) -> set[str]:
    return set(read_table(path, _GENE, ["gene"], renamed)["gene"].dropna())


def _sites(rows: pd.DataFrame, path: FilePath) -> pd.DataFrame:
    rows = typed(rows, path)
    return rows.assign(chrom=normalise_chromosomes(rows["chrom"]))
