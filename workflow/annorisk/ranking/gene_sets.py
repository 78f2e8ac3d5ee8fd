"""The variants of each gene, with their weights, for gene-based tests."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from annorisk.formats.bare_rows import whole_chromosomes
from annorisk.formats.regenie import is_nameable
from annorisk.ranking.priors import HIGHEST_WEIGHT
from annorisk.variants.genes import gene_parts
from annorisk.variants.intervals import Intervals, Positions, by_chromosome

REGIONS = ("coding", "splice", "utr", "noncoding_exon", "intronic")


def gene_members(blocks: Iterable[pd.DataFrame], genes: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """For each chromosome, `id gene region weight chrom pos`: each ID once for every gene whose transcripts hold it.

    Weights are at most 1, so that a weighted genotype stays a dosage. An ID that stands for several alleles gets
    their mean. A set must lie on one chromosome, so a gene's name that several have gains the chromosome's.
    """
    parts = _regions(genes)
    spread = parts.groupby("gene")["chrom"].transform("nunique") > 1
    parts["gene"] = parts["gene"].mask(spread, parts["gene"] + "_chr" + parts["chrom"])
    for variants in whole_chromosomes(map(_candidates, blocks)):
        pairs = _pairs(variants, parts[parts["chrom"] == variants["chrom"].iloc[0]])
        if len(pairs):
            members = pairs.groupby(["gene", "id"], as_index=False, sort=False).agg(
                {"region": "min", "weight": "mean", "pos": "min"}
            )
            yield members.assign(
                region=pd.array(REGIONS, dtype="str").take(members["region"].to_numpy()),
                weight=members["weight"] / HIGHEST_WEIGHT,
                chrom=variants["chrom"].iloc[0],
            ).sort_values(["pos", "id", "gene"])


def _candidates(block: pd.DataFrame) -> pd.DataFrame:
    placed = (block["pos"] > 0) & (block["study_pos"] > 0) & (block["chrom"] == block["study_chrom"])
    usable = placed & ~block["chrom"].isin(["Y", "MT"]) & block["additive"] & is_nameable(block["id"])
    return block.loc[usable, ["chrom", "pos", "study_pos", "id", "weight"]]


def _regions(genes: pd.DataFrame) -> pd.DataFrame:
    """Intervals with their gene and the number of their region, which is lower where it takes precedence."""
    coding, exons = gene_parts(genes, "cds"), gene_parts(genes, "exon")
    of_coding = exons[exons["transcript"].isin(coding["transcript"])]
    kinds = [coding, gene_parts(genes, "splice"), of_coding, exons, gene_parts(genes, "gene")]
    parts = pd.concat([kind[["chrom", "start", "end", "gene"]].assign(region=at) for at, kind in enumerate(kinds)])
    parts = parts.drop_duplicates(["chrom", "start", "end", "gene"]).dropna(subset="gene")
    return parts.astype({"chrom": "str", "gene": "str"}).sort_values("start", kind="stable", ignore_index=True)


def _pairs(variants: pd.DataFrame, parts: pd.DataFrame) -> pd.DataFrame:
    """Each variant once for each gene that holds it, with the first region that applies."""
    ((_, rows, at),) = by_chromosome(variants.assign(pos=variants["study_pos"]))
    part, place = Intervals.of(parts).pairs(Positions(at))
    codes, names = pd.factorize(parts["gene"])
    regions = pd.Series(parts["region"].to_numpy(np.int8)[part]).groupby(codes[part] * len(rows) + place).min()
    gene, place = np.divmod(regions.index.to_numpy(), len(rows))
    return (
        variants[["id", "pos", "weight"]]
        .iloc[rows[place]]
        .assign(gene=names.array.take(gene), region=regions.to_numpy())
    )
