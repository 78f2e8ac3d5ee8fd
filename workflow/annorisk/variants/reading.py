"""An input's variants, checked against its stated build and placed on the study's."""

from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from annorisk.config.reference import Genome
from annorisk.config.sources import Source
from annorisk.errors import InputError
from annorisk.formats.builds import chain_builds
from annorisk.formats.chain import read_chain
from annorisk.formats.variant_columns import build_mentioned
from annorisk.formats.variant_lists import open_variant_list, origin_in_name
from annorisk.variants.chromosomes import CHROMOSOMES, LENGTHS, chromosome_rank, chromosomes_at
from annorisk.variants.liftover import ALLELE_COLUMNS, lift


def chain_onto(genome: Genome, build: str) -> pd.DataFrame:
    """The chain from a build to the study's."""
    path = next((source.file[0] for name, source in genome.chains.items() if name == build), None)
    if path is None:
        raise InputError(f"the variants are on {build}, so the chain from there to {genome.build} is needed")
    chain = read_chain(path)
    if (runs := chain_builds(chain)) and runs != (build, genome.build):
        raise InputError(f"this chain runs from {runs[0]} to {runs[1]}, not from {build} to {genome.build}", path)
    return chain


def iter_variants(source: Source, genome: Genome, wanted: Collection[str] = ()) -> Iterator[pd.DataFrame]:
    """Every row of every file, in blocks and in order.

    A row that cannot be used has its `problem`, and `pos` 0 if it has no place. The columns that start with `input_`
    are as the file gave them.
    """
    build = source.build or genome.build
    chain = chain_onto(genome, build) if build != genome.build else None
    for path in source.paths(genome.chromosomes):
        listed = open_variant_list(path, source.columns, wanted)
        for block in listed.blocks:
            _place_by_id(block)
            block["chrom"] = chromosomes_at(block["chrom"], block["pos"])
            _check_build(block, listed.build, build, path)
            block = block.drop(columns="genome", errors="ignore")
            as_given = {f"input_{name}": block[name] for name in ("chrom", "pos", *ALLELE_COLUMNS) if name in block}
            paths = pd.array(pa.repeat(pa.scalar(path, pa.large_string()), len(block)), "str")
            block = block.assign(source=paths, **as_given)
            unplaced = block["chrom"].isna() | (block["pos"] == 0)
            _note(block, unplaced, "no position")
            if chain is not None:
                unplaced = _lift_in_place(block, chain)
                _note(block, unplaced, f"no single place on {genome.build}")
            block.loc[unplaced, "pos"] = 0
            yield block


def read_variants(source: Source, genome: Genome, wanted: Collection[str] = ()) -> pd.DataFrame:
    return pd.concat(iter_variants(source, genome, wanted), ignore_index=True)


def with_alleles(variants: pd.DataFrame) -> pd.DataFrame:
    """A GWAS's two alleles as `ref` and `alt` where it has no others. Look-ups match them either way round."""
    if not {"a1", "a2"} <= set(variants.columns):
        return variants
    usable = variants["ref"].isna() & _is_sequence(variants["a1"]) & _is_sequence(variants["a2"])
    if usable.all():
        return variants.assign(ref=variants["a2"], alt=variants["a1"])
    return variants.assign(
        ref=variants["ref"].mask(usable, variants["a2"]), alt=variants["alt"].mask(usable, variants["a1"])
    )


def _is_sequence(alleles: pd.Series) -> pd.Series:
    return alleles.str.strip("ACGT") == ""


def origin_of(source: Source, genome: Genome) -> str:
    """What to call an input in results: the database that its content or name shows, else its file's name."""
    names = (
        open_variant_list(path, source.columns).origin or origin_in_name(path) or Path(path).name
        for path in source.paths(genome.chromosomes[:1])
    )
    return ", ".join(dict.fromkeys(names))


def _note(block: pd.DataFrame, rows: pd.Series, problem: str) -> None:
    if rows.any():
        block.loc[rows & block["problem"].isna(), "problem"] = problem


def _place_by_id(block: pd.DataFrame) -> None:
    """Where a file has no positions at all, IDs such as `1:12345:A:G` give them."""
    if block["chrom"].isna().all():
        parts = block["id"].str.extract(r"(?i)^((?:chr)?(?:\d\d?|X|Y|MT?))[:_](\d{1,10})(?:$|[:_])")
        block["chrom"] = parts[0]
        block["pos"] = parts[1].fillna("0").astype("int64")


def _lift_in_place(block: pd.DataFrame, chain: pd.DataFrame) -> pd.Series:
    columns = block.columns.intersection(["chrom", "pos", *ALLELE_COLUMNS])
    lifted = lift(block.loc[block["pos"] > 0, columns], chain)
    for column in columns:
        block.loc[lifted.index, column] = lifted[column]
    return pd.Series(~block.index.isin(lifted.index), index=block.index)


def _check_build(block: pd.DataFrame, stated: str | None, build: str, path: str) -> None:
    if not stated and "genome" in block:
        stated = build_mentioned(" ".join(block["genome"].dropna().unique()))
    if stated and stated != build:
        raise InputError(f"the file says that it is on {stated}, not {build}: give it `build: {stated}`", path)
    ranks, positions = chromosome_rank(block["chrom"]), block["pos"].to_numpy()

    def beyond(build: str) -> np.ndarray:
        return positions > np.array([np.iinfo(np.int64).max, *(LENGTHS[build][chrom] for chrom in CHROMOSOMES)])[ranks]

    if beyond(build).any():
        row = block[beyond(build)].iloc[0]
        likely = [name for name in reversed(LENGTHS) if not beyond(name).any()]
        hint = f"the file is probably on {likely[0]}, so give it `build: {likely[0]}`" if likely else "no build has it"
        raise InputError(
            f"{row['chrom']}:{row['pos']} is past the chromosome's end on {build}: {hint}", path, row["line"]
        )
