"""Inputs of a real study's size, made cheaply. A smaller `scale` shortens every chromosome, and keeps the densities."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from bed_reader import open_bed
from scipy.special import ndtr

from annorisk.config.genome import AUTOSOMES, LENGTHS
from annorisk.formats.genotypes.plink1 import MAGIC
from annorisk.formats.store import write_table
from annorisk.variants.chromosomes import genome_position
from tasks import ld
from tasks.tracks import TRACKS, intervals, write_bed

GWAS_VARIANTS, POOL_VARIANTS = 10_000_000, 2_400_000
CATALOG_ROWS, CATALOG_SITES, DISEASE_HITS = 1_000_000, 300_000, 40_000
GWAS_SIGNALS, TRANSCRIPTS, EXONS = 1_000, 80_000, 10
CELL_TYPES = 3
# One file holds them all, as ENCODE's clusters of binding sites do.
FACTORS, FACTOR_INTERVALS, FACTOR_WIDTH = 158, 4_400_000, 400
# The panel repeats a stretch that is several LD windows long.
STRETCH_SITES = 20_000


def write_study(scale: float, folder: Path) -> dict[str, Any]:
    """Write the inputs, and return the config that names them."""
    random = np.random.default_rng(1)
    sites = _write_panel(scale, folder)
    tracks, annotated = _write_tracks(random, scale, sites, folder)
    _write_genes(random, scale, folder / "knownGene.txt")

    def some(count: int, weights: np.ndarray) -> pd.DataFrame:
        order = random.exponential(size=len(sites)) / np.maximum(weights, 1e-9)
        return sites.iloc[np.sort(np.argpartition(order, int(count * scale))[: int(count * scale)])]

    common, odds = (sites["maf"] >= 0.05).to_numpy(), np.exp(0.3 * annotated)
    listed = ["chrom", "pos", "id", "ref", "alt"]
    write_table(sites[listed], folder / "population.tsv")
    write_table(some(POOL_VARIANTS, sites["maf"].to_numpy())[listed], folder / "arrays.tsv")
    write_table(some(DISEASE_HITS, odds**2)[listed].assign(alt="T", id=None), folder / "disease.tsv")
    _write_catalog(random, scale, some(CATALOG_SITES, common * odds), folder / "catalog.tsv")
    tested, signals = some(GWAS_VARIANTS, np.ones(len(sites))), some(GWAS_SIGNALS, common * odds)
    _write_gwas(random, tested, signals, folder / "gwas.tsv.gz")

    exports = ["tabix", "polyfun", "susie", "ldsc", "regenie"]
    scored = {"file": "gwas.tsv.gz", "discover": True, "exports": exports, "prior_model": "hgmd/tracks/random_forest"}
    disease = {"hits": "disease.tsv", "controls": "population.tsv", "models": ["random_forest"], "protocols": ["paper"]}
    return {
        "simulated": True,
        "reference": {"genes": "knownGene.txt", "genotypes": "panel.{chrom}.bed"},
        "classifiers": {"gwas_catalogue": {"hits": "catalog.tsv", "controls": "arrays.tsv"}, "hgmd": disease},
        "annotations": {"tracks": {"proxies": True, "tracks": tracks}},
        "models": ["elastic_net", "random_forest"],
        "protocols": ["paper", "held_out"],
        "score": {"gwas": scored},
    }


def _write_panel(scale: float, folder: Path) -> pd.DataFrame:
    stretch = ld.simulate(folder / "stretch.bed", "1", STRETCH_SITES)
    calls = np.fromfile(stretch, np.uint8, offset=len(MAGIC)).reshape(STRETCH_SITES, -1)
    frequency = np.nanmean(open_bed(stretch).read(), axis=0) / 2
    parts = []
    for chrom in AUTOSOMES:
        places = np.arange(int(LENGTHS["GRCh37"][chrom] * scale) // ld.SPACING_BP)
        rows, names = places % STRETCH_SITES, pd.Series(places + 10**7 * int(chrom)).astype("str")
        sites = pd.DataFrame({"chrom": chrom, "id": "rs" + names, "cm": 0, "pos": ld.SPACING_BP * (places + 1)})
        sites = sites.assign(alt="A", ref="G")
        write_bed(sites, folder / f"panel.{chrom}.bim")
        (folder / f"panel.{chrom}.bed").write_bytes(MAGIC + calls[rows].tobytes())
        stretch.with_suffix(".fam").copy(folder / f"panel.{chrom}.fam")
        parts.append(sites.assign(maf=np.minimum(frequency, 1 - frequency)[rows]))
    return pd.concat(parts, ignore_index=True)


def _intervals(random: np.random.Generator, scale: float, count: int, width: int) -> pd.DataFrame:
    bed = intervals(random, int(count * scale), width)
    start = (bed["start"] * scale).astype(int)
    return bed.assign(start=start, end=start + width)


def _write_tracks(
    random: np.random.Generator, scale: float, sites: pd.DataFrame, folder: Path
) -> tuple[dict[str, Any], np.ndarray]:
    """Their config, and how many intervals of the first cell type hold each site."""
    tracks: dict[str, Any] = {}
    positions, steps = genome_position(sites), np.zeros(len(sites) + 1, np.int16)
    for cell_type in range(CELL_TYPES):
        for name, shape in TRACKS.items():
            bed, column = _intervals(random, scale, *shape), f"{name}_{cell_type}"
            tracks[column] = f"{column}.bed"
            write_bed(bed, folder / tracks[column])
            for edge, step in (("start", 1), ("end", -1)) if cell_type == 0 else ():
                np.add.at(steps, np.searchsorted(positions, genome_position(bed.assign(pos=bed[edge] + 1))), step)
    factors = pd.array([f"factor_{number}" for number in range(FACTORS)], "str")
    bed = _intervals(random, scale, FACTOR_INTERVALS, FACTOR_WIDTH)
    write_bed(bed.assign(label=factors[random.integers(FACTORS, size=len(bed))]), folder / "factors.bed")
    tracks |= {name: {"file": "factors.bed", "columns": {"label": 4}, "label": name} for name in factors}
    return tracks, steps.cumsum()[:-1]


def _write_genes(random: np.random.Generator, scale: float, path: Path) -> None:
    """UCSC's table, with four transcripts a gene."""
    exon_bp, step_bp = 150, 5_000
    genes = _intervals(random, scale, TRANSCRIPTS // 4, (EXONS - 1) * step_bp + exon_bp)
    with path.open("w") as file:
        for number, (chrom, first, end) in enumerate(genes.itertuples(index=False)):
            for skipped in range(4):
                starts = range(first + skipped * step_bp, end, step_bp)
                edges = ("".join(f"{start + shift}," for start in starts) for shift in (0, exon_bp))
                span = starts[0], end, starts[0] + 50, end - 50
                name = f"uc{number}.{skipped}"
                print(name, f"chr{chrom}", "+-"[number % 2], *span, len(starts), *edges, "", name, sep="\t", file=file)


def _write_catalog(random: np.random.Generator, scale: float, hits: pd.DataFrame, path: Path) -> None:
    rows = hits.iloc[random.integers(len(hits), size=int(CATALOG_ROWS * scale))]
    study = random.integers(7_000, size=len(rows))
    table = {"DATE ADDED TO CATALOG": "2020-01-01", "PUBMEDID": 20_000_000 + study, "DISEASE/TRAIT": "Height"}
    table |= {"CHR_ID": rows["chrom"], "CHR_POS": rows["pos"], "SNPS": rows["id"]}
    write_table(pd.DataFrame(table | {"P-VALUE": 10 ** -(5 + random.exponential(10, len(rows)))}), path)


def _write_gwas(random: np.random.Generator, sites: pd.DataFrame, signals: pd.DataFrame, path: Path) -> None:
    """Noise, with a peak over the block of LD of each signal."""
    near = np.isin(sites.index // ld.BLOCK_SITES, signals.index // ld.BLOCK_SITES)
    z = (random.normal(size=len(sites)) * np.where(near, 2, 1)).round(2)
    gwas = sites[["chrom", "pos", "id", "alt", "ref"]].set_axis(["CHR", "BP", "SNP", "A1", "A2"], axis=1)
    write_table(gwas.assign(BETA=(0.02 * z).round(4), SE=0.02, P=np.float32(2 * ndtr(-abs(z))), N=100_000), path)
