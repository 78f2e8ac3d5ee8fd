"""A simulated cohort in the files that a real one comes in."""

from pathlib import Path

import numpy as np
import pandas as pd

from annorisk.config.cohorts import SIMULATED_COHORT_FILES
from annorisk.errors import InputError
from annorisk.formats.atomic import atomic
from annorisk.formats.genotypes import open_genotypes
from annorisk.formats.store import write_table
from annorisk.formats.variant_genes import read_variant_genes
from annorisk.risk.calls import Calls
from annorisk.risk.loading import read_calls
from annorisk.risk.people import People, Variants
from annorisk.risk.sites import with_genes
from annorisk.simulate.cohort import Exome, plant_effects, simulate_exome, simulate_phenotypes
from annorisk.simulate.writing import as_text, save

VEP_TERMS = {"lof": "stop_gained", "nonsynonymous": "missense_variant", "synonymous": "synonymous_variant"}
_CALLS = np.frombuffer(b"\t0/0\t0/1\t1/1\t./.", "S4")


def write_cohort(
    folder: Path,
    seed: int,
    people: int = 697,
    variants: int = 24_487,
    genes: int = 3_205,
    replicates: int = 200,
    new_people: int = 0,
    share: float = 1.0,
    effects: bool = True,
    fixed_smoking: bool = False,
    real: tuple[Path, Path | None] | None = None,
) -> None:
    """Write `SIMULATED_COHORT_FILES`. `real` is a genotype file and its table of genes, to draw the people from."""
    random = np.random.default_rng(seed)
    if real:
        everyone = real_exome(*real)
        if (available := everyone.calls.shape[0]) < people + new_people:
            raise InputError(f"it has {available:,} people, where {people + new_people:,} are asked for", real[0])
        exome, others = everyone.split(random.permutation(available)[: people + new_people], people)
    else:
        exome = simulate_exome(random, people, variants, genes)
        others = exome.new_people(new_people, random)
    truth = plant_effects(exome, random, share)
    truth = truth if effects else truth[:0]
    cohort = simulate_phenotypes(exome.variants, exome.calls, truth, random, replicates, fixed_smoking).people
    genotypes, phenotypes, truth_table, new_genotypes, new_phenotypes = (
        folder / name for name in SIMULATED_COHORT_FILES
    )
    write_people(cohort, "person", genotypes, phenotypes)
    write_table(truth, truth_table)
    if others.shape[0]:
        write_people(
            simulate_phenotypes(exome.variants, others, truth, random, 1).people, "new", new_genotypes, new_phenotypes
        )


def write_demo_cohort(folder: Path, seed: int) -> None:
    write_cohort(folder, seed, people=500, variants=2_400, genes=300, replicates=12, new_people=20, share=0.6)


def real_exome(genotypes: Path, genes: Path | None) -> Exome:
    table, calls = read_calls([str(genotypes)], open_genotypes(genotypes).samples, own_field=genes is None)
    if genes:
        table = with_genes(table, read_variant_genes(genes, {}), genes)
    return Exome(Variants.of(table.assign(prior=np.nan)), calls)


def write_people(people: People, prefix: str, genotypes: Path, phenotypes: Path) -> None:
    names = [f"{prefix}{number + 1:05}" for number in range(len(people))]
    write_vcf(people.variants.table, people.calls, names, genotypes)
    columns = {name: np.broadcast_to(values, people.status.shape).ravel() for name, values in people.covariates.items()}
    replicate = np.repeat(np.arange(people.replicates) + 1, len(people))
    table = {"sample": names * people.replicates, "replicate": replicate, **columns, "status": people.status.ravel()}
    write_table(pd.DataFrame(table), phenotypes)


def write_vcf(table: pd.DataFrame, calls: Calls, names: list[str], path: Path) -> None:
    """With each variant's gene and consequence as VEP gives them."""
    terms = table["consequence"].map(VEP_TERMS).fillna("coding_sequence_variant")
    fixed = table[["chrom", "pos", "id", "ref", "alt"]].assign(qual=".", filter="PASS")
    fixed = fixed.assign(info="CSQ=" + table["alt"] + "|" + terms + "|" + table["gene"].fillna(""), format="GT")
    counts = calls.dense().T
    counts = np.where(table["alt_is_minor"].to_numpy()[:, None] | (counts < 0), counts, 2 - counts)
    header = [
        "##fileformat=VCFv4.2",
        "##source=annorisk simulated cohort",
        *(f"##contig=<ID={chrom}>" for chrom in table["chrom"].unique()),
        '##INFO=<ID=CSQ,Number=.,Type=String,Description="Simulated annotations. Format: Allele|Consequence|SYMBOL">',
        '##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">',
        "\t".join(["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO", "FORMAT", *names]),
    ]
    lines = (
        site + _CALLS[row].tobytes() for site, row in zip(as_text(fixed, missing=".").splitlines(), counts, strict=True)
    )
    with atomic(path) as partial:
        save(partial, b"\n".join([*(line.encode() for line in header), *lines, b""]))
