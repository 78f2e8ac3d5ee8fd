"""Reproduce the simulation figures of docs/discovery.md.

    python benchmarks/validate_discovery.py '1000g/EUR.{chrom}.bed' --figure docs/discovery-gain.png

The panel is any genotype file that annorisk reads, with `{chrom}` in its path.
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import log_ndtr

from annorisk.formats.genotypes import open_genotypes
from annorisk.formats.genotypes.base import Block
from annorisk.formats.store import write_table
from annorisk.ranking.loci import chain, fdr_threshold
from annorisk.ranking.scan import Scan
from annorisk.ranking.weights import learn_weights
from annorisk.report import style
from annorisk.simulate.scans import BLOCK, FalseLoci, LdBlocks, simulate_scores
from annorisk.variants.chromosomes import AUTOSOMES

# The method was developed on seeds below 100.
FIRST_SEED = 101
ALPHA = FDR = 0.05
GAP_BP = 500_000
RUNS_AT_ONCE = 20
# The true weights are each variant's chance of being causal, to whichever of these powers finds most over all runs.
POWERS = (1.0, 1.25, 1.5)


@dataclass(frozen=True)
class Scenario:
    enrichment: float
    """The log of the factor by which a standard deviation of the score raises the chance of being causal."""
    causal: int = 800
    effect: float = 3.0
    """The standard deviation of the causal variants' expected z."""
    ld_share: float = 0.3
    dense: bool = False
    """Add perfect proxies with scores of their own, as imputation does."""


SCENARIOS = {
    "no signal": Scenario(0, causal=0),
    "useless": Scenario(0, ld_share=0),
    "LD alone": Scenario(0),
    **{f"enrichment {enrichment}": Scenario(enrichment) for enrichment in (0.35, 0.55, 0.75, 1.0)},
    "polygenic": Scenario(0.55, causal=3_000, effect=2.0),
    "few loci, useless": Scenario(0, causal=200, ld_share=0),
    "few loci": Scenario(0.75, causal=200),
    "low LD favoured": Scenario(0.75, ld_share=-0.5),
    "dense": Scenario(0.75, dense=True),
}


