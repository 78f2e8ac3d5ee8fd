"""A cohort's files as `People`, with an account of who and what was left out."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from annorisk.config.cohorts import Cohort
from annorisk.config.genome import AUTOSOMES, LENGTHS
from annorisk.config.reference import Genome
from annorisk.config.sources import Source
from annorisk.errors import InputError
from annorisk.formats.genotypes import open_genotypes
from annorisk.formats.phenotypes import Phenotypes, read_phenotypes
from annorisk.formats.text import FilePath
from annorisk.formats.variant_genes import read_variant_genes, read_variant_weights
from annorisk.risk.calls import Calls
from annorisk.risk.people import People, Variants
from annorisk.risk.relatives import find_families
from annorisk.risk.sites import SITE, annotated_blocks, look_up, with_genes
from annorisk.variants.chromosomes import chromosome_rank
from annorisk.variants.liftover import lift
from annorisk.variants.reading import chain_onto

MIN_IN_EACH_CLASS = 10
MIN_FAMILIES = 6


def load_cohort(
    cohort: Cohort,
    chromosomes: Sequence[str] = AUTOSOMES,
    build: str | None = None,
    chains: Mapping[str, FilePath] | None = None,
) -> tuple[People, dict[str, Any]]:
    """The people in order of name with variants in genome order, and facts for the report.

    `build` is the genotypes', and `chains` lead to it from the builds of the other tables.
    """
    paths = cohort.genotypes.paths(chromosomes)
    phenotypes = read_phenotypes(cohort)
    first = open_genotypes(paths[0])
    kept, notes = matched_people(phenotypes, first.samples, cohort.phenotypes.file[0])
    table, calls = read_calls(paths, list(phenotypes.samples[kept]), own_field=cohort.variants is None)
    _check_build(table, build, paths[0])

    def side_table(source: Source, read: Callable[[FilePath, Mapping[str, str]], pd.DataFrame]) -> pd.DataFrame:
        rows = pd.concat([read(path, source.columns) for path in source.paths(chromosomes)], ignore_index=True)
        if source.build in (None, build):
            return rows
        if source.build not in (chains or {}):
            cause = f"it is on {source.build}, and no chain leads to the genotypes' build ({build or 'not stated'})"
            raise InputError(cause, source.file[0])
        return lift(rows, chain_onto(Genome.model_validate({"build": build, "chains": chains}), source.build))

    if repeated := int((again := table.duplicated(SITE)).sum()):
        notes.append(f"{repeated:,} variants are listed more than once. The first record of each is used.")
    order = table[~again].assign(rank=chromosome_rank(table["chrom"][~again])).sort_values(["rank", *SITE]).index
    if not order.equals(table.index):
        table, calls = table.loc[order].reset_index(drop=True), calls.of_variants(order.to_numpy())
    if cohort.variants:
        table = with_genes(table, side_table(cohort.variants, read_variant_genes), cohort.variants.file[0])
    if outside := int(table["gene"].isna().sum()):
        notes.append(f"{outside:,} of {len(table):,} variants have no gene, and each counts as a gene of its own.")
    table["prior"] = np.nan
    if source := cohort.variant_weights:
        table["prior"] = look_up(table, side_table(source, read_variant_weights), source.file[0])["prior"]
        notes.append(f"{table['prior'].count():,} of {len(table):,} variants have a prior weight.")

    family, enough = find_families(calls, table, phenotypes.family[kept])
    covariates = {name: values[:, kept] for name, values in phenotypes.covariates.items()}
    people = People(Variants.of(table), calls, phenotypes.status[:, kept], covariates, family)
    if (families := min(len(np.unique(family[people.status[0] == status])) for status in (0, 1))) < MIN_FAMILIES:
        cause = f"the cases or the controls are in only {families} families, too few to hold some out"
        raise InputError(f"{cause}. Is `family` the right column?", cohort.phenotypes.file[0])
    return people, {
        "people": len(people),
        "replicates": people.replicates,
        "case_share": float(people.status.mean()),
        "variants": len(table),
        "genes": len(people.variants.genes),
        "covariates": cohort.covariates,
        "only_snps": bool(table["ref"].str.len().max() == table["alt"].str.len().max() == 1),
        "ref_is_reference": first.ref_is_reference,
        "notes": [*phenotypes.notes, *notes, *_describe(people, enough or cohort.family is not None)],
    }


def read_calls(paths: Sequence[str], samples: Sequence[str], own_field: bool) -> tuple[pd.DataFrame, Calls]:
    """Stream the files into sparse calls, with a table of their sites in the files' order."""
    tables, parts = [], []
    for path in paths:
        for sites, block in annotated_blocks(path, samples, own_field):
            calls, alt_is_minor = Calls.from_alt_counts(block)
            tables.append(sites.assign(alt_is_minor=alt_is_minor))
            parts.append(calls)
    if not parts:
        raise InputError("it holds no variants", paths[0])
    return pd.concat(tables, ignore_index=True), Calls.joined(parts)


def matched_people(phenotypes: Phenotypes, genotyped: list[str], path: str) -> tuple[np.ndarray, list[str]]:
    """Which of the table's people have both genotypes and a status."""
    present, known = phenotypes.samples.isin(genotyped), (phenotypes.status >= 0).all(axis=0)
    if not present.any():
        examples = f"{phenotypes.samples[0]} here, {genotyped[0]} there"
        raise InputError(f"none of its samples is in the genotypes. Names must match exactly: {examples}", path)
    kept = present & known
    cases = phenotypes.status[:, kept].sum(axis=1)
    if min(cases.min(), kept.sum() - cases.max()) < MIN_IN_EACH_CLASS:
        found = f"{cases.min()} cases and {kept.sum() - cases.max()} controls have genotypes"
        raise InputError(f"only {found}, where {MIN_IN_EACH_CLASS} of each are needed", path)
    left_out = {
        "have no genotypes": (~present).sum(),
        "have genotypes but no row of phenotypes": len(genotyped) - present.sum(),
        "lack a status" + " in some replicate" * (len(cases) > 1): (present & ~known).sum(),
    }
    return kept, [f"Left out: {count:,} people who {reason}." for reason, count in left_out.items() if count]


def _check_build(table: pd.DataFrame, build: str | None, path: str) -> None:
    if build and (beyond := table["pos"] > table["chrom"].map(LENGTHS[build]).astype(float)).any():
        site = table[beyond].iloc[0]
        raise InputError(
            f"{site['chrom']}:{site['pos']} lies beyond the chromosome's end on {build}: state its `build`", path
        )


def _describe(people: People, relatives_known: bool) -> list[str]:
    notes = []
    for name, values in people.covariates.items():
        if unknown := int((np.isnan(values) if values.dtype.kind == "f" else values == "").any(axis=0).sum()):
            notes.append(f"{name} is missing for {unknown:,} people, who get the training people's mean.")
    sizes = np.bincount(people.family)
    if (sizes > 1).any():
        notes.append(
            f"{sizes[sizes > 1].sum():,} people are in {(sizes > 1).sum():,} families. Each family stays in one fold."
        )
    elif relatives_known:
        notes.append("No relatives were found.")
    if not relatives_known:
        notes.append("Relatives could be missed with so few variants. If there are any, name a `family` column.")
    return notes
