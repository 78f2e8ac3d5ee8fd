"""Overlap of variants with 14 tracks, beside bedtools on sorted input.

bedtools reads the variants from BED and all tracks in one sweep, which is its fastest way, and lists the
overlaps in a file. We read the variants from Parquet, as the workflow has them, and fill the feature matrix.
"""

import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from annorisk.annotations.tracks import annotate
from annorisk.config.annotations import AnnotationSet
from annorisk.config.genome import AUTOSOMES, LENGTHS
from annorisk.formats.store import read_frame, write_frame
from annorisk.variants.chromosomes import genome_position
from harness import Result, measure, run_command

SCALE = {"small": 0.1, "usual": 1, "tenfold": 10}
VARIANTS = 1_200_000
# The number and width of intervals, near those of the real tracks of the `gagliano` set.
TRACKS = {
    "splice": (435_000, 10),
    "nonsynonymous": (4_000, 1),
    "dnase": (494_000, 170),
    "gtex_eqtl": (137_000, 1),
    "brain_eqtl": (112_000, 1),
    "gene": (22_000, 63_000),
    "h3k4me1": (241_000, 1_900),
    "h3k4me3": (105_000, 2_700),
    "h3k27ac": (209_000, 1_850),
    "tfbs": (432_000, 480),
    "mirna": (54_000, 8),
    "tss": (28_000, 2_150),
    "cpg_island": (28_000, 760),
    "enhancer": (65_000, 280),
}


def run(size: str, scratch: Path) -> Iterator[Result]:
    scale, random = SCALE[size], np.random.default_rng(1)
    beds = {name: scratch / f"{name}.bed" for name in TRACKS}
    for name, (count, width) in TRACKS.items():
        # More and narrower intervals, so that each track covers the same share of the genome.
        write_bed(intervals(random, int(count * scale), max(int(width / scale), 1)), beds[name])
    variants = intervals(random, int(VARIANTS * scale), 1)
    write_bed(variants, scratch / "variants.bed")
    write_frame(variants[["chrom", "end"]].rename(columns={"end": "pos"}), scratch / "variants.parquet")
    del variants

    repeats = 1 if size == "tenfold" else 3
    peer_seconds = min(bedtools(scratch, beds) for _ in range(repeats))
    annotations = AnnotationSet.model_validate({"tracks": {name: str(bed) for name, bed in beds.items()}})

    def indexed() -> pd.DataFrame:
        return annotate(read_frame(scratch / "variants.parquet"), annotations, scratch / "indexes")

    def from_text() -> pd.DataFrame:
        shutil.rmtree(scratch / "indexes", ignore_errors=True)
        return indexed()

    for task, work in (("tracks_from_text", from_text), ("tracks_indexed", indexed)):
        ours = measure(work, repeats)
        yield Result(task, size, "bedtools", peer_seconds, ours.seconds, ours.peak_mib, agrees(ours.value, scratch))
        del ours


def intervals(random: np.random.Generator, count: int, width: int) -> pd.DataFrame:
    """At random places on the autosomes, sorted as bedtools wants them."""
    lengths = {chrom: LENGTHS["GRCh37"][chrom] for chrom in sorted(AUTOSOMES)}
    starts = [
        np.sort(random.choice(length - width, count * length // sum(lengths.values()), replace=False))
        for length in lengths.values()
    ]
    chrom = pd.array(list(lengths), "str").repeat([len(on_one) for on_one in starts])
    return pd.DataFrame({"chrom": chrom, "start": np.concatenate(starts)}).assign(end=lambda bed: bed["start"] + width)


def write_bed(table: pd.DataFrame, path: Path) -> None:
    options = pyarrow.csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
    pyarrow.csv.write_csv(pa.Table.from_pandas(table), path, options)


def bedtools(scratch: Path, beds: dict[str, Path]) -> float:
    with (scratch / "overlaps.tsv").open("w") as overlaps:
        command = ["bedtools", "intersect", "-sorted", "-wa", "-wb", "-a", str(scratch / "variants.bed"), "-b"]
        return run_command(*command, *beds.values(), stdout=overlaps).seconds


def agrees(features: pd.DataFrame, scratch: Path) -> bool:
    columns = {"usecols": [0, 2, 3], "names": ["chrom", "pos", "track"], "dtype": {"chrom": "str"}}
    theirs = pd.read_csv(scratch / "overlaps.tsv", sep="\t", **columns)
    their_sites = genome_position(theirs)
    sites = genome_position(read_frame(scratch / "variants.parquet"))
    return all(
        np.array_equal(np.sort(sites[features[name] == 1]), np.unique(their_sites[theirs["track"] == number]))
        for number, name in enumerate(TRACKS, 1)
    )
