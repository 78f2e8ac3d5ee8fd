"""Pairs with r² > 0.8 within 1 Mb, from a .bed file to a file of pairs, beside PLINK 1.9."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from bed_reader import create_bed

from annorisk.variants.panel import Panel
from annorisk.variants.panel_build import build_panel
from harness import SHARED, Result, measure, run_command

REAL = SHARED / "data" / "variants" / "genotypes_1000g_eur"

# The sites on each chromosome of a simulated sequenced panel.
SITES = {"small": {"1": 20_000}, "usual": {"1": 200_000}, "tenfold": {"1": 1_000_000, "2": 1_000_000}}
PEOPLE, SPACING_BP, MISSING_SHARE = 500, 240, 0.01
BLOCK_SITES, FOUNDERS = 200, 24


def run(size: str, scratch: Path) -> Iterator[Result]:
    # Compilation happens once on a machine, and so is not timed.
    build_panel([simulate(scratch / "warm.bed", "1", BLOCK_SITES)], "1", scratch / "warm.arrow")
    beds = {chrom: simulate(scratch / f"{chrom}.bed", chrom, sites) for chrom, sites in SITES[size].items()}
    yield compare("ld_pairs", size, beds, scratch)
    if size == "usual" and REAL.exists():
        beds = {str(chrom): REAL / f"1000G.EUR.{chrom}.bed" for chrom in range(13, 23)}
        yield compare("ld_pairs", "1000 Genomes, HapMap3 sites", beds, scratch)


def simulate(bed: Path, chrom: str, sites: int) -> Path:
    """In each block, every haplotype is a copy of one of a few founders, with errors and missing calls."""
    random = np.random.default_rng(int(chrom))
    properties = {
        "chromosome": np.full(sites, chrom),
        "bp_position": SPACING_BP * np.arange(1, sites + 1),
        "allele_1": np.full(sites, "A"),
        "allele_2": np.full(sites, "G"),
    }
    with create_bed(bed, PEOPLE, sites, properties) as file:
        for _ in range(sites // BLOCK_SITES):
            # Sites that arose on one branch of the founders' tree have the same carriers.
            branches = random.random((2 * FOUNDERS, FOUNDERS)) < 0.5 * random.random((2 * FOUNDERS, 1)) ** 2
            branches[np.arange(2 * FOUNDERS), random.integers(FOUNDERS, size=2 * FOUNDERS)] = True
            founders = branches[random.integers(2 * FOUNDERS, size=BLOCK_SITES)].astype(np.int8)
            calls = founders[:, random.integers(FOUNDERS, size=(2, PEOPLE))].sum(axis=1, dtype=np.int8)
            noise = random.random(calls.shape, np.float32)
            calls[noise > 0.998] = 1
            calls[noise < MISSING_SHARE] = -127
            for site in calls:
                file.write(site)
    return bed


def compare(task: str, size: str, beds: dict[str, Path], scratch: Path) -> Result:
    options = "--maf 0.01 --r2 --ld-window 9999999 --ld-window-kb 1000 --ld-window-r2 0.8 --threads 1 --memory 2000"
    outputs = {chrom: scratch / f"{chrom}.arrow" for chrom in beds}

    def build() -> None:
        for chrom, bed in beds.items():
            build_panel([bed], chrom, outputs[chrom])

    ours = measure(build, repeats=2)
    peer_seconds, agrees = 0.0, True
    for chrom, bed in beds.items():
        stem = bed.with_suffix("")
        peer_seconds += run_command("plink1.9", "--bfile", stem, *options.split(), "--out", scratch / "plink").seconds
        agrees &= same_pairs(Panel(outputs), chrom, scratch / "plink.ld")
    return Result(task, size, "PLINK 1.9", peer_seconds, ours.seconds, ours.peak_mib, agrees)


def same_pairs(panel: Panel, chrom: str, plink_pairs: Path) -> bool:
    """PLINK prints six digits and keeps ties, so pairs that round to the threshold are set aside."""
    theirs = pd.read_csv(plink_pairs, sep=r"\s+", usecols=["BP_A", "BP_B", "R2"]).query("R2 > 0.8")
    sites = panel.sites(chrom)
    ours = panel.proxies(sites.set_axis(sites["pos"])).query("row < pos")
    ours = ours[ours["r2"].astype(float) > 0.8000005]
    return np.array_equal(ours[["row", "pos"]], theirs[["BP_A", "BP_B"]]) and np.allclose(
        ours["r2"], theirs["R2"], atol=1e-6
    )
