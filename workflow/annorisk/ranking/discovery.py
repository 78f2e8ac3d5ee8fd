"""From a scored GWAS to its loci, with and without weights."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from annorisk.config.discovery import Testing
from annorisk.config.reference import Ld
from annorisk.errors import InputError
from annorisk.ranking.loci import fdr_threshold, number_loci, summarise
from annorisk.ranking.scan import UNSCORED, Scan, require_whole
from annorisk.ranking.weights import HIGHEST, Weights, learn_weights
from annorisk.variants.chromosomes import CHROMOSOMES, chromosome_rank
from annorisk.variants.genes import nearest_gene
from annorisk.variants.hits import at_most

if TYPE_CHECKING:
    from annorisk.variants.panel import Panel

Blocks = Callable[[Sequence[str]], Iterable[pd.DataFrame]]
"""Gives these columns of the scored rows, in blocks, as often as it is called."""

_TESTED = ("chrom", "pos", "mlog10p", "percentile")
_DESCRIBED = (*_TESTED, "id", "ref", "alt", "input_chrom", "input_pos", "score", "drivers")
MOST_LOCI = 20_000


@dataclass(frozen=True)
class Discovery:
    settings: Testing
    scan: Scan
    weights: Weights
    thresholds: dict[str, float]
    """Of the `plain` and the `weighted` test. They differ only under a false discovery rate."""
    loci: pd.DataFrame
    """Each locus's lead variant, in genome order."""
    unplaced: np.ndarray
    """The -log10 p of the rows that have no place on the study's build, and so are in no locus."""

    def by_chromosome(self) -> pd.DataFrame:
        counts, weights = self.scan.counts, self.weights
        held = np.where(counts > 0, weights.by_level, np.nan)
        table = {
            "chrom": ["", *CHROMOSOMES],
            "variants": counts.sum(axis=1),
            "scored": counts[:, :UNSCORED].sum(axis=1),
            "signals": weights.signals,
            "strength": weights.strength,
            "ld_cost": weights.ld_cost,
            "lowest": np.fmin.reduce(held, axis=1),
            "highest": np.fmax.reduce(held, axis=1),
        }
        return pd.DataFrame(table)[counts.any(axis=1)]


def discover(
    blocks: Blocks,
    file: str,
    settings: Testing,
    panel: Panel | None = None,
    ld: Ld | None = None,
    genes: pd.DataFrame | None = None,
) -> Discovery:
    scan, unplaced = _read_scan(blocks, file)
    require_whole(scan, file)
    tests = len(scan) + len(unplaced)
    threshold = settings.alpha / tests if settings.alpha else settings.p_threshold
    weights = learn_weights(scan, threshold, settings.locus_gap_bp)

    loosest = HIGHEST * (min(settings.fdr * MOST_LOCI / tests, settings.fdr) if settings.fdr else threshold)
    variants = pd.concat(
        [block[_is_placed(block) & at_most(block["mlog10p"], loosest)] for block in blocks(_DESCRIBED)],
        ignore_index=True,
    )
    variants["weight"] = weights.of(Scan.of(variants))
    variants["weighted_mlog10p"] = variants["mlog10p"] + np.log10(variants["weight"])

    def loci_of(chosen: pd.DataFrame) -> np.ndarray:
        return number_loci(chosen, settings.locus_gap_bp, panel, ld or Ld())

    thresholds = {}
    for test, column in (("plain", "mlog10p"), ("weighted", "weighted_mlog10p")):
        thresholds[test] = threshold
        if settings.fdr:
            p = 10 ** -variants[column].to_numpy()
            thresholds[test] = fdr_threshold(p, lambda mask: len(set(loci_of(variants[mask]))), tests, settings.fdr)
        variants[test] = at_most(variants[column], thresholds[test])
    significant = variants[variants["plain"] | variants["weighted"]]
    loci = summarise(significant.assign(locus=loci_of(significant)))
    loci["gene"] = pd.Series(index=loci.index, dtype="str") if genes is None else nearest_gene(loci, genes)
    return Discovery(settings, scan, weights, thresholds, loci, unplaced)


def loci_table(loci: pd.DataFrame) -> pd.DataFrame:
    """The loci as users get them, on the input's own build."""
    table = loci.assign(
        chrom=loci["input_chrom"].fillna(loci["chrom"]),
        pos=loci["input_pos"],
        p=loci["mlog10p"].map(p_text),
        weighted_p=loci["weighted_mlog10p"].map(p_text),
        score=loci["score"].astype(np.float32),
    ).round({"weight": 4, "percentile": 3, "mlog10p": 4})
    table[["pos", "start", "end"]] = table[["pos", "start", "end"]].astype("Int64").replace(0, pd.NA)
    columns = "chrom pos id p weighted_p score gene status weight percentile mlog10p start end variants drivers"
    return table[columns.split()]


def p_text(mlog10p: float, digits: int = 3) -> str:
    """As text, since a float ends at 1e-308."""
    if np.isinf(mlog10p):
        return "0"
    mantissa, carry = f"{10 ** (-mlog10p % 1):.{digits}e}".split("e")
    return f"{mantissa}e{int(np.floor(-mlog10p)) + int(carry):03d}"


def _is_placed(block: pd.DataFrame) -> pd.Series:
    return (block["pos"] > 0) & (chromosome_rank(block["chrom"]) > 0)


def _read_scan(blocks: Blocks, file: str) -> tuple[Scan, np.ndarray]:
    parts, unplaced = [], []
    for block in blocks(_TESTED):
        tested = block[block["mlog10p"].notna()]
        placed = _is_placed(tested)
        parts.append(Scan.of(tested[placed]))
        unplaced.append(tested["mlog10p"][~placed].to_numpy())
    if not sum(map(len, [*parts, *unplaced])):
        raise InputError("`discover` needs p, −log10 p or z, and no row has one. Name the column under `columns`", file)
    arrays = (np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Scan))
    return Scan(*arrays), np.concatenate(unplaced)
