"""Where variants lie in a gene model.

A gene model is a table of `chrom start end strand kind transcript gene`, 0-based with the end excluded.
`kind` is transcript, exon or cds, and `transcript` is a number that the rows of one transcript share.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from annorisk.variants.intervals import FAR, Intervals, Positions, by_chromosome

SPLICE_FLANK = 5


def gene_parts(genes: pd.DataFrame, feature: str, splice_flank: int = SPLICE_FLANK) -> pd.DataFrame:
    """The rows of one feature: gene (transcript spans), exon, cds, tss, or splice (around exon-intron boundaries)."""
    if feature in ("exon", "cds"):
        return genes[genes["kind"] == feature]
    transcripts = genes[genes["kind"] == "transcript"]
    if feature == "gene":
        return transcripts
    if feature == "tss":
        site = transcripts["start"].where(transcripts["strand"] != "-", transcripts["end"] - 1)
        return transcripts.assign(start=site, end=site + 1)
    exons = gene_parts(genes, "exon")
    spans = transcripts.set_index("transcript").loc[exons["transcript"]]
    inner = [exons[exons[side].to_numpy() != spans[side].to_numpy()] for side in ("start", "end")]
    boundaries = pd.concat([inner[0].assign(end=inner[0]["start"]), inner[1].assign(start=inner[1]["end"])])
    return boundaries.assign(start=boundaries["start"] - splice_flank, end=boundaries["end"] + splice_flank)


def tss_distance(variants: pd.DataFrame, genes: pd.DataFrame) -> pd.Series:
    """Bases to the nearest transcription start site; NaN on a chromosome without genes."""
    distance = _measure(variants, gene_parts(genes, "tss"), Intervals.distance, np.nan)
    return pd.Series(distance, index=variants.index, name="tss_distance")


def in_exon(variants: pd.DataFrame, genes: pd.DataFrame) -> pd.Series:
    """Whether the position is in an exon of any transcript, coding or not."""
    return pd.Series(_inside(variants, gene_parts(genes, "exon")), index=variants.index, name="in_exon")


def gene_region(variants: pd.DataFrame, genes: pd.DataFrame) -> pd.Series:
    """The first that holds in any transcript: coding, splice, utr, noncoding_exon, intronic, intergenic."""
    coding, exons = gene_parts(genes, "cds"), gene_parts(genes, "exon")
    regions = {
        "coding": coding,
        "splice": gene_parts(genes, "splice"),
        "utr": exons[exons["transcript"].isin(coding["transcript"])],
        "noncoding_exon": exons,
        "intronic": gene_parts(genes, "gene"),
    }
    first = np.select([_inside(variants, parts) for parts in regions.values()], range(len(regions)), -1)
    names = pd.array([*regions, "intergenic"], dtype="str")
    return pd.Series(names[first], index=variants.index, name="gene_region")


def nearest_gene(variants: pd.DataFrame, genes: pd.DataFrame) -> pd.Series:
    """The gene of the nearest transcript. Of several, the one whose start site is nearest, then by name."""
    transcripts = gene_parts(genes, "gene").assign(site=gene_parts(genes, "tss")["start"])
    transcripts = transcripts.sort_values("gene", ignore_index=True)
    on_chromosome = transcripts.groupby("chrom", observed=True).indices
    chosen = np.full(len(variants), -1)
    for chrom, rows, at in by_chromosome(variants):
        if chrom in on_chromosome:
            chosen[rows] = on_chromosome[chrom][_nearest(transcripts.iloc[on_chromosome[chrom]], at)]
    names = transcripts["gene"].astype("str").array.take(chosen, allow_fill=True)
    return pd.Series(names, index=variants.index, name="gene")


def _nearest(transcripts: pd.DataFrame, at: np.ndarray) -> np.ndarray:
    by_start = np.argsort(transcripts["start"].to_numpy(), kind="stable")
    spans, sites = Intervals.of(transcripts), transcripts["site"].to_numpy()
    gap = spans.distance(Positions(at))
    # Any nearest transcript holds one of the two bases at that distance. Both series are sorted.
    best = np.full(len(at), FAR * len(transcripts))
    for base in (at - gap, at + gap):
        span, position = spans.pairs(Positions(base))
        candidate = by_start[span]
        np.minimum.at(best, position, abs(sites[candidate] - at[position]) * len(transcripts) + candidate)
    return best % len(transcripts)


def _inside(variants: pd.DataFrame, parts: pd.DataFrame) -> np.ndarray:
    return _measure(variants, parts, Intervals.overlap, False)


def _measure(variants: pd.DataFrame, parts: pd.DataFrame, measure: Callable, default: float) -> np.ndarray:
    on_chromosome = dict(iter(parts[["start", "end"]].groupby(parts["chrom"].array, observed=True)))
    measured = np.full(len(variants), default)
    for chrom, rows, at in by_chromosome(variants):
        if chrom in on_chromosome:
            measured[rows] = measure(Intervals.of(on_chromosome[chrom]), Positions(at))
    return measured
