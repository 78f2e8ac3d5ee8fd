"""Short chromosomes with a sequence and genes.

The chromosomes are laid end to end on one axis, so that nothing else in the simulator loops over them. A
point on it is called `at` and is 0-based; an interval has `start` and `end` as in BED.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

BASES = np.array(list("ACGT"))
MARGIN = 20_000  # nothing is placed this close to a chromosome's end
GENE_SPACING = 125_000
EXONS_A_GENE = 6
SEQUENCE_PERIOD = 100_003


@dataclass(frozen=True)
class Genome:
    chromosomes: tuple[str, ...]
    length: int
    repeat_unit: np.ndarray  # the sequence is this many times over, which keeps it out of memory
    genes: pd.DataFrame  # start, end, strand, name, tss, cds_start, cds_end
    exons: pd.DataFrame  # start, end, gene

    @property
    def size(self) -> int:
        return len(self.chromosomes) * self.length

    def scatter(self, rng: np.random.Generator, count: int) -> np.ndarray:
        """Uniform points, clear of the chromosomes' ends."""
        chromosome = rng.integers(len(self.chromosomes), size=count)
        return chromosome * self.length + rng.integers(MARGIN, self.length - MARGIN, count)

    def bases(self, at: np.ndarray) -> np.ndarray:
        """Indexes into BASES."""
        return self.repeat_unit[at % len(self.repeat_unit)]

    def chrom(self, at: np.ndarray | pd.Series) -> np.ndarray:
        return np.array(self.chromosomes)[np.asarray(at) // self.length]

    def nearest(self, at: np.ndarray | pd.Series, points: np.ndarray | pd.Series) -> np.ndarray:
        """Which of the sorted `points` is nearest to each point, on its own chromosome."""
        here, there = (np.asarray(axis + axis // self.length * self.length) for axis in (at, points))
        return np.searchsorted((there[:-1] + there[1:]) / 2, here)

    def bed(self, intervals: pd.DataFrame) -> pd.DataFrame:
        """Sorted intervals in UCSC's coordinates, under their own index."""
        intervals = intervals.sort_values(["start", "end"])
        start, end = intervals["start"], intervals["end"]
        offset = start // self.length * self.length
        chrom = np.char.add("chr", self.chrom(start))
        return pd.DataFrame({"chrom": chrom, "start": start - offset, "end": end - offset}).join(
            intervals.drop(columns=["start", "end"])
        )

    def gene_parts(self) -> pd.DataFrame:
        """Intervals labelled with Ensembl's names for the parts of a gene."""
        exons = self.exons.join(self.genes[["strand", "cds_start", "cds_end"]], on="gene")
        first, last = exons.drop_duplicates("gene"), exons.drop_duplicates("gene", keep="last")
        left, right = exons["end"].drop(last.index), exons["start"].drop(first.index)
        forward = self.genes["strand"].to_numpy() == "+"

        def part(start: pd.Series, end: pd.Series, plus: str, minus: str | None = None) -> pd.DataFrame:
            gene = exons.loc[start.index, "gene"].to_numpy()
            label = np.where(forward[gene], plus, minus or plus)
            return pd.DataFrame({"start": start.to_numpy(), "end": end.to_numpy(), "label": label, "gene": gene})

        coding_start = exons["start"].clip(lower=exons["cds_start"])
        coding_end = exons["end"].clip(upper=exons["cds_end"])
        parts = [
            part(exons["start"], exons["end"], "EXON"),
            part(left, right, "INTRON"),
            part(coding_start, coding_end, "CDS"),
            part(first["start"], first["cds_start"], "UTR5", "UTR3"),
            part(last["cds_end"], last["end"], "UTR3", "UTR5"),
            part(first["cds_start"], first["cds_start"] + 3, "START", "STOP"),
            part(last["cds_end"] - 3, last["cds_end"], "STOP", "START"),
            part(left, left + 2, "DONOR", "ACCEPTOR"),
            part(right - 2, right, "ACCEPTOR", "DONOR"),
        ]
        return pd.concat(parts, ignore_index=True).join(self.genes["strand"], on="gene")


def simulate_genome(rng: np.random.Generator, chromosomes: tuple[str, ...], length: int) -> Genome:
    slots = np.arange(MARGIN, length - GENE_SPACING - MARGIN, GENE_SPACING)
    slots = (np.arange(len(chromosomes))[:, None] * length + slots).ravel()
    count = len(slots)
    widths = rng.integers(200, 700, (count, EXONS_A_GENE))
    introns = rng.integers(1_500, 12_000, (count, EXONS_A_GENE))
    ends = (slots + rng.integers(0, 45_000, count))[:, None] + np.cumsum(widths + introns, axis=1)
    starts = ends - widths
    forward = rng.random(count) < 0.5
    genes = pd.DataFrame(
        {
            "start": starts[:, 0],
            "end": ends[:, -1],
            "strand": np.where(forward, "+", "-"),
            "name": [f"SIM{number}" for number in range(1, count + 1)],
            "tss": np.where(forward, starts[:, 0], ends[:, -1] - 1),
            "cds_start": ends[:, 0] - 60,
            "cds_end": starts[:, -1] + 60,
        }
    )
    exons = pd.DataFrame({"start": starts.ravel(), "end": ends.ravel(), "gene": np.repeat(genes.index, EXONS_A_GENE)})
    repeat_unit = rng.choice(4, SEQUENCE_PERIOD, p=[0.3, 0.2, 0.2, 0.3]).astype(np.uint8)
    return Genome(chromosomes, length, repeat_unit, genes, exons)


def depth(at: np.ndarray | pd.Series, intervals: pd.DataFrame) -> np.ndarray:
    """How many of the intervals cover each point."""
    begun, ended = (np.searchsorted(np.sort(intervals[edge]), at, "right") for edge in ("start", "end"))
    return begun - ended
