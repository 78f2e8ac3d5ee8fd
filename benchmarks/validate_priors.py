"""Reproduce the figures on credible sets in docs/exports.md.

    python benchmarks/validate_priors.py PANEL.21.bed PANEL.22.bed --loci 4000 --susie 300

Each simulated locus has the real LD of neighbouring variants, simulated annotations, and one causal variant that the
annotations favour. The model for priors learns from other loci, through the code that the workflow runs.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np
import pandas as pd
from scipy.special import logit, softmax

from annorisk.evaluation.fitted import FittedModel
from annorisk.formats.genotypes import open_genotypes
from annorisk.ranking.prior_model import calibrated_model
from annorisk.ranking.priors import Calibration
from annorisk.ranking.weighing import weights_of

VARIANTS = 100
LEVEL = 0.95
SIGNAL = 6.0  # the standard deviation of a causal variant's expected z
SIGNIFICANT = 5.45
SHARES = np.array([0.03, 0.08, 0.15, 0.2, 0.3, 0.3])
LOG_ENRICHMENT = np.log([8, 4, 2.5, 1.5, 1, 1])
SUSIE = """
loci <- as.integer(commandArgs(TRUE)[1])
size <- as.integer(commandArgs(TRUE)[2])
priors <- as.integer(commandArgs(TRUE)[3])
numbers <- file("loci", "rb")
for (locus in seq_len(loci)) {
  R <- matrix(readBin(numbers, "double", size^2), size); z <- readBin(numbers, "double", size)
  for (prior in seq_len(priors)) {
    fit <- susieR::susie_rss(z, R, n = 1e5, L = 3, prior_weights = readBin(numbers, "double", size))
    cat(unlist(fit$sets$cs) - 1, "\\n")
  }
}
"""


@dataclass
class Locus:
    ld: np.ndarray
    annotations: np.ndarray
    causal: int
    z: np.ndarray


def standardised_genotypes(paths: Sequence[Path]) -> list[np.ndarray]:
    """For each file, its common variants by people, scaled so that products are correlations."""
    chromosomes = []
    for path in paths:
        calls = np.concatenate([calls for _, calls in open_genotypes(path).blocks()])
        calls = calls[(calls >= 0).all(axis=1) & (abs(calls.mean(axis=1) - 1) < 0.98)].astype(np.float32)
        calls -= calls.mean(axis=1, keepdims=True)
        chromosomes.append(calls / np.linalg.norm(calls, axis=1, keepdims=True))
    return chromosomes


def annotated_locus(strength: float, rng: np.random.Generator) -> tuple[np.ndarray, int]:
    """Annotations, and a causal variant that they favour with this `strength`."""
    annotations = (rng.random((VARIANTS, len(SHARES))) < SHARES).astype(np.float32)
    return annotations, int(rng.choice(VARIANTS, p=softmax(strength * annotations @ LOG_ENRICHMENT)))


def significant_loci(genotypes: list[np.ndarray], count: int, strength: float, rng: np.random.Generator) -> list[Locus]:
    loci: list[Locus] = []
    while len(loci) < count:
        chromosome = genotypes[rng.integers(len(genotypes))]
        start = rng.integers(len(chromosome) - VARIANTS)
        window = chromosome[start : start + VARIANTS].astype(float)
        annotations, causal = annotated_locus(strength, rng)
        z = window @ (SIGNAL * rng.normal() * window[causal] + rng.normal(size=window.shape[1]))
        if abs(z).max() > SIGNIFICANT:
            loci.append(Locus(window @ window.T, annotations, causal, z))
    return loci


def trained_model(strength: float, rng: np.random.Generator, hits: int = 500) -> FittedModel:
    """From each locus's causal variant and ten of its others."""
    rows = []
    for _ in range(hits):
        annotations, causal = annotated_locus(strength, rng)
        rows.append(annotations[[causal, *rng.choice(np.delete(np.arange(VARIANTS), causal), 10, replace=False)]])
    folds = np.repeat(np.arange(hits) % 5 + 1, 11)
    variants = pd.DataFrame({"chrom": folds.astype(str), "fold": folds, "label": np.tile([1] + [0] * 10, hits)})
    features = pd.DataFrame(np.concatenate(rows)).add_prefix("track")
    return calibrated_model({"tracks": features}, variants, "simulated", [("tracks", "elastic_net")])


def priors_for(loci: list[Locus], model: FittedModel) -> dict[str, np.ndarray]:
    """Loci by variants: no priors, the exported weights, and the model's odds as they are."""
    features = pd.DataFrame(np.concatenate([locus.annotations for locus in loci])).add_prefix("track")
    scores = model.score(features, pd.DataFrame({"chrom": "22"}, features.index), common_scale=True).to_numpy()
    priors = {"uniform": np.ones(len(scores)), "exported": weights_of(scores, model), "raw odds": np.exp(logit(scores))}
    return {name: weights.reshape(len(loci), VARIANTS) for name, weights in priors.items()}


