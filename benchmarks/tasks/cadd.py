"""From variants and an indexed CADD file to the Parquet file of their 949 features, on simulated rows.

`cadd` has a file with only the variants' positions, which is the easiest for tabix. `cadd_whole_genome` has a
stretch with every position, as the real file does. The peer gets our expansion, so the two differ in
look-up, parsing, row choice and writing.
"""

import io
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pysam

from annorisk.annotations.cadd import BLOCK_ROWS, best_first, cadd_feature_blocks
from annorisk.annotations.cadd_expansion import FILLS, LEVELS, expand
from annorisk.annotations.search import Search
from annorisk.formats.store import write_row_groups
from harness import ROOT, Result, measure

VARIANTS = {"small": 10_000, "usual": 100_000, "tenfold": 1_000_000}
DENSE_POSITIONS, DENSE_VARIANTS = 100_000, 200
PEER_CHUNK = 4 * BLOCK_ROWS  # the peer works a chunk at a time, and its first stands for all

KEYS = ["#Chrom", "Pos", "Ref", "Alt"]
WORDS = [name for name in LEVELS if name not in KEYS]
NUMBERS = [name for name in FILLS if name != "isTv"]
USED = [*KEYS, "FeatureID", "ConsScore", *WORDS, *NUMBERS]
UNUSED = [f"Other{number}" for number in range(116 - len(USED))]  # v1.6 has 116 columns


def run(size: str, scratch: Path) -> Iterator[Result]:
    random = np.random.default_rng(1)
    spread = random.integers(1, 400, VARIANTS[size]).cumsum()
    yield _compare("cadd", size, scratch, spread, spread)
    if size == "usual":
        every = np.arange(1, DENSE_POSITIONS + 1)
        few = np.sort(random.choice(every, DENSE_VARIANTS, replace=False))
        yield _compare("cadd_whole_genome", size, scratch, every, few)


def _compare(task: str, size: str, scratch: Path, offered: np.ndarray, wanted: np.ndarray) -> Result:
    source, ours, theirs = (scratch / name for name in ("cadd.tsv.gz", "ours.parquet", "theirs"))
    _write_cadd(source, offered)
    alts = np.random.default_rng(2).choice(list("AGT"), len(wanted))
    variants = pd.DataFrame({"chrom": "1", "pos": wanted, "ref": "C", "alt": alts})
    variants.to_parquet(scratch / "variants.parquet")

    # In a process of its own, so that the peak memory is this task's alone.
    command = [sys.executable, "-m", "tasks.cadd", str(scratch / "variants.parquet"), str(source), str(ours)]
    seconds, peak_mib = map(float, subprocess.check_output(command, cwd=ROOT / "benchmarks").split())
    timed = variants[:PEER_CHUNK]
    peer = measure(lambda: _peer(timed, source, theirs))
    written = pq.ParquetFile(ours)
    agrees = written.metadata.num_rows == len(variants) and all(
        written.read_row_group(number).to_pandas().equals(pd.read_parquet(f"{theirs}{number}.parquet"))
        for number in range(-(-len(timed) // BLOCK_ROWS))
    )
    name = "tabix -R, pandas" + (f", from {len(timed):,} variants" if len(timed) < len(variants) else "")
    return Result(task, size, name, peer.seconds * len(variants) / len(timed), seconds, peak_mib, agrees)


def _peer(variants: pd.DataFrame, source: Path, output: Path) -> None:
    regions = output.with_suffix(".regions")
    chunk = variants.set_axis(KEYS, axis=1).astype({"#Chrom": int})
    chunk[KEYS[:2]].to_csv(regions, sep="\t", header=False, index=False)
    text = subprocess.check_output(["tabix", "-h", "-R", regions, source])
    rows = pd.read_csv(io.BytesIO(text), sep="\t", header=1, usecols=USED, engine="pyarrow")
    rows = chunk.reset_index().merge(rows, on=KEYS)
    rows = rows.loc[best_first(rows)].drop_duplicates("index").set_index("index").sort_index()
    for at in range(0, len(rows), BLOCK_ROWS):
        features = expand(rows[at : at + BLOCK_ROWS])
        features.to_parquet(f"{output}{at // BLOCK_ROWS}.parquet", use_dictionary=False)


def _write_cadd(path: Path, positions: np.ndarray) -> None:
    """Three alternatives a position, on one row each or, at 40% of positions, two, as in CADD's own output."""
    random, kinds = np.random.default_rng(3), 5_000
    values = random.gamma(1, 2, (kinds, len(NUMBERS) + len(UNUSED))).round(3).astype(str)
    distances = [NUMBERS.index(name) for name in ("minDistTSS", "minDistTSE")]
    values[:, distances] = random.integers(100_000, size=(kinds, len(distances)))
    values[random.random(values.shape) < 0.55] = "NA"
    values[:, 0] = "0"
    words = [random.choice(LEVELS[name], kinds) for name in WORDS[1:]]
    tails = ["\t".join(["SNV", *cells]) for cells in np.column_stack([*words, values])]
    with pysam.BGZFile(str(path), "wb", None) as file:
        file.write(("##CADD GRCh37-v1.6 simulated\n" + "\t".join([*USED, *UNUSED]) + "\n").encode())
        for pos, kind in zip(positions.tolist(), random.integers(1, kinds, len(positions)).tolist(), strict=True):
            rows = (
                f"1\t{pos}\tC\t{alt}\tENST{pos + row:011}\t{(kind + row) % 8}\t{tails[kind - row]}\n"
                for alt in "AGT"
                for row in range(1 + (kind % 5 < 2))
            )
            file.write("".join(rows).encode())
    pysam.tabix_index(str(path), seq_col=0, start_col=1, end_col=1, force=True)


def _ours(variants: str, source: str, output: str) -> None:
    write_row_groups(cadd_feature_blocks(Search(pd.read_parquet(variants), source)), output)


if __name__ == "__main__":
    timed = measure(lambda: _ours(*sys.argv[1:]))
    print(timed.seconds, timed.peak_mib)
