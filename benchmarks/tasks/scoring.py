"""A GWAS read with all checks, beside pandas; and scored by a forest on 14 tracks, beside bedtools and scikit-learn.

In `score_variants`, both sides start from the tracks' text and from sorted positions, and end with scores in memory.
In `score_command`, both start from the GWAS's text and write a gzipped table. We add percentiles and drivers.
"""

import shutil
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.csv
from xopen import xopen

from annorisk.annotations.tracks import annotate
from annorisk.config.algorithms import ALGORITHMS
from annorisk.config.annotations import AnnotationSet
from annorisk.config.reference import Genome
from annorisk.config.sources import Source
from annorisk.evaluation.crossvalidation import CrossValidation, plan_of
from annorisk.evaluation.saved_models import save_model
from annorisk.formats.store import iter_frames, write_frame, write_table
from annorisk.formats.variant_columns import ASSOCIATION
from annorisk.ranking.annotating import Annotations
from annorisk.ranking.scoring import score_variants
from annorisk.variants.chromosomes import genome_position
from annorisk.variants.reading import iter_variants
from harness import ANNORISK, Measured, Result, measure, run_command
from tasks.forest import scikit_learn_forest
from tasks.tracks import TRACKS, bedtools, intervals, write_bed

VARIANTS = {"small": 1_000_000, "usual": 10_000_000, "tenfold": 100_000_000}
TRAINING_ROWS = 36_000
PEER_ROWS = 10_000_000  # at once; ten times as many would not fit in memory
PEER = "bedtools, scikit-learn"


