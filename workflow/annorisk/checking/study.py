"""Which reader each input of a study goes through, and all that is wrong with them."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from annorisk.checking import heads
from annorisk.config.classifiers import Classifier
from annorisk.config.cohorts import Cohort
from annorisk.config.inputs import own_files
from annorisk.config.loading import Fault, load_study, read_config
from annorisk.config.reference import Genome
from annorisk.config.sources import Source
from annorisk.config.study import Study
from annorisk.config.track_indexes import Reading
from annorisk.config.tracks import Track
from annorisk.errors import InputError
from annorisk.formats.genotypes import open_genotypes
from annorisk.formats.phenotypes import read_phenotypes
from annorisk.formats.samples import listed_samples
from annorisk.formats.variant_columns import ASSOCIATION, OF_HITS, PROPERTIES, SIGNIFICANCE, require_field
from annorisk.formats.variant_genes import read_gene_names, read_variant_genes, read_variant_weights
from annorisk.risk.loading import matched_people
from annorisk.variants.hits import as_it_stood
from annorisk.variants.ledger import Ledger
from annorisk.variants.reading import chain_onto

# An input's key, the input, and what reads its files and says what it found.
Trial = tuple[str, Source | None, Callable[[Any], str]]


def check_config(file: Path, tell: Callable[[str], None]) -> Study:
    """Raises one InputError that lists every fault. `tell` gets a line for each input that has none."""
    return load_study(read_config(file), [file], partial(_input_faults, tell=tell))


def _input_faults(study: Study, tell: Callable[[str], None]) -> Iterator[Fault]:
    for key, source, read in _trials(study):
        if source is None:
            continue
        if not _is_here(study, source):
            if not own_files(study, source):
                tell(f"{key}: not read, as a run fetches or makes it")
            continue
        # A cohort need not be on the study's build.
        build = source.build or (None if key.startswith("cohorts.") else study.build)
        try:
            found = read(source.model_copy(update={"file": source.paths(study.chromosomes), "build": build}))
        except InputError as error:
            yield key, str(error)
        else:
            tell(f"{key}: {found}")


def _is_here(study: Study, source: Source) -> bool:
    return all(Path(file).is_file() for file in source.needed_files(study.chromosomes))


def _trials(study: Study) -> Iterator[Trial]:
    for build, chain in study.chains.items():
        yield f"chains.{build}", chain, partial(_chain, build, study.build)
    yield "reference.genes", study.reference.genes, _genes
    yield "reference.genotypes", study.reference.genotypes, heads.genotypes
    yield "reference.samples", study.reference.samples, partial(_samples, study)
    for name, classifier in study.classifiers.items():
        key = f"classifiers.{name}"
        yield f"{key}.hits", classifier.hits, _variants(OF_HITS, partial(_vet_hits, classifier))
        yield f"{key}.controls", classifier.controls, _variants(PROPERTIES)
        yield f"{key}.labelled", classifier.labelled, _variants((*PROPERTIES, "label"), partial(require_field, "label"))
    yield from _annotation_trials(study)
    with_p = partial(require_field, "mlog10p")
    for name, pair in study.replication.items():
        yield f"replication.{name}.earlier", pair.earlier, _variants(SIGNIFICANCE, with_p)
        yield f"replication.{name}.later", pair.later, _variants(SIGNIFICANCE, with_p)
    for name, scored in study.score.items():
        yield f"score.{name}", scored, _variants((*ASSOCIATION, "maf"), with_p if scored.discover else None)
    for name, cohort in study.cohorts.items():
        key = f"cohorts.{name}"
        yield f"{key}.genotypes", cohort.genotypes, heads.genotypes
        yield f"{key}.phenotypes", cohort.phenotypes, partial(_phenotypes, study, cohort)
        yield f"{key}.variants", cohort.variants, partial(heads.side_table, read=read_variant_genes)
        yield f"{key}.variant_weights", cohort.variant_weights, partial(heads.side_table, read=read_variant_weights)
        yield f"{key}.truth", cohort.truth, partial(heads.side_table, read=read_gene_names)


def _annotation_trials(study: Study) -> Iterator[Trial]:
    genome, seen = Genome(build=study.build, chromosomes=study.chromosomes), set()
    for name, annotations in study.annotations.items():
        for column, track in annotations.tracks.items():
            # GWAVA's 174 columns come from a few files.
            if (reading := Reading.of(track, genome)).key not in seen:
                seen.add(reading.key)
                yield f"annotations.{name}.tracks.{column}", reading.track, heads.track
        yield f"annotations.{name}.cadd", annotations.cadd, heads.cadd
        yield f"annotations.{name}.gwava", annotations.gwava, heads.gwava
        yield f"annotations.{name}.table", annotations.table, heads.table
    for name, score in study.published_scores.items():
        yield f"published_scores.{name}", score, heads.score


def _variants(wanted: tuple[str, ...], vet: Callable[[pd.DataFrame, str], object] | None = None) -> Callable[..., str]:
    return partial(heads.variant_list, wanted=wanted, vet=vet)


def _vet_hits(classifier: Classifier, rows: pd.DataFrame, path: str) -> None:
    if rows["chrom"].isna().all():
        raise InputError("no row has a chromosome and position", path)
    as_it_stood(rows.assign(label=1), classifier, Ledger(lambda _: None, ""))


def _chain(build: str, onto: str, source: Source) -> str:
    blocks = chain_onto(Genome.model_validate({"build": onto, "chains": {build: source}}), build)
    return f"a chain of {len(blocks):,} blocks"


def _genes(source: Source) -> str:
    return heads.track(Track(file=source.file, build=source.build, feature="gene"))


def _samples(study: Study, source: Source) -> str:
    if not (genotyped := _genotyped(study, study.reference.genotypes)):
        return "not read without the genotypes"
    return f"{len(listed_samples(source.file, study.reference.populations, genotyped)):,} of the panel's people"


def _phenotypes(study: Study, cohort: Cohort, source: Source) -> str:
    phenotypes = read_phenotypes(cohort)
    if not (genotyped := _genotyped(study, cohort.genotypes)):
        return f"{len(phenotypes.samples):,} people"
    kept, _ = matched_people(phenotypes, genotyped, source.file[0])
    return f"{kept.sum():,} people with genotypes, {phenotypes.status[0, kept].sum():,} of them cases"


def _genotyped(study: Study, genotypes: Source | None) -> list[str]:
    """Nobody, where the genotypes are absent or have a fault of their own."""
    try:
        return open_genotypes(genotypes.paths(study.chromosomes)[0]).samples if genotypes else []
    except InputError:
        return []
