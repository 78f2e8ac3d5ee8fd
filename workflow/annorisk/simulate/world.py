"""One seeded simulation, from which every file is written."""

import zlib
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annorisk.simulate.elements import Elements, describe_sites, simulate_elements
from annorisk.simulate.genome import Genome, simulate_genome
from annorisk.simulate.population import common_snps, european_haplotypes, low_frequency_haplotypes
from annorisk.simulate.truth import draw, log_weight

CHROMOSOMES = tuple(str(number) for number in range(13, 23))
LENGTH = 12_000_000
FIRST_RSID = 9_000_000_001  # far above any real one
ON_ARRAYS = 0.85
# Counts for each Mb of genome.
SIGNALS, SUGGESTIVE, DISEASE_VARIANTS = 2.5, 2.5, 3.0
NEIGHBOURS_A_HIT = 4


@dataclass(frozen=True)
class World:
    """`sites` is sorted and indexed from 0, like the rows of `haplotypes`.

    A site's `kind` is common (in an LD block), neighbour (a population variant near a disease variant) or
    disease (carried by nobody in the panel). Its `role` is signal (a causal SNP behind a Catalog entry),
    true_lead or false_lead (nearly significant in the earlier GWAS, and causal or not), or empty.
    """

    seed: int
    genome: Genome
    elements: Elements
    sites: pd.DataFrame
    haplotypes: np.ndarray

    def rng(self, purpose: str) -> np.random.Generator:
        """A stream of its own for each file, so that a file does not depend on which others are written."""
        return np.random.default_rng([self.seed, zlib.crc32(purpose.encode())])

    def of_kind(self, *kinds: str) -> pd.DataFrame:
        return self.sites[self.sites["kind"].isin(kinds)]

    def bed(self, sites: pd.DataFrame) -> pd.DataFrame:
        return self.genome.bed(pd.DataFrame({"start": sites["at"], "end": sites["at"] + 1}))


def simulate(seed: int, chromosomes: tuple[str, ...] = CHROMOSOMES, length: int = LENGTH) -> World:
    rng = np.random.default_rng(seed)
    genome = simulate_genome(rng, chromosomes, length)
    elements = simulate_elements(rng, genome)

    snps, common_haplotypes = common_snps(rng, genome)
    common = describe_sites(rng, genome, elements, snps["at"].to_numpy()).join(snps[["block", "branch"]])
    disease = _disease_variants(rng, genome, elements)
    around = np.repeat(disease["at"].to_numpy(), NEIGHBOURS_A_HIT)
    neighbours = describe_sites(rng, genome, elements, around + rng.integers(-900, 901, len(around)))

    kinds = {"common": common, "disease": disease, "neighbour": neighbours}
    sites = pd.concat([table.assign(kind=kind) for kind, table in kinds.items()], ignore_index=True)
    nobody = np.zeros((len(disease), common_haplotypes.shape[1]), bool)
    haplotypes = np.vstack([common_haplotypes, nobody, low_frequency_haplotypes(rng, len(neighbours))])
    kept = np.unique(sites["at"], return_index=True)[1]
    sites, haplotypes = sites.iloc[kept].reset_index(drop=True), haplotypes[kept]

    is_common = sites["kind"] == "common"
    eqtl_chance = is_common * np.where(sites["tss_distance"] < 20_000, 0.08, 0.03)
    sites = sites.assign(
        chrom=genome.chrom(sites["at"]),
        pos=sites["at"] % length + 1,
        id=[f"rs{FIRST_RSID + row}" for row in sites.index],
        af=haplotypes[:, european_haplotypes()].mean(axis=1),
        on_array=is_common & (rng.random(len(sites)) < ON_ARRAYS),
        gtex_eqtl=rng.random(len(sites)) < eqtl_chance,
        brain_eqtl=rng.random(len(sites)) < eqtl_chance / 2,
    )
    return World(seed, genome, elements, sites.assign(role=_gwas_roles(rng, genome, sites)), haplotypes)


def _count(genome: Genome, per_mb: float) -> int:
    return round(per_mb * genome.size / 1e6)


def _disease_variants(rng: np.random.Generator, genome: Genome, elements: Elements) -> pd.DataFrame:
    """Drawn from the sites in and around exons, at most one an exon."""
    count = _count(genome, DISEASE_VARIANTS)
    exons = genome.exons.sample(40 * count, replace=True, random_state=rng).reset_index(names="exon")
    at = rng.integers(exons["start"] - 600, exons["end"] + 600)
    candidates = describe_sites(rng, genome, elements, at)
    return candidates.loc[draw(rng, log_weight(candidates, "disease"), exons["exon"], count)]


def _gwas_roles(rng: np.random.Generator, genome: Genome, sites: pd.DataFrame) -> pd.Series:
    snps = sites.assign(log_proxies=np.log(sites.groupby("branch")["at"].transform("size")))[sites["on_array"]]
    snps = snps.assign(
        log_maf=np.log(np.minimum(snps["af"], 1 - snps["af"])),
        log_tss_distance=np.log(snps["tss_distance"] + 1_000),
    )
    leads_of_a_kind = _count(genome, SUGGESTIVE / 2)
    draws = {
        "signal": (log_weight(snps, "gwas", ("causal", "confounder")), _count(genome, SIGNALS)),
        "true_lead": (log_weight(snps, "gwas"), leads_of_a_kind),
        "false_lead": (pd.Series(0.0, snps.index), leads_of_a_kind),
    }
    roles = pd.Series("", sites.index)
    for role, (log_weights, count) in draws.items():
        free = ~snps["block"].isin(sites.loc[roles != "", "block"])
        roles[draw(rng, log_weights[free], snps["block"], count)] = role
    return roles