def run(size: str, scratch: Path) -> Iterator[Result]:
    with ProcessPoolExecutor(1) as apart:  # so that making the inputs does not count towards the peak
        apart.submit(write_inputs, VARIANTS[size], scratch).result()
    beds = {name: scratch / f"{name}.bed" for name in TRACKS}
    tracks = {"tracks": {name: str(bed) for name, bed in beds.items()}}
    features, training = training_rows(AnnotationSet.model_validate(tracks), scratch)
    model = CrossValidation(features, training, "paper").run(plan_of(ALGORITHMS["random_forest"])).model
    model.about = Genome().model_dump() | {"sets": {"set": tracks}, "parts": ["set"], "files": {}, "simulated": True}
    model.about["resources"] = str(scratch / "indexes")
    save_model(model, scratch / "model.npz")

    def score() -> np.ndarray:
        annotations, blocks = Annotations.of_model(model), iter_frames(scratch / "variants.parquet")
        return np.concatenate([score_variants(block, model, annotations)["score"].sort_index() for block in blocks])

    reading, packed_reading = (measure(partial(total_mlog10p, scratch / name)) for name in ("gwas.tsv", "gwas.tsv.gz"))
    scoring = measure(score)
    shutil.rmtree(scratch / "indexes")
    command = run_command(*ANNORISK, "score", "model.npz", "gwas.tsv", cwd=scratch)

    yield beside_pandas("read_gwas_gzip", size, packed_reading, scratch / "gwas.tsv.gz")
    yield beside_pandas("read_gwas", size, reading, scratch / "gwas.tsv")

    read = measure(lambda: pd.read_csv(scratch / "gwas.tsv", sep="\t", nrows=PEER_ROWS))
    factor = max(1, VARIANTS[size] / PEER_ROWS)
    peer_name = PEER if factor == 1 else f"{PEER}, scaled from {PEER_ROWS:,} variants"

    trained = training["fold"] == 0
    forest = scikit_learn_forest(features[trained].to_numpy(), training["label"][trained].to_numpy())
    table = read.value.rename(columns={"CHR": "chrom", "BP": "pos"}).astype({"chrom": "str"})
    as_bed = measure(
        lambda: write_bed(table[["chrom"]].assign(start=table["pos"] - 1, end=table["pos"]), scratch / "variants.bed")
    )

    def peer() -> np.ndarray:
        bedtools(scratch, beds)
        blocks = np.array_split(overlap_matrix(genome_position(table), scratch), len(table) // 20_000)
        return np.concatenate([forest.predict_proba(block)[:, 1] for block in blocks])

    theirs = measure(peer)
    # The peer gets our writer, as that of pandas would take longer than all the rest.
    listed = table[["chrom", "pos", "SNP", "A1", "A2", "P"]].assign(score=theirs.value.astype(np.float32))
    written = measure(lambda: write_table(listed, scratch / "theirs.tsv.gz"))
    # Two forests on the same rows differ only by their random draws.
    agrees = bool(np.corrcoef(theirs.value, scoring.value[: len(table)])[0, 1] > 0.98)
    yield Result("score_variants", size, peer_name, factor * theirs.seconds, scoring.seconds, scoring.peak_mib, agrees)
    listed_scores = pd.read_csv(scratch / "scores.tsv.gz", sep="\t", usecols=["score"], nrows=PEER_ROWS)["score"]
    agrees &= np.allclose(listed_scores, scoring.value[:PEER_ROWS])
    peer_seconds = factor * sum(step.seconds for step in (read, as_bed, theirs, written))
    yield Result("score_command", size, f"pandas, {peer_name}", peer_seconds, command.seconds, command.peak_mib, agrees)


def total_mlog10p(gwas: Path) -> float:
    return sum(block["mlog10p"].sum() for block in iter_variants(Source(file=[str(gwas)]), Genome(), ASSOCIATION))


def beside_pandas(task: str, size: str, ours: Measured[float], gwas: Path) -> Result:
    theirs = measure(lambda: [block["P"].copy() for block in pd.read_csv(gwas, sep="\t", chunksize=PEER_ROWS)])
    agrees = bool(np.isclose(sum(-np.log10(p).sum() for p in theirs.value), ours.value))
    return Result(task, size, "pandas.read_csv", theirs.seconds, ours.seconds, ours.peak_mib, agrees)


def write_inputs(count: int, scratch: Path) -> None:
    random = np.random.default_rng(1)
    for name, shape in TRACKS.items():
        write_bed(intervals(random, *shape), scratch / f"{name}.bed")
    sites = intervals(random, count, 1)
    write_frame(sites[["chrom", "end"]].rename(columns={"end": "pos"}), scratch / "variants.parquet")
    beta, alleles = random.normal(0, 0.02, len(sites)).round(4), pd.array(list("ACGT"), "str")
    first = random.integers(0, 4, len(sites))
    gwas = {"CHR": sites["chrom"], "BP": sites["end"], "SNP": "rs" + sites.index.to_series().astype("str")}
    gwas |= {"A1": alleles[first], "A2": alleles[first ^ 2], "BETA": beta, "SE": 0.02}
    write_table(pd.DataFrame(gwas | {"P": random.uniform(1e-4, 1, len(sites)).round(5)}), scratch / "gwas.tsv")
    with (scratch / "gwas.tsv").open("rb") as plain, xopen(scratch / "gwas.tsv.gz", "wb", threads=0) as packed:
        shutil.copyfileobj(plain, packed)


def training_rows(tracks: AnnotationSet, scratch: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    random = np.random.default_rng(2)
    variants = intervals(random, TRAINING_ROWS, 1).rename(columns={"end": "pos"})
    features = annotate(variants, tracks, scratch / "training")
    log_odds = features.to_numpy() @ random.uniform(0.2, 1, len(TRACKS)) - 3
    labels = random.logistic(size=len(variants)) < log_odds
    return features, variants.assign(label=labels.astype(int), fold=(random.random(len(variants)) < 0.4).astype(int))


def overlap_matrix(sites: np.ndarray, scratch: Path) -> np.ndarray:
    options = {
        "read_options": pyarrow.csv.ReadOptions(autogenerate_column_names=True, use_threads=False),
        "parse_options": pyarrow.csv.ParseOptions(delimiter="\t"),
        "convert_options": pyarrow.csv.ConvertOptions(
            include_columns=["f0", "f2", "f3"], column_types={"f0": "string"}
        ),
    }
    overlaps = (
        pyarrow.csv.read_csv(scratch / "overlaps.tsv", **options).rename_columns(["chrom", "pos", "track"]).to_pandas()
    )
    order = np.argsort(sites, kind="stable")
    matrix = np.zeros((len(sites), len(TRACKS)), np.float32)
    matrix[order[np.searchsorted(sites[order], genome_position(overlaps))], overlaps["track"] - 1] = 1
    return matrix
