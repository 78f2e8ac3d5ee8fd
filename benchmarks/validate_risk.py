"""Reproduce the simulation figures of docs/risk-methods.md.

    python benchmarks/validate_risk.py effects null ancestry --real GENOTYPES VARIANTS SAMPLES

Each scenario trains on 697 people and tests on others. `--real` names 1000 Genomes exons: a VCF, its table of
genes and consequences, and a table of `sample` and `superpopulation`. Two scenarios need them.
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LassoCV

from annorisk.config.cohorts import Analysis
from annorisk.formats.genotypes import open_genotypes
from annorisk.formats.store import write_table
from annorisk.risk.accuracy import accuracy_table
from annorisk.risk.calls import Calls
from annorisk.risk.fits import fit_covariates
from annorisk.risk.people import People
from annorisk.risk.protocols import run_trial
from annorisk.risk.training import Training
from annorisk.simulate.cohort import Exome, annotated, plant_effects, simulate_exome, simulate_phenotypes
from annorisk.simulate.cohort_files import real_exome

TRAINING_PEOPLE, NEW_PEOPLE = 697, 5_000
TRAINING_REPLICATES, TEST_REPLICATES = 50, 20
# `adjusted` was developed on seeds below 100.
FIRST_SEED = 101
RULES = ("adjusted", "eb", "web", "jc")
EVERY_MODEL = (*RULES, "forest", "network1", "network2")

Real = tuple[Path, Path, Path] | None


@dataclass(frozen=True)
class Case:
    training: People
    test: People
    models: tuple[str, ...]
    oracle: np.ndarray | None = None
    name: str = ""
    missingness_p: float = Analysis().missingness_p


def gaw17(
    exome: Exome,
    others: Calls,
    truth: pd.DataFrame | None,
    random: np.random.Generator,
    models: tuple[str, ...],
    replicates: int = TRAINING_REPLICATES,
) -> Case:
    training = simulate_phenotypes(exome.variants, exome.calls, truth, random, replicates)
    test = simulate_phenotypes(exome.variants, others, truth, random, TEST_REPLICATES)
    return Case(training.people, test.people, models, test.oracle)


def effects(random: np.random.Generator, real: Real) -> Iterator[Case]:
    exome = simulate_exome(random)
    yield gaw17(exome, exome.new_people(NEW_PEOPLE, random), plant_effects(exome, random), random, (*RULES, "lasso"))


def harder(random: np.random.Generator, real: Real) -> Iterator[Case]:
    """Where the design is less kind to a rule that pools a gene's variants, or holds less information."""
    exome = simulate_exome(random)
    others, truth, models = exome.new_people(NEW_PEOPLE, random), plant_effects(exome, random), ("adjusted", "lasso")
    sign = random.choice([-1, 1], len(truth))
    mixed = truth.assign(effect=sign * truth["effect"], in_smokers=sign * truth["in_smokers"])
    yield replace(gaw17(exome, others, mixed, random, models), name="both signs")
    table = exome.variants.table
    shuffled = replace(exome, variants=exome.variants.of(table.assign(gene=random.permutation(table["gene"]))))
    yield replace(gaw17(shuffled, others, truth, random, models), name="genes shuffled")
    yield replace(gaw17(exome, others, truth, random, models, replicates=1), name="one replicate")


def real_effects(random: np.random.Generator, real: Real) -> Iterator[Case]:
    exome, others, _ = _real_people(real, random)
    yield gaw17(exome, others, plant_effects(exome, random), random, ("adjusted", "lasso"))


def null(random: np.random.Generator, real: Real) -> Iterator[Case]:
    exome = simulate_exome(random)
    yield gaw17(exome, exome.new_people(NEW_PEOPLE, random), None, random, EVERY_MODEL)


def real_null(random: np.random.Generator, real: Real) -> Iterator[Case]:
    exome, others, _ = _real_people(real, random)
    yield gaw17(exome, others, None, random, EVERY_MODEL)


def ancestry(random: np.random.Generator, real: Real) -> Iterator[Case]:
    """No variant has an effect, but 45% of Africans are cases and 25% of the others."""
    exome, others, african = _real_people(real, random)

    def cohort(calls: Calls, is_african: np.ndarray, replicates: int) -> People:
        status = random.random((replicates, len(is_african))) < np.where(is_african, 0.45, 0.25)
        return People(exome.variants, calls, status.astype(np.int8), {}, np.arange(len(is_african)))

    training = cohort(exome.calls, african[:TRAINING_PEOPLE], TRAINING_REPLICATES)
    yield Case(training, cohort(others, african[TRAINING_PEOPLE:], TEST_REPLICATES), (*RULES, "forest"))


