"""Which chromosomes a set of tracks covers, and whether a track was cut short."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from annorisk.config.genome import AUTOSOMES, CHROMOSOMES
from annorisk.errors import InputError


class Extent(NamedTuple):
    name: str
    file: str
    chromosomes: set[str]
    dense: bool  # so that a chromosome without intervals is one that was not looked at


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
    return ", ".join([chrom for chrom in CHROMOSOMES if chrom in chromosomes] or sorted(chromosomes)[:5])
