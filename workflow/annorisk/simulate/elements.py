"""Functional elements, and what they make of a variant that falls among them."""

import numpy as np
import pandas as pd

from annorisk.simulate.genome import BASES, Genome, depth

FACTORS = ("CTCF", "EP300", "FOXA1", "GATA1", "JUND", "MAX", "RAD21", "YY1")
STATES = {"R": 0.55, "T": 0.25, "WE": 0.06, "E": 0.05, "CTCF": 0.04, "PF": 0.025, "TSS": 0.025}

# Share of the genome covered, mean width, and share of the elements that gather around start sites.
KINDS = {
    "dnase": (0.08, 500, 0.15),
    "tfbs": (0.08, 500, 0.15),
    "h3k27ac": (0.15, 2_500, 0.2),
    "h3k4me1": (0.25, 3_000, 0.1),
    "h3k4me3": (0.06, 2_000, 0.6),
    "footprints": (0.003, 40, 0.2),
    "bound_motifs": (0.001, 20, 0.2),
    "motifs": (0.001, 20, 0.2),
    "cpg_islands": (0.01, 900, 0.7),
    "repeats": (0.3, 3_000, 0.0),
    "mirna": (0.001, 100, 0.0),
}

Elements = dict[str, pd.DataFrame]


def simulate_elements(rng: np.random.Generator, genome: Genome) -> Elements:
    elements = {kind: _intervals(rng, genome, *shape) for kind, shape in KINDS.items()}
    elements["tfbs"]["label"] = rng.choice(FACTORS, len(elements["tfbs"]))
    elements["segmentation"] = pd.concat([_segments(rng, genome) for _ in range(2)], ignore_index=True)
    elements["gene_parts"] = genome.gene_parts()
    return elements


def _intervals(
    rng: np.random.Generator, genome: Genome, coverage: float, width: int, at_promoters: float
) -> pd.DataFrame:
    count = int(genome.size * coverage / width)
    promoter = rng.choice(genome.genes["tss"], count) + rng.integers(-8_000, 8_000, count)
    start = np.sort(np.where(rng.random(count) < at_promoters, promoter, genome.scatter(rng, count)))
    return pd.DataFrame({"start": start, "end": start + rng.integers(width // 2, width * 3 // 2, count)})


def _segments(rng: np.random.Generator, genome: Genome) -> pd.DataFrame:
    """One cell line's chromatin states, which tile every chromosome."""
    chromosome_ends = np.arange(0, genome.size + 1, genome.length)
    edges = np.union1d(genome.scatter(rng, genome.size // 20_000), chromosome_ends)
    label = rng.choice(list(STATES), len(edges) - 1, p=list(STATES.values()))
    return pd.DataFrame({"start": edges[:-1], "end": edges[1:], "label": label})


def describe_sites(rng: np.random.Generator, genome: Genome, elements: Elements, at: np.ndarray) -> pd.DataFrame:
    """A SNV at each point, with every property on which its chance of being causal may depend."""
    parts = elements["gene_parts"]
    inside = {label: depth(at, part) > 0 for label, part in parts.groupby("label")}
    tss_distance = np.abs(at - genome.genes["tss"].to_numpy()[genome.nearest(at, genome.genes["tss"])])
    draw = rng.random(len(at))
    rules = {
        "STOP_GAINED": inside["CDS"] & (draw < 0.04),
        "NON_SYNONYMOUS": inside["CDS"] & (draw < 0.6),
        "SYNONYMOUS": inside["CDS"],
        "CANONICAL_SPLICE": inside["DONOR"] | inside["ACCEPTOR"],
        "5PRIME_UTR": inside["UTR5"],
        "3PRIME_UTR": inside["UTR3"],
        "INTRONIC": inside["INTRON"],
        "UPSTREAM": tss_distance <= 5_000,
    }
    consequence = np.select(list(rules.values()), list(rules), "INTERGENIC")
    phylop = rng.normal(0.6 * inside["CDS"], 1)
    ref = genome.bases(at)
    return pd.DataFrame(
        {
            "at": at,
            "ref": BASES[ref],
            "alt": BASES[(ref + rng.choice([2, 2, 2, 2, 1, 3], len(at))) % 4],  # two transitions in three
            "consequence": consequence,
            "nonsynonymous": np.isin(consequence, ["STOP_GAINED", "NON_SYNONYMOUS"]),
            "tss_distance": tss_distance,
            "phylop": phylop.round(3),
            "phastcons": (1 / (1 + np.exp(2 - rng.normal(phylop, 1.5)))).round(3),
            "gerp": rng.normal(1.5 * phylop, 0.8).round(2),
            **{kind: depth(at, elements[kind]) > 0 for kind in ("dnase", "tfbs", "h3k27ac")},
        }
    )