def missingness(random: np.random.Generator, real: Real) -> Iterator[Case]:
    """No variant has an effect, but cases lack more calls, in training and test alike."""
    exome = simulate_exome(random, variants=6_000, genes=800)
    case = gaw17(exome, exome.new_people(NEW_PEOPLE, random), None, random, EVERY_MODEL, replicates=1)
    for in_cases, in_controls in ((0.02, 0.005), (0.1, 0.01)):
        training, test = (
            lose_calls(people.in_replicates(np.arange(1)), in_cases, in_controls, random)
            for people in (case.training, case.test)
        )
        name = f"{in_cases:.1%} against {in_controls:.1%}"
        yield Case(training, test, EVERY_MODEL, name=name)
    yield Case(training, test, EVERY_MODEL, name=f"{name}, no filter", missingness_p=0)


def weights(random: np.random.Generator, real: Real) -> Iterator[Case]:
    """Variant weights that tell causal variants from others with an AUC of 0.76, or not at all."""
    exome = simulate_exome(random)
    others, truth = exome.new_people(NEW_PEOPLE, random), plant_effects(exome, random)
    priors = {"enriched": annotated(exome, truth, 1.0, random), "noise": annotated(exome, truth, 0.0, random)}
    for replicates in (5, TRAINING_REPLICATES):
        case = gaw17(exome, others, truth, random, ("adjusted", "eb"), replicates)
        for name, known in ({"none": exome} | priors).items():
            training = replace(case.training, variants=known.variants)
            yield replace(case, training=training, name=f"{name}, {replicates} replicates")


SCENARIOS: dict[str, Callable[[np.random.Generator, Real], Iterator[Case]]] = {
    scenario.__name__: scenario
    for scenario in (effects, harder, real_effects, null, real_null, ancestry, missingness, weights)
}


def lose_calls(people: People, in_cases: float, in_controls: float, random: np.random.Generator) -> People:
    rate = np.where(people.status[0], in_cases, in_controls)[:, None]
    missing = sparse.csc_array(random.random(people.calls.shape, np.float32) < rate, dtype=np.int8)
    return replace(people, calls=Calls(people.calls.minor - people.calls.minor * missing, missing))


def lasso_scores(training: Training, test: People) -> np.ndarray:
    """The rule to beat: a non-negative lasso of mean residuals on non-synonymous counts and their gene totals."""
    baseline, changing = fit_covariates(training).scores["covariates"], training.variants.changes_protein
    totals = (training.gene_weights(changing) != 0).astype(float)
    p, encoded = expit(baseline(training.encode(training.people))), training.encode(test)
    seen, new = (sparse.hstack([part[:, changing], part @ totals]) for part in (training.dosage, encoded.dosage))
    lasso = LassoCV(positive=True, alphas=20, eps=0.03, tol=1e-3).fit(seen, (training.status - p).mean(axis=0))
    return baseline(encoded) + lasso.predict(new) / np.mean(p * (1 - p))


def measure(case: Case, seed: int) -> pd.DataFrame:
    training = Training(case.training, Analysis(trees=100, missingness_p=case.missingness_p), seed)
    trial = run_trial(training, case.test, [model for model in case.models if model != "lasso"])
    outside = {"lasso": lasso_scores(training, case.test) if "lasso" in case.models else None, "oracle": case.oracle}
    for model, scores in outside.items():
        if scores is not None:
            trial.scores[model, "both"], trial.facts[model] = scores, {}
    return accuracy_table([trial]).assign(case=case.name, seed=seed)


def summarise(results: pd.DataFrame) -> pd.DataFrame:
    groups = results.assign(above_zero=results["gain_low"] > 0).groupby(["case", "model", "features"], sort=False)
    return groups.agg(
        auc=("auc", "mean"),
        lowest=("auc", "min"),
        highest=("auc", "max"),
        gain=("gain", "mean"),
        gain_se=("gain", "sem"),
        worst_gain=("gain", "min"),
        intervals_above_zero=("above_zero", "sum"),
    )


@cache
def _read_real(genotypes: Path, genes: Path, samples: Path) -> tuple[Exome, np.ndarray]:
    names = open_genotypes(genotypes).samples
    population = pd.read_csv(samples, sep="\t", index_col="sample")["superpopulation"][names]
    return real_exome(genotypes, genes), (population == "AFR").to_numpy()


def _real_people(real: Real, random: np.random.Generator) -> tuple[Exome, Calls, np.ndarray]:
    """The training people, the others, and who is African of both in turn."""
    if real is None:
        raise SystemExit("This scenario needs --real.")
    everyone, african = _read_real(*real)
    order = random.permutation(len(african))
    return *everyone.split(order, TRAINING_PEOPLE), african[order]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenarios", nargs="+", choices=SCENARIOS)
    parser.add_argument("--real", nargs=3, type=Path)
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--output", type=Path, default=Path("results/risk_validation"))
    options = parser.parse_args()
    for name in options.scenarios:
        results = pd.concat(
            measure(case, seed)
            for seed in range(FIRST_SEED, FIRST_SEED + options.runs)
            for case in SCENARIOS[name](np.random.default_rng(seed), tuple(options.real or ()) or None)
        )
        write_table(results, options.output / f"{name}.tsv")
        print(f"\n{name}\n{summarise(results).round(4).to_string()}", flush=True)


if __name__ == "__main__":
    main()
