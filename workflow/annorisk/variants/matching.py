"""Controls that resemble their hits in everything but function.

Variants are put in cells by their properties, the continuous ones in quantile bins, and every cell gives hits and
controls in one and the same ratio. So no property can tell the classes apart. Controls are drawn at random within a
cell: the very closest match would be the hit's own neighbour in LD.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from annorisk.variants.properties import CONTINUOUS

# What finds no partners in narrow cells tries again in wider ones.
BINS = (8, 5, 3)
BAND = 0.1  # about 0.2 in log odds
_SAMPLE = 50_000
ENOUGH_HITS = 0.9
MOST_HITS_PER_CONTROL = 10


def matched(
    variants: pd.DataFrame, properties: Sequence[str], controls_per_hit: int, rng: np.random.Generator
) -> pd.Series:
    """Whether each variant is chosen.

    With too few controls for nine in ten hits, the ratio becomes the one that gives the most precise AUC.
    """
    shuffled = variants.iloc[rng.permutation(len(variants))]
    is_hit = shuffled["label"].to_numpy() == 1
    bands = _propensity_bands(shuffled[[name for name in properties if name in CONTINUOUS]].to_numpy(float), is_hit)
    cells = [_cells(shuffled, is_hit, properties, bins, bands) for bins in BINS]
    chosen = _choose(cells, is_hit, 1, controls_per_hit)
    if chosen[is_hit].mean() < ENOUGH_HITS:
        ratios = [(1, controls) for controls in range(controls_per_hit, 0, -1)]
        ratios += [(hits, 1) for hits in range(2, MOST_HITS_PER_CONTROL + 1)]
        choices = (_choose(cells, is_hit, *ratio) for ratio in ratios)
        chosen = max(choices, key=lambda rows: rows[is_hit].sum() * rows[~is_hit].sum() / max(rows.sum(), 1))
    return pd.Series(chosen, index=shuffled.index).reindex(variants.index)


def _cells(
    variants: pd.DataFrame, is_hit: np.ndarray, properties: Sequence[str], bins: int, bands: np.ndarray
) -> np.ndarray:
    scarcer = is_hit if is_hit.mean() <= 0.5 else ~is_hit
    cells = bands
    for name in properties:
        if name in CONTINUOUS:
            values = variants[name].to_numpy(float)
            levels = np.searchsorted(_edges(values[scarcer], bins), values, side="left")
            levels[np.isnan(values)] = -1
        else:
            levels = pd.factorize(variants[name])[0]
        cells = cells * (levels.max() + 2) + levels + 1
    return pd.factorize(cells)[0]


def _propensity_bands(values: np.ndarray, is_hit: np.ndarray) -> np.ndarray:
    """Narrow bands of how much a variant's properties alone resemble a hit's.

    Within a bin, hits lean to one end of every property at once. The wider the bins, the more that adds up to.
    """
    sample = np.concatenate([np.flatnonzero(side)[:_SAMPLE] for side in (is_hit, ~is_hit)])
    levels = np.linspace(0.001, 0.999, 200)
    terms = [np.ones(len(values))]
    for column in values.T:
        # On the logistic scale of ranks, so that neither units nor skew matter.
        quantiles = np.nanquantile(column[sample], levels)
        rank = np.nan_to_num(np.interp(np.asarray(column), quantiles, np.log(levels / (1 - levels))))
        terms += [rank, rank**2]
    design, signs = np.column_stack(terms), np.where(is_hit[sample], 1.0, -1.0)
    root_weights = np.where(is_hit[sample], is_hit[sample].sum(), (~is_hit[sample]).sum()) ** -0.5
    slopes = np.linalg.lstsq(design[sample] * root_weights[:, None], signs * root_weights)[0]
    return pd.factorize(np.floor(design @ slopes / BAND))[0]


def _edges(values: np.ndarray, bins: int) -> np.ndarray:
    """Quantiles, and the range: the outer bins would otherwise take in values that the scarcer class never has."""
    edges = np.nanquantile(values, np.linspace(0, 1, bins + 1))
    return np.append(np.nextafter(edges[0], -np.inf), edges[1:])


def _choose(cells_by_round: Sequence[np.ndarray], is_hit: np.ndarray, hits: int, controls: int) -> np.ndarray:
    """The first rows of each cell that make up whole sets of so many hits and controls."""
    chosen = np.zeros(len(is_hit), bool)
    for cells in cells_by_round:
        hit_counts, control_counts = (
            np.bincount(cells[side & ~chosen], minlength=cells.max() + 1) for side in (is_hit, ~is_hit)
        )
        sets = np.minimum(hit_counts // hits, control_counts // controls)
        rows = np.flatnonzero(~chosen & (sets[cells] > 0))
        place = pd.Series(rows).groupby(2 * cells[rows] + is_hit[rows]).cumcount().to_numpy()
        chosen[rows[place < sets[cells[rows]] * np.where(is_hit[rows], hits, controls)]] = True
    return chosen
