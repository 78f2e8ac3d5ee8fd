"""GWAVA's source tracks, the table that its annotator would make of them, and its published scores."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from annorisk.config.gwava import CHROMATIN_STATES, ENCODE_LABELS, GENE_PARTS
from annorisk.simulate.genome import BASES, Genome, depth
from annorisk.simulate.track_files import as_gff
from annorisk.simulate.world import World
from annorisk.simulate.writing import as_text, save, save_indexed

PEAK_LABELS = {"dnase": "DNase", "h3k27ac": "H3K27ac", "h3k4me1": "H3K4me1", "h3k4me3": "H3K4me3"}
FASTA_WIDTH = 50


def _encode_peaks(world: World) -> pd.DataFrame:
    """The real file has every label, so those not simulated get one peak a chromosome, away from variants."""
    peaks = [world.elements[kind].assign(label=label) for kind, label in PEAK_LABELS.items()]
    peaks = pd.concat([*peaks, world.elements["tfbs"]])
    others = [label for label in ENCODE_LABELS if label not in set(peaks["label"].unique())]
    start = np.repeat(np.arange(0, world.genome.size, world.genome.length), len(others))
    unused = pd.DataFrame({"start": start, "end": start + 200, "label": np.resize(others, len(start))})
    return pd.concat([peaks, unused], ignore_index=True)


def _splice_sites(world: World) -> pd.DataFrame:
    parts = world.elements["gene_parts"]
    return parts[parts["label"].isin(["DONOR", "ACCEPTOR"])].sort_values("start")


def _variation(world: World) -> pd.DataFrame:
    sites = world.of_kind("common", "neighbour")
    return sites.assign(het=(2 * sites["af"] * (1 - sites["af"])).round(4), daf=sites["af"].round(4))


def write_encode_peaks(world: World, path: Path) -> None:
    bed = world.genome.bed(_encode_peaks(world))
    table = bed[["chrom", "start", "end"]].assign(cell="K562", lab="Sim", label=bed["label"])
    save(path, as_text(table.assign(score=1000, strand=".")))


def write_elements(world: World, path: Path, kind: str) -> None:
    """Four columns, with any label in the fourth."""
    bed = world.genome.bed(world.elements[kind])
    save(path, as_text(bed.assign(label=bed.get("label", kind))))


def write_motifs(world: World, path: Path) -> None:
    save(path, as_gff(world.genome.bed(world.elements["motifs"]), "Ensembl", "TF_binding_site", "Name=Sim"))


def write_gene_regions(world: World, path: Path) -> None:
    bed = world.genome.bed(world.elements["gene_parts"])
    save(path, as_text(bed[["chrom", "start", "end", "gene", "label"]]))


def write_splice_sites(world: World, path: Path) -> None:
    bed = world.genome.bed(_splice_sites(world))
    save(path, as_text(bed[["chrom", "start", "end", "label", "gene", "strand"]]))


def write_variation(world: World, path: Path, statistic: str) -> None:
    sites = _variation(world)
    save(path, as_text(world.bed(sites).assign(name=sites["id"], value=sites[statistic])))


def write_gerp(world: World, path: Path) -> None:
    """A line a base, like the real file, but only for the bases that hold a variant."""
    table = world.bed(world.sites).assign(neutral_rate=4.0, score=world.sites["gerp"])
    save_indexed(path, as_text(table), preset="bed")


def write_sequence(world: World, path: Path) -> None:
    genome = world.genome
    with path.open("wb") as file:
        for number, name in enumerate(genome.chromosomes):
            letters = np.frombuffer(b"ACGT", np.uint8)[
                genome.bases(np.arange(number * genome.length, (number + 1) * genome.length))
            ]
            lines = np.insert(letters.reshape(-1, FASTA_WIDTH), FASTA_WIDTH, ord("\n"), axis=1)
            file.write(f">chr{name}\n".encode() + lines.tobytes())


def _signed_distance(genome: Genome, at: np.ndarray, features: pd.DataFrame) -> np.ndarray:
    """To the nearest feature, negative upstream of it."""
    closest = features.iloc[genome.nearest(at, (features["start"] + features["end"] - 1) / 2)]
    offset = at - np.clip(at, closest["start"].to_numpy(), closest["end"].to_numpy() - 1)
    return np.where(closest["strand"] == "+", offset, -offset)


def _window_sum(at: np.ndarray, sites: pd.DataFrame, values: np.ndarray | pd.Series, flank: int) -> np.ndarray:
    running = np.r_[0, np.cumsum(values)]
    first, after = np.searchsorted(sites["at"], [at - flank, at + flank + 1])
    return running[after] - running[first]


def gwava_features(world: World) -> pd.DataFrame:
    """The 174 columns for every site, worked out without the track annotator."""
    genome, elements, sites = world.genome, world.elements, world.sites
    at = sites["at"].to_numpy()

    def counts(intervals: pd.DataFrame, names: dict[str, str]) -> dict[str, np.ndarray]:
        labelled = dict(list(intervals.groupby("label")))
        return {name: depth(at, labelled[label]) for name, label in names.items()}

    around = genome.bases(at[:, None] + np.arange(-50, 51))
    c, g = around == 1, around == 2
    start_sites = genome.genes.assign(start=genome.genes["tss"], end=genome.genes["tss"] + 1)
    variation = _variation(world)
    columns = {
        **counts(_encode_peaks(world), dict(zip(ENCODE_LABELS, ENCODE_LABELS, strict=True))),
        "pwm": depth(at, elements["motifs"]) > 0,
        "cpg_island": depth(at, elements["cpg_islands"]) > 0,
        "avg_gerp": _window_sum(at, sites, sites["gerp"], 50) / _window_sum(at, sites, np.ones(len(at)), 50),
        "gerp": sites["gerp"],
        "tss_dist": _signed_distance(genome, at, start_sites),
        "GC": (c | g).mean(axis=1),
        **counts(elements["segmentation"], CHROMATIN_STATES),
        "dnase_fps": depth(at, elements["footprints"]),
        "bound_motifs": depth(at, elements["bound_motifs"]),
        **counts(elements["gene_parts"], dict(zip(GENE_PARTS, GENE_PARTS, strict=True))),
        "ss_dist": _signed_distance(genome, at, _splice_sites(world)),
        "avg_het": _window_sum(at, variation, variation["het"], 500) / 1000,
        "avg_daf": _window_sum(at, variation, variation["daf"], 500) / 1000,
        "in_cpg": (c[:, 49:51] & g[:, 50:52]).any(axis=1),
        **{f"seq_{base}": sites["ref"] == base for base in BASES},
        "repeat": depth(at, elements["repeats"]),
    }
    return pd.DataFrame(columns).astype(float).round(7)


def write_gwava_table(world: World, path: Path) -> None:
    """The identifier comes under an empty header, and `end` before `start`."""
    bed = world.bed(world.sites)
    place = pd.DataFrame({"": world.sites["id"], "chr": bed["chrom"], "end": bed["end"], "start": bed["start"]})
    table = pd.concat([place, gwava_features(world)], axis=1).assign(cls=0)
    save(path, as_text(table, header=True, separator=","))


def write_gwava_scores(world: World, path: Path) -> None:
    """Three scores from 0 to 1 that know part of the truth."""
    rng, sites = world.rng(path.name), world.sites
    evidence = sites["dnase"] + 0.5 * sites["tfbs"] + 0.3 * sites["phylop"] - 0.8
    scores = {name: expit(rng.normal(evidence, 0.7)).round(2) for name in ("region", "tss", "unmatched")}
    save_indexed(path, as_text(world.bed(sites).assign(id=sites["id"], **scores)), preset="bed")
