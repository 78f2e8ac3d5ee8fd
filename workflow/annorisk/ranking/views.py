"""The few points of a GWAS that its plots need."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annorisk.ranking.discovery import Blocks, Discovery
from annorisk.ranking.scan import Scan
from annorisk.variants.chromosomes import CHROMOSOMES, genome_position

CEILING = 50  # of -log10 p, above which every variant looks alike
MANHATTAN_CELLS = (1_200, 400)
QUANTILES = 150
LOCI_SHOWN, TRACKS_SHOWN = 4, 6


@dataclass(frozen=True)
class LocusView:
    lead: pd.Series
    variants: pd.DataFrame
    tracks: pd.DataFrame
    """A column an annotation, for those of the variants that have them."""


def manhattan_points(scan: Scan) -> pd.DataFrame:
    """One point for each cell of the picture that holds any: `chrom`, `pos` and `mlog10p`."""
    lengths = pd.Series(scan.pos, copy=False).groupby(scan.rank).max().astype(np.int64)
    width = max(lengths.sum() // MANHATTAN_CELLS[0], 1)
    step = min(scan.mlog10p.max(), CEILING) / MANHATTAN_CELLS[1]
    held = np.zeros((lengths.index.max() + 1, lengths.max() // width + 1, MANHATTAN_CELLS[1] + 1), bool)
    held[scan.rank, scan.pos // width, np.rint(np.minimum(scan.mlog10p, CEILING) / step).astype(np.int16)] = True
    rank, column, row = np.nonzero(held)
    return pd.DataFrame({"chrom": np.take(CHROMOSOMES, rank - 1), "pos": (column + 0.5) * width, "mlog10p": row * step})


def quantile_points(scan: Scan) -> pd.DataFrame:
    """`expected` and `observed` -log10 p in each `quartile` of this GWAS's scores, 1 being the lowest."""
    scored = ~np.isnan(scan.percentile)
    percentile, mlog10p = scan.percentile[scored], scan.mlog10p[scored]
    parts = [pd.DataFrame({"quartile": [], "expected": [], "observed": []})]
    bounds = [-np.inf, *np.quantile(percentile, [0.25, 0.5, 0.75]), np.inf] if scored.any() else []
    for quartile in range(1, len(bounds)):
        falling = np.sort(mlog10p[(percentile > bounds[quartile - 1]) & (percentile <= bounds[quartile])])[::-1]
        if len(falling):
            ranks = np.unique(np.rint(np.geomspace(1, len(falling), QUANTILES)).astype(int))
            points = {"expected": -np.log10(ranks / (len(falling) + 1)), "observed": falling[ranks - 1]}
            parts.append(pd.DataFrame(points).assign(quartile=quartile))
    return pd.concat(parts, ignore_index=True)


def locus_views(
    found: Discovery, blocks: Blocks, features_of: Callable[[pd.DataFrame], pd.DataFrame], groups: dict[str, str]
) -> list[LocusView]:
    """The strongest loci of each status, gained ones first. `groups` names each feature's annotation."""
    ranked = found.loci.sort_values("weighted_mlog10p", ascending=False, kind="stable")
    ranked = ranked.assign(turn=ranked.groupby("status").cumcount())
    leads = ranked.sort_values(["turn", "status"])[:LOCI_SHOWN].sort_values(["status", "turn"])
    if leads.empty:
        return []
    reach, centres = found.settings.locus_gap_bp // 2, genome_position(leads)
    columns = ("chrom", "pos", "id", "ref", "alt", "input_pos", "mlog10p", "percentile")
    near = pd.concat(
        [block[abs(genome_position(block) - centres[:, None]).min(axis=0) <= reach] for block in blocks(columns)],
        ignore_index=True,
    )
    near = near[near["mlog10p"].notna() & (near["pos"] > 0)].sort_values(["pos", "mlog10p"])
    windows = [near[abs(genome_position(near) - centre) <= reach] for centre in centres]
    scored = pd.concat([window.dropna(subset="percentile") for window in windows])
    scored = scored[~scored.index.duplicated()]
    features = features_of(scored) if len(scored) else pd.DataFrame()
    return [
        LocusView(lead, window, _telling_tracks(features.reindex(window.index).dropna(how="all"), window, groups))
        for (_, lead), window in zip(leads.iterrows(), windows, strict=True)
    ]


def _telling_tracks(features: pd.DataFrame, variants: pd.DataFrame, groups: dict[str, str]) -> pd.DataFrame:
    """Each annotation's own column, for those that follow the score most closely here."""
    first_columns = {groups.get(column, column): column for column in reversed(features.columns)}
    tracks = features[list(first_columns.values())].set_axis(list(first_columns), axis=1)
    tracks = tracks.loc[:, tracks.nunique() > 1]
    if tracks.empty or variants["percentile"].nunique() < 2:
        return tracks.iloc[:, :TRACKS_SHOWN]
    agreement = tracks.corrwith(variants["percentile"]).abs()
    return tracks[agreement.sort_values(ascending=False, kind="stable").index[:TRACKS_SHOWN]]