class Trials:
    def __init__(self, blocks: LdBlocks, seed: int) -> None:
        self.blocks, self.seed = blocks, seed
        self.panel = Scan.of(blocks.variants.assign(mlog10p=0.0, percentile=0.0))
        self.ld_score, self.false_loci = blocks.ld_scores(), FalseLoci(blocks, np.random.default_rng(seed))
        # What 5e-8 is to the whole genome: the threshold at which the plain test uses up all of its error.
        flat = np.full(len(self.panel), ALPHA / len(self.panel))
        self.threshold = flat[0] * brentq(lambda factor: self.false_loci.at(factor * flat) - ALPHA, 1, 20, xtol=1e-4)

    def of(self, scenario: Scenario, runs: int) -> Iterator[dict[str, float]]:
        rng = np.random.default_rng([self.seed, list(SCENARIOS.values()).index(scenario)])
        copies = 1 + rng.poisson(2 * self.ld_score / self.ld_score.mean() * scenario.dense)
        source = np.repeat(np.arange(len(copies)), copies)
        panel = self.panel
        layout = Scan(panel.rank[source], panel.pos[source], panel.site[source], np.empty(0), np.empty(0))
        for first in range(0, runs, RUNS_AT_ONCE):
            drawn = [self._draw(rng, scenario, source) for _ in range(min(RUNS_AT_ONCE, runs - first))]
            for (scores, causal, _), z in zip(drawn, self.blocks.z_scores([run[2] for run in drawn]), strict=True):
                percentile = np.empty(len(scores), np.float32)
                percentile[np.argsort(scores)] = np.linspace(0, 100, len(scores))
                mlog10p = -(log_ndtr(-abs(z)) + np.log(2)) / np.log(10)
                scan = replace(layout, mlog10p=mlog10p[source], percentile=percentile)
                yield self._outcome(scan, np.exp(scenario.enrichment * scores), causal, source)

    def _draw(self, rng: np.random.Generator, scenario: Scenario, source: np.ndarray) -> tuple[np.ndarray, ...]:
        scores = simulate_scores(rng, self.panel.site[source], self.ld_score[source], scenario.ld_share)
        chance = np.exp(scenario.enrichment * scores)
        causal = rng.choice(len(scores), scenario.causal, p=chance / chance.sum())
        return scores, causal, self.blocks.trait(rng, source[causal], rng.normal(0, scenario.effect, len(causal)))

    def _outcome(self, scan: Scan, chance: np.ndarray, causal: np.ndarray, source: np.ndarray) -> dict[str, float]:
        learnt = learn_weights(scan, self.threshold, GAP_BP)
        weights = learnt.of(scan)
        near = np.flatnonzero(scan.mlog10p > 2)
        p, site = 10 ** -scan.mlog10p[near].astype(float), scan.site[near]
        has_cause = np.isin(source[near] // BLOCK, source[causal] // BLOCK)

        def loci(passing: np.ndarray) -> tuple[int, int]:
            """The true and the false ones."""
            locus = chain(site[passing], GAP_BP)
            true = len(np.unique(locus[has_cause[passing]]))
            return true, len(np.unique(locus)) - true

        def error(weights: np.ndarray) -> float:
            best_copy = np.maximum.reduceat(weights, np.flatnonzero(np.diff(source, prepend=-1)))
            return self.false_loci.at(self.threshold * best_copy)

        outcome = {"strength": learnt.strength[scan.counts.any(axis=1)].mean()}
        outcome["auc"] = scan.percentile[causal].mean() / 100 if len(causal) else np.nan
        outcome["plain"], outcome["plain_false"] = loci(p <= self.threshold)
        outcome["weighted"], outcome["weighted_false"] = loci(p / weights[near] <= self.threshold)
        outcome["error"] = outcome["error_ignoring_ld"] = ALPHA
        if learnt.strength.any():
            outcome |= {"error": error(weights), "error_ignoring_ld": error(weights * learnt.ld_cost[scan.rank])}
        for power in POWERS if chance.std() else ():
            true = chance**power / np.mean(chance**power)
            true /= max(error(true) / ALPHA, 1)
            outcome[f"true {power}"] = loci(p / true[near] <= self.threshold)[0]
        counters: dict[str, Callable[[np.ndarray], int]] = {
            "fdr": lambda passing: sum(loci(passing)),
            "fdr_of_variants": lambda passing: int(passing.sum()),
        }
        for name, count in counters.items():
            true, false = loci(p / weights[near] <= fdr_threshold(p / weights[near], count, len(scan), FDR))
            outcome[name] = false / max(true + false, 1)
        return outcome


def summary(runs: pd.DataFrame) -> dict[str, float]:
    mean = runs.mean()
    plain = mean["plain"] or np.nan
    gain, true_gain = mean["weighted"] / plain - 1, mean.filter(like="true ").max() / plain - 1
    return {
        "runs": len(runs),
        **mean[["auc", "plain", "strength"]],
        "gain": gain,
        "gain_se": (runs["weighted"] - runs["plain"]).sem() / plain,
        "true_gain": true_gain,
        "share_of_true": gain / true_gain,
        "proportional_gain": mean.get("true 1.0", np.nan) / plain - 1,
        "plain_runs_with_false": (runs["plain_false"] > 0).sum(),
        "weighted_runs_with_false": (runs["weighted_false"] > 0).sum(),
        **mean[["error", "error_ignoring_ld", "fdr", "fdr_of_variants"]],
    }


def draw_gain(table: pd.DataFrame, path: Path) -> None:
    rows = table[table["scenario"].str.match("useless|enrichment")]
    figure, grid = style.new_figure(width=4.2, height=2.7)
    axes = grid[0, 0]
    axes.plot(rows["auc"], 100 * rows["true_gain"].fillna(0), "s--", color=style.GREY, label="True weights")
    axes.errorbar(rows["auc"], 100 * rows["gain"], 196 * rows["gain_se"], fmt="o-", label="Learnt weights")
    axes.axhline(0, **style.GUIDE)
    axes.set(xlabel="AUC of the scores for causal variants", ylabel="More loci (%)", title="Simulated GWAS on real LD")
    axes.legend()
    figure.savefig(path, metadata={"Software": None})


def chromosomes_of(pattern: str) -> Iterator[Block]:
    for chrom in AUTOSOMES:
        if (path := Path(pattern.format(chrom=chrom))).exists():
            sites, calls = zip(*open_genotypes(path).blocks(chrom), strict=True)
            yield pd.concat(sites), np.concatenate(calls)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("panel")
    parser.add_argument("--scenarios", nargs="+", choices=SCENARIOS, default=list(SCENARIOS))
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--seed", type=int, default=FIRST_SEED)
    parser.add_argument("--output", type=Path, default=Path("results/discovery_validation.tsv"))
    parser.add_argument("--figure", type=Path)
    options = parser.parse_args()

    trials = Trials(LdBlocks.of(chromosomes_of(options.panel)), options.seed)
    print(f"{len(trials.panel):,} variants; the plain test has an error of {ALPHA} at p = {trials.threshold:.3g}")
    rows = []
    for name in options.scenarios:
        rows.append({"scenario": name} | summary(pd.DataFrame(trials.of(SCENARIOS[name], options.runs))))
        print(pd.DataFrame(rows[-1:]).round(4).to_string(index=False, header=len(rows) == 1), flush=True)
    write_table(pd.DataFrame(rows).round(4), options.output)
    if options.figure:
        draw_gain(pd.DataFrame(rows), options.figure)


if __name__ == "__main__":
    main()