def overstated(loci: list[Locus], model: FittedModel, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """Priors from a model whose log odds are four times what its own hits warrant."""
    held_out = [annotated_locus(1, rng) for _ in range(500)]
    rows = [Locus(np.empty(0), annotations, causal, np.empty(0)) for annotations, causal in held_out]
    labels = np.eye(VARIANTS, dtype=int)[[locus.causal for locus in rows]].ravel()
    calibration = Calibration.of(4 * np.log(priors_for(rows, model)["raw odds"]).ravel(), labels)
    priors = priors_for(loci, model)
    scores = 4 * np.log(priors["raw odds"])
    return priors | {"exported": calibration.weights(scores), "raw odds": np.exp(scores)}


def single_effect_sets(loci: list[Locus], priors: np.ndarray) -> list[np.ndarray]:
    """The exact posterior of one causal variant, and the fewest variants that hold `LEVEL` of it."""
    z = np.array([locus.z for locus in loci])
    posterior = softmax(z**2 / 2 * SIGNAL**2 / (1 + SIGNAL**2) + np.log(priors), axis=1)
    orders = np.argsort(-posterior, axis=1)
    sizes = (np.take_along_axis(posterior, orders, axis=1).cumsum(axis=1) < LEVEL).sum(axis=1) + 1
    return [order[:size] for order, size in zip(orders, sizes, strict=True)]


def susie_sets(loci: list[Locus], priors: list[np.ndarray]) -> list[list[np.ndarray]]:
    """For each prior and locus, the variants in susieR's credible sets."""
    with tempfile.TemporaryDirectory() as folder:
        parts = (
            part
            for at, locus in enumerate(loci)
            for part in (locus.ld.ravel(), locus.z, *(each[at] for each in priors))
        )
        np.concatenate(list(parts)).tofile(Path(folder, "loci"))
        Path(folder, "susie.R").write_text(SUSIE)
        command = ["Rscript", "susie.R", *map(str, (len(loci), VARIANTS, len(priors)))]
        lines = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout.splitlines()
    sets = [np.array(line.split(), int) for line in lines]
    return [sets[at :: len(priors)] for at in range(len(priors))]


def measured(loci: list[Locus], sets: list[np.ndarray]) -> dict[str, float]:
    found = [(locus, members) for locus, members in zip(loci, sets, strict=False) if len(members)]
    coverage = fmean(locus.causal in members for locus, members in found)
    return {"loci": len(found), "size": fmean(len(members) for _, members in found), "coverage": coverage}


def scenarios(
    genotypes: list[np.ndarray], count: int, seed: int = 1
) -> Iterator[tuple[str, list[Locus], dict[str, np.ndarray]]]:
    rng = np.random.default_rng(seed)
    models = {strength: trained_model(strength, rng) for strength in (0, 1, 3)}
    loci = {strength: significant_loci(genotypes, count, strength, rng) for strength in (0, 1, 3)}
    for name, trained, true in (
        ("useful", 1, 1),
        ("very useful", 3, 3),
        ("useless", 0, 0),
        ("trained on stronger hits", 3, 1),
        ("sure, but useless for the trait", 3, 0),
    ):
        yield name, loci[true], priors_for(loci[true], models[trained])
    yield "log odds overstated fourfold", loci[1], overstated(loci[1], models[1], rng)


def validate(genotypes: list[np.ndarray], count: int, with_susie: int = 0) -> pd.DataFrame:
    rows = []
    for scenario, loci, priors in scenarios(genotypes, count):
        sets = {("single effect", name): single_effect_sets(loci, weights) for name, weights in priors.items()}
        if with_susie:
            uniform, exported = susie_sets(loci[:with_susie], [priors["uniform"], priors["exported"]])
            sets |= {("susieR", "uniform"): uniform, ("susieR", "exported"): exported}
        rows += [
            {"method": method, "scenario": scenario, "prior": prior} | measured(loci, each)
            for (method, prior), each in sets.items()
        ]
    return pd.DataFrame(rows).sort_values("method", kind="stable")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("genotypes", nargs="+", type=Path, help="a file a chromosome")
    parser.add_argument("--loci", type=int, default=4000)
    parser.add_argument("--susie", type=int, default=0, help="how many of the loci susieR also fine-maps")
    options = parser.parse_args()
    table = validate(standardised_genotypes(options.genotypes), options.loci, options.susie)
    print(table.round(3).to_string(index=False))
