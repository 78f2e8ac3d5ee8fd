"""Cohorts of the GAW17 design: an exome's rare variants, three traits behind a disease, and many replicates."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from annorisk.errors import InputError
from annorisk.risk.calls import Calls
from annorisk.risk.people import People, Variants

PREVALENCE = 0.3
# For each trait: causal variants, their genes, and what multiplies their effects.
TRAITS = {"Q1": (39, 9, 1.0), "Q2": (72, 13, 1.0), "latent": (51, 15, 0.5)}
MAX_CAUSAL_MAF = 0.26
# The frequencies and effects of two variants of the first gene of Q1, which stands for FLT1.
MAJOR_VARIANTS = ((0.067, 0.65), (0.028, 0.62))
IN_SMOKERS = 1.5  # The second gene of Q1 stands for KDR.
# The sums over Q1 + Q2 + latent − Q4.
AGE, SMOKING, FEMALE = 0.25 + 0.25 + 0.5, 0.4 + 0.3 + 0.3, 0.2
NOISE = float(np.linalg.norm([0.8, 0.9, 0.9, 0.6]))


@dataclass(frozen=True)
class Exome:
    """Variants, the sample that they were found in, and their frequencies there."""

    variants: Variants
    calls: Calls

    def split(self, rows: np.ndarray, people: int) -> tuple[Exome, Calls]:
        """The exome of the first `people` of these rows, and the calls of the rest."""
        return replace(self, calls=self.calls.of_people(rows[:people])), self.calls.of_people(rows[people:])

    def new_people(self, people: int, random: np.random.Generator) -> Calls:
        """Further people from the same population, at independent variants."""
        return _place_alleles(random.binomial(2 * people, self.calls.frequency()), people, random)


@dataclass(frozen=True)
class Simulated:
    people: People
    oracle: np.ndarray  # each person's true mean liability, replicates × people


def simulate_exome(
    random: np.random.Generator, people: int = 697, variants: int = 24_487, genes: int = 3_205, rare_only: bool = False
) -> Exome:
    weights = random.lognormal(0, 1.2, genes)
    gene = np.repeat(np.arange(genes), 1 + random.multinomial(variants - genes, weights / weights.sum()))
    shares = np.array([0.38, 0.36, 0, 0] if rare_only else [0.38, 0.36, 0.13, 0.13])
    band = random.choice(4, variants, p=shares / shares.sum())
    edges = np.log([0.5 / people, 1 / people, max(0.01, 1 / people), 0.05, 0.5])
    alleles = np.rint(2 * people * np.exp(random.uniform(edges[band], edges[band + 1])))
    alleles = np.where(band == 0, 1, alleles).astype(int)

    chrom = 1 + gene * 22 // genes
    within = np.arange(variants) - np.searchsorted(gene, gene)
    ref = random.integers(4, size=variants)
    bases = np.array(list("ACGT"))
    table = pd.DataFrame(
        {
            "chrom": chrom.astype(str),
            "pos": 1_000_000 + 40_000 * (gene - gene[np.searchsorted(chrom, chrom)]) + 7 * within,
            "id": [f"sim{number + 1}" for number in range(variants)],
            "ref": bases[ref],
            "alt": bases[(ref + random.choice([1, 2, 3], variants, p=[0.15, 0.7, 0.15])) % 4],
            "alt_is_minor": True,
            "gene": [f"SIM{number + 1}" for number in gene],
            "consequence": np.where(random.random(variants) < 0.57, "nonsynonymous", "synonymous"),
            "prior": np.nan,
        }
    )
    return Exome(Variants.of(table), _place_alleles(alleles, people, random))


def plant_effects(exome: Exome, random: np.random.Generator, share: float = 1.0) -> pd.DataFrame:
    """The truth: causal variants by their column, with `gene`, `trait`, `maf`, `effect` and `in_smokers`.

    `share` scales the numbers of causal genes and variants, for a smaller exome.
    """
    maf, gene = exome.calls.frequency(), exome.variants.gene
    eligible = np.flatnonzero(exome.variants.changes_protein & (maf > 0) & (maf < MAX_CAUSAL_MAF))
    room = np.bincount(gene[eligible], minlength=len(exome.variants.genes))
    traits = []
    for trait, (variants, genes, scale) in TRAITS.items():
        variants, genes = max(2, round(share * variants)), max(2, round(share * genes))
        major = _major_variants(eligible, maf, gene, room) if trait == "Q1" else np.zeros(0, int)
        chosen = _causal_genes(room, genes, variants, gene[major[:1]], random)
        room[chosen] = 0
        pool = random.permutation(np.setdiff1d(eligible[np.isin(gene[eligible], chosen)], major))
        pool = np.r_[major, pool]
        needed = ~pd.Index(gene[pool]).duplicated() | np.isin(pool, major)
        causal = np.r_[pool[needed], pool[~needed]][:variants]
        effect = (
            scale * random.uniform(0.2, 1, len(causal)) * np.take([1, 0.6, 0.3], np.digitize(maf[causal], [0.01, 0.05]))
        )
        effect[: len(major)] = [size for _, size in MAJOR_VARIANTS][: len(major)]
        boost = np.where((trait == "Q1") & (gene[causal] == chosen[1]), IN_SMOKERS, 1)
        described = exome.variants.table.loc[causal, ["chrom", "pos", "id", "ref", "alt", "gene"]]
        traits.append(described.assign(trait=trait, maf=maf[causal], effect=effect, in_smokers=boost * effect))
    return pd.concat(traits).sort_index()


def simulate_phenotypes(
    variants: Variants,
    calls: Calls,
    truth: pd.DataFrame | None,
    random: np.random.Generator,
    replicates: int = 200,
    fixed_smoking: bool = False,
) -> Simulated:
    """Age, sex, smoking and disease. Without a `truth`, genotypes have no effect."""
    people = calls.shape[0]
    age = np.clip(random.normal(42, 18, (1, people)), 16, 91).round()
    female = random.random((1, people)) < 0.53
    smokes = random.random((1 if fixed_smoking else replicates, people)) < 0.25
    mean = AGE * (age - 42) / 18 + SMOKING * smokes + FEMALE * female
    if truth is not None and len(truth):
        causal = calls.of_variants(truth.index.to_numpy()).dosage(truth["maf"].to_numpy())
        mean = mean + np.where(smokes, causal @ truth["in_smokers"].to_numpy(), causal @ truth["effect"].to_numpy())
    liability = mean + random.normal(0, NOISE, (replicates, people))
    status = liability > np.quantile(liability, 1 - PREVALENCE, axis=1, keepdims=True)
    covariates = {"age": age, "sex": np.where(female, "female", "male"), "smoke": smokes.astype(float)}
    cohort = People(variants, calls, status.astype(np.int8), covariates, np.arange(people))
    return Simulated(cohort, np.broadcast_to(mean, status.shape))


def annotated(exome: Exome, truth: pd.DataFrame, shift: float, random: np.random.Generator) -> Exome:
    """The exome with variant weights: standard normal, and higher by `shift` at the causal variants."""
    table = exome.variants.table
    prior = random.standard_normal(len(table)) + shift * table.index.isin(truth.index)
    return replace(exome, variants=replace(exome.variants, table=table.assign(prior=prior)))


def _place_alleles(alleles: np.ndarray, people: int, random: np.random.Generator) -> Calls:
    """Each variant's minor alleles on chromosomes drawn at random."""
    carriers = [(random.choice(2 * people, (count,), replace=False) // 2).astype(np.int32) for count in alleles]
    starts = np.r_[0, np.cumsum(alleles)].astype(np.int32)
    minor = sparse.csc_array((np.ones(starts[-1], np.int8), np.concatenate(carriers), starts), (people, len(alleles)))
    minor.sum_duplicates()
    return Calls.complete(minor)


def _major_variants(eligible: np.ndarray, maf: np.ndarray, gene: np.ndarray, room: np.ndarray) -> np.ndarray:
    """The two variants of one gene, of no great size, whose frequencies come nearest to FLT1's."""
    frame = pd.DataFrame({"variant": eligible, "gene": gene[eligible]})[room[gene[eligible]] <= 25]
    pairs = frame.merge(frame, on="gene").query("variant_x != variant_y")[["variant_x", "variant_y"]].to_numpy()
    distance = np.abs(np.log(maf[pairs] / [frequency for frequency, _ in MAJOR_VARIANTS])).sum(axis=1)
    return pairs[distance.argmin()] if len(pairs) else np.zeros(0, int)


def _causal_genes(
    room: np.ndarray, genes: int, variants: int, given: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """Genes drawn evenly, and again until they hold enough variants that could be causal."""
    others = np.setdiff1d(np.flatnonzero(room), given)
    for _ in range(10_000 if len(others) >= genes else 0):
        chosen = np.r_[given, random.choice(others, genes - len(given), replace=False)]
        if room[chosen].sum() >= variants:
            return chosen
    raise InputError(f"too few genes with non-synonymous variants to hold {variants} causal ones in {genes} genes")
