"""Random positions through UCSC's real chain from GRCh38 to GRCh37, beside the `liftover` package. Both read it."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from liftover import ChainFile

from annorisk.config.genome import chromosome_named
from annorisk.formats.chain import read_chain
from annorisk.variants.liftover import lift
from harness import SHARED, Result, measure
from tasks.tracks import intervals

CHAIN = SHARED / "data" / "variants" / "liftover" / "hg38ToHg19.over.chain.gz"
POSITIONS = {"small": 100_000, "usual": 1_000_000, "tenfold": 10_000_000}


def run(size: str, scratch: Path) -> Iterator[Result]:
    if not CHAIN.exists():
        return
    variants = intervals(np.random.default_rng(1), POSITIONS[size], 1).rename(columns={"end": "pos"})[["chrom", "pos"]]
    ours = measure(lambda: lift(variants, read_chain(CHAIN)), repeats=2)
    by_chromosome = {chrom: rows.tolist() for chrom, rows in variants["pos"].groupby(variants["chrom"], sort=False)}

    def peer() -> list[tuple[str, int, str]]:
        chains = ChainFile(str(CHAIN), one_based=True)
        found = (map(chains[f"chr{chrom}"].__getitem__, positions) for chrom, positions in by_chromosome.items())
        return [places[0] for on_one in found for places in on_one if len(places) == 1]

    theirs = measure(peer, repeats=2)
    names, positions, _ = zip(*theirs.value, strict=True)
    named = {name: chromosome_named(name) for name in set(names)}
    agrees = np.array_equal(ours.value["pos"], positions) and ours.value["chrom"].tolist() == [*map(named.get, names)]
    yield Result("liftover", size, "liftover", theirs.seconds, ours.seconds, ours.peak_mib, agrees)
