"""The annotation, set-list and mask files of regenie's gene-based tests."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from annorisk.errors import InputError
from annorisk.formats.atomic import atomic
from annorisk.formats.bare_rows import Counts, append_rows, one_word, write_rows
from annorisk.formats.text import FilePath
from annorisk.variants.chromosomes import chromosome_rank

MASKS = {
    "coding": ("coding",),
    "coding_splice": ("coding", "splice"),
    "exonic": ("coding", "splice", "utr", "noncoding_exon"),
    "gene": ("coding", "splice", "utr", "noncoding_exon", "intronic"),
}


def is_nameable(ids: pd.Series) -> pd.Series:
    """An ID must be the genotype file's own, so one that would break a list cannot be mended."""
    return ids.notna() & ~ids.str.contains(r'[\s,"]')


def write_regenie(
    members: Iterable[pd.DataFrame], annotations: FilePath, set_list: FilePath, masks: FilePath, source: str
) -> Counts:
    """`members` come as whole genes: `id gene region weight chrom pos`, each ID once a gene, by position."""
    regions: set[str] = set()
    counts = {"pairs of variant and gene": 0, "genes": 0}
    with atomic(annotations) as partial, partial.open("wb") as file:

        def sets() -> Iterator[pd.DataFrame]:
            for rows in members:
                rows = rows.assign(gene=one_word(rows["gene"]), weight=rows["weight"].astype(np.float32))
                append_rows(rows[["id", "gene", "region", "weight"]], file)
                genes = rows.groupby("gene", sort=False).agg({"chrom": "first", "pos": "first", "id": ",".join})
                regions.update(rows["region"].unique())
                counts["pairs of variant and gene"] += len(rows)
                counts["genes"] += len(genes)
                yield genes.assign(chrom=chromosome_rank(genes["chrom"])).reset_index()
            if not regions:
                raise InputError("regenie needs variants that have an ID and lie in a gene, and there are none", source)

        write_rows(sets(), set_list)
    write_rows([_masks(regions)], masks)
    return counts


def _masks(regions: set[str]) -> pd.DataFrame:
    """regenie warns of a category that no variant has, and two masks alike would be one test made twice."""
    listed = {name: ",".join(region for region in wanted if region in regions) for name, wanted in MASKS.items()}
    table = pd.DataFrame(listed.items(), columns=["mask", "regions"])
    return table[table["regions"] != ""].drop_duplicates("regions")
