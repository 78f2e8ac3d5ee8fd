"""Which chromosomes a set of tracks covers, and whether a track was cut short."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from annorisk.config.genome import AUTOSOMES, CHROMOSOMES
from annorisk.errors import InputError

# A track with this many intervals, in all and on its average chromosome, has some on every autosome.
DENSE_TOTAL, DENSE_PER_CHROMOSOME = 1000, 250


class Extent(NamedTuple):
    name: str
    file: str
    chromosomes: set[str]
    dense: bool  # so that a chromosome without intervals is one that was not looked at


def is_dense(counts: Mapping[str, int]) -> bool:
    return sum(counts.values()) >= max(DENSE_TOTAL, DENSE_PER_CHROMOSOME * len(counts))


def check_gene_model(genes: pd.DataFrame, study: Collection[str], file: str) -> None:
    """Refuse a model that would leave whole chromosomes of the study without exons and start sites."""
    counts = genes["chrom"][genes["kind"] == "transcript"].value_counts().loc[lambda counts: counts > 0].to_dict()
    lacking = set(AUTOSOMES).intersection(study) - set(counts)
    if lacking and (is_dense(counts) or set(counts).isdisjoint(study)):
        cause = f"the gene model has nothing on chromosome {listed(lacking)}"
        raise InputError(f"{cause}. Get the whole file, or limit the study's `chromosomes`", file)


def covered_chromosomes(extents: Sequence[Extent], study: Collection[str], asked: Collection[str]) -> set[str]:
    """The chromosomes on which every column means something. `asked` are those that have variants."""
    anywhere = set().union(*(extent.chromosomes for extent in extents))
    needed = set(AUTOSOMES).intersection(study, asked)
    for name, file, chromosomes, dense in extents:
        if chromosomes.isdisjoint(study):
            cause = f"track {name} has nothing on the study's chromosomes, only on {listed(chromosomes)}"
            raise InputError(cause, file)
        lacking = needed - chromosomes if dense else set()
        # Where several files all leave out the same few chromosomes, that is the set's design.
        by_design = len(extents) > 1 and lacking.isdisjoint(anywhere) and 2 * len(lacking) <= len(needed)
        if lacking and not by_design:
            raise InputError(
                f"track {name} is dense on chromosome {listed(chromosomes)} and has nothing on {listed(lacking)}. "
                "It seems cut short, and would tell a model the chromosome. Get the whole file, or limit the "
                "study's `chromosomes`; if a track of intervals truly has none there, give it `sparse: true`",
                file,
            )
    return anywhere.intersection(*(extent.chromosomes for extent in extents if extent.dense))


def listed(chromosomes: Collection[str]) -> str:
    return ", ".join([chrom for chrom in CHROMOSOMES if chrom in chromosomes] or sorted(map(str, chromosomes))[:5])
