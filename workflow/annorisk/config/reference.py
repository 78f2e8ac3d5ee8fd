"""The reference data that all classifiers share."""

from pydantic import Field

from annorisk.config.base import Build, OneOrMore, Settings
from annorisk.config.genome import AUTOSOMES
from annorisk.config.sources import GenotypeSource, Source


class Genome(Settings):
    """The study's build and chromosomes, and how inputs on other builds get there."""

    build: Build = "GRCh37"
    chromosomes: list[str] = list(AUTOSOMES)
    chains: dict[Build, Source] = {}


class Reference(Settings):
    genes: Source | None = None
    """The gene model, as GTF, GFF or a UCSC gene table."""
    genotypes: GenotypeSource | None = None
    """The panel that LD is computed in. Without it, distance stands in for LD."""
    samples: Source | None = None
    """The panel's people to use: a list of names, a PLINK keep file, or a 1000 Genomes panel file."""
    populations: OneOrMore[str] = []
    """Use only the rows of `samples` that hold one of these words, such as `EUR`."""


class Ld(Settings):
    r2: float = Field(0.8, gt=0, lt=1)
    """Variants above this r² are proxies of each other."""
    window_bp: int = Field(1_000_000, ge=1, le=100_000_000)
    """How far to each side LD is sought."""
    min_maf: float = Field(0.01, ge=0, lt=0.5)
    """Rarer variants of the panel have no proxies."""
    signal_r2: float = Field(0.1, gt=0, lt=1)
    """Hits above this r² are one signal."""
