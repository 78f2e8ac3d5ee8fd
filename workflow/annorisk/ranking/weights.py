"""Scores as weights on p-values. All that shapes a chromosome's weights is learnt on the other chromosomes.

docs/discovery.md has the reasoning.
"""

from dataclasses import dataclass

import numpy as np

from annorisk.ranking.scan import DEVIATES, RANKS, UNSCORED, Scan

STRENGTHS = np.linspace(0, 1.5, 31)
LOWEST, HIGHEST = 0.1, 10.0
WEAKEST_PEAK = 3.0  # -log10 p
# A variant further below its peak, in -log10 p, could not overtake it with any weights.
PEAK_DEPTH = np.log10(HIGHEST / LOWEST)
MOST_FALSE_SHARE = 0.5
# The best weights are steeper than the peaks' enrichment: chance peaks dilute it, and power is not linear in log p.
STEEPER = 1.5
LEAST_EVIDENCE = 1.35  # the log likelihood ratio of a one-sided test at 5%
FEWEST_PEAKS = 10


@dataclass(frozen=True)
class Weights:
    """Each array has a row for every chromosome rank."""

    by_level: np.ndarray
    strength: np.ndarray
    """The log of the factor by which one standard deviation of the score raises the weight."""
    ld_cost: np.ndarray
    """What the weights were divided by, to make up for LD."""
    signals: np.ndarray
    """The peaks on other chromosomes that the strength was learnt from; 0 where there were too few."""

    def of(self, scan: Scan) -> np.ndarray:
        return self.by_level[scan.rank, scan.level]


@dataclass(frozen=True)
class _Peaks:
    """The variants with the smallest p in their surroundings, and what each strength would do to them."""

    rank: np.ndarray
    height: np.ndarray
    boost: np.ndarray
    """Peaks by strengths: the smallest p over the smallest weighted p."""
    size: np.ndarray
    """How many variants pass a threshold for each time that the peak does."""
    weighted_size: np.ndarray


def learn_weights(scan: Scan, threshold: float, gap_bp: int) -> Weights:
    candidates = _candidates(scan.counts)
    significant = -np.log10(threshold)
    peaks = _find_peaks(scan, candidates, significant, gap_bp // 2)
    tests = scan.counts.sum(axis=1)
    choice, ld_cost, signals = np.zeros(RANKS, int), np.ones(RANKS), np.zeros(RANKS, int)
    for rank in np.flatnonzero(scan.counts[:, :UNSCORED].any(axis=1)):
        elsewhere = peaks.rank != rank
        level = min(_signal_level(peaks.height[elsewhere], tests.sum() - tests[rank]), significant)
        strong, weak = elsewhere & (peaks.height >= level), elsewhere & (peaks.height < significant)
        if min(strong.sum(), weak.sum()) < FEWEST_PEAKS:
            continue
        costs = _ld_costs(peaks, weak)
        evidence = np.log(peaks.boost[strong] / costs).sum(axis=0)
        if evidence.max() >= LEAST_EVIDENCE:
            choice[rank] = min(round(STEEPER * evidence.argmax()), len(STRENGTHS) - 1)
            ld_cost[rank] = costs[choice[rank]]
        signals[rank] = strong.sum()
    return Weights(candidates[np.arange(RANKS), :, choice] / ld_cost[:, None], STRENGTHS[choice], ld_cost, signals)


def _candidates(counts: np.ndarray) -> np.ndarray:
    """Weights by chromosome, level and strength. Within a chromosome their mean is at most 1."""
    present = counts[:, :UNSCORED].any(axis=1)
    scored, tilt = counts[present, :UNSCORED, None], np.exp(np.outer(DEVIATES, STRENGTHS))
    for _ in range(4):  # Each round hands out again what the cap took in the last.
        mean = (scored * tilt).sum(axis=1, keepdims=True) / scored.sum(axis=1, keepdims=True)
        tilt = np.minimum(tilt / mean, (HIGHEST - LOWEST) / (1 - LOWEST))
    weights = np.ones((RANKS, UNSCORED + 1, len(STRENGTHS)))
    weights[present, :UNSCORED] = LOWEST + (1 - LOWEST) * tilt
    return weights


def _find_peaks(scan: Scan, candidates: np.ndarray, significant: float, reach_bp: int) -> _Peaks:
    rows = scan.in_order(scan.mlog10p >= WEAKEST_PEAK - PEAK_DEPTH)
    site, height = scan.site[rows], np.minimum(scan.mlog10p[rows], 1e6)
    tall = np.flatnonzero(height >= WEAKEST_PEAK)
    tops = tall[_highest_around(site[tall], height[tall], reach_bp)]

    first, end = _surroundings(site, site[tops], reach_bp)
    peak = np.repeat(np.arange(len(tops)), end - first)
    member = np.arange(len(peak)) + (end - np.cumsum(end - first))[peak]
    # Between variants in LD, log p scatters in proportion to z: bring each peak to the height of the threshold.
    depth = (height[tops][peak] - height[member]) * np.sqrt(significant / height[tops])[peak]
    close = depth <= PEAK_DEPTH
    member, closeness = rows[member[close]], 10 ** -depth[close]
    starts = np.searchsorted(peak[close], np.arange(len(tops)))
    weighted = candidates[scan.rank[member], scan.level[member]] * closeness[:, None]
    sizes = (np.add.reduceat(values, starts) for values in (closeness, weighted))
    return _Peaks(scan.rank[rows[tops]], height[tops], np.maximum.reduceat(weighted, starts), *sizes)


def _surroundings(site: np.ndarray, centres: np.ndarray, reach_bp: int) -> tuple[np.ndarray, np.ndarray]:
    return np.searchsorted(site, centres - reach_bp), np.searchsorted(site, centres + reach_bp, side="right")


def _highest_around(site: np.ndarray, height: np.ndarray, reach_bp: int) -> np.ndarray:
    untied = np.argsort(np.argsort(height, kind="stable"))
    bounds = np.column_stack(_surroundings(site, site, reach_bp)).ravel()
    return untied == np.maximum.reduceat(np.append(untied, 0), bounds)[::2]


def _signal_level(heights: np.ndarray, tests: int) -> float:
    """The lowest height above which chance explains at most `MOST_FALSE_SHARE` of the peaks."""
    falling = np.sort(heights)[::-1]
    believable = tests * 10**-falling <= MOST_FALSE_SHARE * np.arange(1, len(falling) + 1)
    return falling[believable].min(initial=np.inf)


def _ld_costs(peaks: _Peaks, weak: np.ndarray) -> np.ndarray:
    """For each strength, how many times more false loci weights of mean 1 would let through, and at least 1.

    A block of LD passes if its best weighted variant does, and a lone variant costs more than one of a block.
    Dividing by the mean weight of the peaks' variants cancels the excess of true signal among high scores.
    """
    mean_weight = peaks.weighted_size[weak].sum(axis=0) / peaks.size[weak].sum()
    return np.maximum(peaks.boost[weak].mean(axis=0) / mean_weight, 1)
