"""The sites of a genotype file, with what is known about each."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from annorisk.errors import InputError
from annorisk.formats.consequences import annotated_genes, annotation_field
from annorisk.formats.genotypes import open_genotypes
from annorisk.formats.genotypes.base import Genotypes
from annorisk.progress import with_progress
from annorisk.variants.lookup import match_variants

SITE = ["chrom", "pos", "ref", "alt"]
# Fewer matches than this are the coincidences of another build.
MIN_WITH_GENES = 0.05


def annotated_blocks(
    path: str | Path, samples: Sequence[str], own_field: bool
) -> Iterator[tuple[pd.DataFrame, np.ndarray]]:
    """Sites with `gene` and `consequence`, from the file's VEP or SnpEff field if `own_field`, and their calls."""
    file = open_annotated(path, samples, own_field)
    for sites, calls in with_progress(file.blocks(), file.path.name, "sites", size=lambda block: len(block[0])):
        yield _annotated(sites, file), calls


def annotated_sites(file: Genotypes) -> Iterator[pd.DataFrame]:
    """The same without the calls, of a file from `open_annotated`."""
    return (_annotated(sites, file) for sites in with_progress(file.sites(), file.path.name, "sites", size=len))


def open_annotated(path: str | Path, samples: Sequence[str] | None, own_field: bool) -> Genotypes:
    file = open_genotypes(path, samples)
    field = annotation_field(file.info_descriptions) if own_field else None
    return open_genotypes(path, samples, [field]) if field else file


def _annotated(sites: pd.DataFrame, file: Genotypes) -> pd.DataFrame:
    described = sites[["chrom", "pos", "id"]].assign(ref=sites["ref"].str.upper(), alt=sites["alt"].str.upper())
    if not file.info:
        unknown = pd.array(["unknown"], dtype="str").take(np.zeros(len(sites), int))
        return described.assign(gene=pd.Series(dtype="str"), consequence=unknown)
    return described.join(annotated_genes(sites, file.info[0], file.info_descriptions[file.info[0]], file.path))


def look_up(sites: pd.DataFrame, table: pd.DataFrame, path: str | Path, least: float = 0) -> pd.DataFrame:
    """For each site the first row of `table` that describes it, by position or else by ID; NA where none does.

    More than the share `least` of the shorter list must be found.
    """
    table = table.reset_index(drop=True)
    placed = table["chrom"].notna() & (table["pos"] > 0)
    rows = match_variants(sites, table[placed])["row"].reindex(sites.index)
    # An ID can stand for several alleles of a site, so a row that names the same ones comes first.
    for keys in (["id", "alt"], ["id"]):
        named = table.loc[~placed, keys].dropna().drop_duplicates().reset_index(names="row")
        rows = rows.fillna(sites[keys].merge(named, how="left")["row"].set_axis(sites.index))
    if rows.count() <= least * min(len(sites), len(table)):
        cause = f"only {rows.count():,} of its variants are in the genotypes: are both on one build, with the same IDs?"
        raise InputError(cause, path)
    return table.reindex(rows).set_axis(sites.index)


def with_genes(sites: pd.DataFrame, genes: pd.DataFrame, path: str | Path) -> pd.DataFrame:
    found = look_up(sites, genes, path, MIN_WITH_GENES)
    return sites.assign(gene=found["gene"], consequence=found["consequence"].fillna("unknown"))
