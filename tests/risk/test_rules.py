"""The rules and comparators on cohorts with a planted truth."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, sparse, stats

from annorisk.config.cohorts import Analysis
from annorisk.risk.accuracy import accuracy_table
from annorisk.risk.adjusted import fit_adjusted
from annorisk.risk.calls import Calls
from annorisk.risk.comparators import network_loss
from annorisk.risk.gene_count import fit_published
from annorisk.risk.gene_scores import gene_scores
from annorisk.risk.people import People, Variants
from annorisk.risk.protocols import run_protocol, run_trial
from annorisk.risk.sampler_kernel import sweep
from annorisk.risk.shrinkage import shrink
from annorisk.risk.training import Training
from annorisk.simulate.cohort import annotated, simulate_exome, simulate_phenotypes

QUICK = Analysis(sweeps=200, trees=40)


def one_gene(counts):
    """`counts` is people × variants."""
    calls, _ = Calls.from_alt_counts(np.array(counts, np.int8).T.copy())
    columns = {"chrom": "1", "pos": range(calls.shape[1]), "gene": "G", "consequence": "unknown", "prior": np.nan}
    return Variants.of(pd.DataFrame(columns)), calls


def results(training, test, models, settings=QUICK):
    return accuracy_table([run_trial(Training(training, settings, 1), test, models)]).set_index(["model", "features"])


@pytest.mark.parametrize("counts", [[(1, 1), (0, 2), (0, 0), (0, 0)], [(1, 1), (2, 2), (2, 0), (2, 0)]])
def test_gene_scores_count_minor_alleles(counts):
    assert gene_scores(*one_gene(counts)).toarray().ravel() == pytest.approx([5.0893, 4.1312, 0, 0], abs=5e-5)


def test_a_missing_call_counts_as_its_mean():
    scores = gene_scores(*one_gene([[1], [-1], [0]])).toarray().ravel()
    assert scores == pytest.approx(np.array([1, 0.5, 0]) / np.sqrt(0.25 * 0.75))


@pytest.mark.parametrize("rule", ["eb", "jc"])
def test_a_published_rule_equals_its_formula(small, rule):
    people = replace(small.people.in_replicates(np.arange(1)), covariates={})
    y, counts, variants = people.status[0] == 1, people.calls.dense(), people.variants
    p = counts.mean(axis=0) / 2
    counts, p = np.where(p > 0.5, 2 - counts, counts), np.minimum(p, 1 - p)

    def standardised(included):
        x = (counts * included / np.sqrt(p * (1 - p))) @ np.eye(len(variants.genes))[variants.gene]
        varies, w, delta = x.std(axis=0) > 0, np.zeros(x.shape), np.zeros(x.shape[1])
        x = x[:, varies]
        sd = np.sqrt((y.sum() * x[y].var(axis=0) + (~y).sum() * x[~y].var(axis=0)) / 498)
        w[:, varies] = (x - (x[y].mean(axis=0) + x[~y].mean(axis=0)) / 2) / sd
        delta[varies] = shrink(stats.norm.ppf(stats.t.cdf(stats.ttest_ind(x[y], x[~y]).statistic, 498)))
        return w, delta

    if rule == "eb":
        w, delta = standardised(True)
        terms, strength = w * delta, delta**2
    else:
        (wn, dn), (ws, ds) = standardised(variants.changes_protein), standardised(variants.is_synonymous)
        r = np.array([np.corrcoef(a, b)[0, 1] if a.any() and b.any() else 0 for a, b in zip(wn.T, ws.T, strict=True)])
        bn, bs = (dn - r * ds) / (1 - r**2), (ds - r * dn) / (1 - r**2)
        terms, strength = wn * bn + ws * bs, bn * dn + bs * ds
    expected = terms[:, np.argsort(-strength)[:10]].sum(axis=1) / np.sqrt(150 * 350 / 500) + np.log(150 / 350)
    training = Training(people, Analysis(genes=10), 1)
    assert fit_published(rule, training).scores["genes"](training.encode(people))[0] == pytest.approx(expected)


def test_the_chain_samples_the_exact_posterior():
    """One gene of two correlated variants has five states, whose probabilities have a closed form."""
    random = np.random.default_rng(2)
    x = random.binomial(1, 0.4, (25, 1)) * random.binomial(1, 0.8, (25, 2)).astype(float)
    y, basis = 0.6 * x[:, 0] + random.normal(size=25), np.full((25, 1), 0.2)
    centred, mean, spread, inclusion = x - x.mean(axis=0), 0.5, 0.6, np.array([0.3, 0.6])

    weights, means = [0.7 * stats.multivariate_normal(np.zeros(25)).pdf(y)], [np.zeros(2)]
    for acting in map(np.array, product([0, 1], repeat=2)):
        part = centred * acting
        covariance = np.eye(25) + spread**2 * part @ part.T
        chance = 0.3 * np.prod(np.where(acting, inclusion, 1 - inclusion))
        weights.append(chance * stats.multivariate_normal(mean * part.sum(axis=1), covariance).pdf(y))
        means.append(mean * acting + spread**2 * part.T @ np.linalg.solve(covariance, y - mean * part.sum(axis=1)))
    weights = np.array(weights) / sum(weights)

    columns = sparse.csc_array(x)
    data = (columns.indptr.astype(np.uint64), columns.indices.astype(np.uint32), columns.data, x.T @ basis)
    prior = (np.array([0, 2]), np.log([0.3 / 0.7]), np.array([mean]), np.array([spread]), np.ones(2), inclusion, 1.0)
    state, visited = (np.zeros(1, bool), np.zeros(2), y.copy(), basis.T @ y), []
    for _ in range(30_000):
        sweep(*data, (centred**2).sum(axis=0), *prior, random.random(3), random.normal(size=2), *state)
        visited.append([state[0][0], *state[1]])
    assert np.mean(visited, axis=0) == pytest.approx([1 - weights[0], *weights @ means], abs=0.015)


def test_adjusted_closes_half_the_gap_to_the_oracle(small):
    training = Training(small.people, QUICK, 1)
    trial = run_trial(training, small.new.people, ["adjusted", "eb"])
    trial.scores["oracle", "both"], trial.facts["oracle"] = small.new.oracle, {}
    gain = accuracy_table([trial]).query("features == 'both'").set_index("model")["gain"]
    assert gain["adjusted"] > gain["oracle"] / 2 > gain["eb"]
    assert set(trial.rankings["adjusted"]["gene"].nlargest(5).index) <= set(small.truth["gene"])


def test_variants_unseen_in_training_count_through_their_gene(small):
    gene = fit_adjusted(Training(small.people, QUICK, 1)).ranking["gene"].idxmax()
    table = pd.concat([small.exome.variants.table, small.exome.variants.table[:3]], ignore_index=True)
    table.loc[3_000:, ["gene", "consequence"]] = [[gene, "nonsynonymous"], [gene, "synonymous"], ["NEW", "lof"]]
    calls = Calls.joined([small.people.calls, Calls.complete(sparse.csc_array((500, 3), dtype=np.int8))])
    people = replace(small.people, variants=Variants.of(table), calls=calls)
    missense, silent, elsewhere = fit_adjusted(Training(people, QUICK, 1)).predictor.genetic[-3:]
    assert missense > 0.1 and 0 <= silent < missense / 3 and elsewhere == 0


def test_variant_weights_help_and_noise_does_no_harm(small):
    def area(shift):
        known = annotated(small.exome, small.truth, shift, np.random.default_rng(3)) if shift is not None else None
        people = small.people.in_replicates(np.arange(6))
        people = replace(people, variants=known.variants) if known else people
        return results(people, small.new.people, ["adjusted"]).loc[("adjusted", "both"), "auc"]

    assert area(2.0) - 0.003 > area(None) < area(0.0) + 0.003


def test_without_effects_genes_score_only_on_the_same_people():
    random = np.random.default_rng(4)
    exome = simulate_exome(random, 300, 6_000, 1_100)
    people = simulate_phenotypes(exome.variants, exome.calls, None, random, 60).people
    new = simulate_phenotypes(exome.variants, exome.new_people(4_000, random), None, random, 5).people
    models = ["adjusted", "eb", "web", "jc", "forest", "network1", "network2"]
    honest = results(people.in_replicates(np.arange(10)), new, models)
    assert list(honest.xs("genes", level=1)["auc"]) == pytest.approx([0.5] * 7, abs=0.02)
    assert honest.loc[("adjusted", "both"), "gain"] == pytest.approx(0, abs=1e-9)

    settings = Analysis(models=["web"], predict_with="web", splits=1)
    leaky = accuracy_table(run_protocol("replicates", people, settings, 1)).set_index(["model", "features"])
    assert leaky.loc[("web", "genes"), "auc"] > 0.6


def test_ancestry_is_no_gain():
    random = np.random.default_rng(5)
    shared = random.uniform(0.1, 0.5, 800)
    frequencies = random.beta(9 * shared, 9 * (1 - shared), (2, 800))
    group = (random.random(3_000) < 0.27).astype(int)
    calls, _ = Calls.from_alt_counts(random.binomial(2, frequencies[group]).astype(np.int8).T.copy())
    table = pd.DataFrame({"chrom": "1", "pos": range(800), "consequence": "unknown", "prior": np.nan})
    status = (random.random((10, 3_000)) < np.take([0.25, 0.45], group)).astype(np.int8)
    people = People(
        Variants.of(table.assign(gene=(table["pos"] // 2).astype("str"))), calls, status, {}, np.arange(3_000)
    )
    training, test = people.only(np.arange(600)), people.only(np.arange(600, 3_000))

    found = results(training, test, ["adjusted", "forest"])
    assert found.loc[("forest", "genes"), "auc"] == pytest.approx(0.59, abs=0.02)
    assert found.loc[("covariates_ancestry", "covariates"), "auc"] == pytest.approx(0.59, abs=0.015)
    assert found.loc[("adjusted", "both"), "gain"] == pytest.approx(0, abs=0.002)
    assert found.loc[("forest", "both"), "gain_low"] <= 0

    ancestry = Training(training, QUICK, 1).ancestry
    projected = test.calls.minor[:, ancestry.markers] @ ancestry.loadings
    assert projected.std(axis=0) == pytest.approx(ancestry.components.std(axis=0), rel=0.05) and projected.shape[1] == 1


@pytest.mark.parametrize("missingness_p", [1e-4, 0])
def test_missing_calls_in_cases_are_no_signal(missingness_p):
    random = np.random.default_rng(6)
    exome = simulate_exome(random, 8_500, 600, 80)
    people = simulate_phenotypes(exome.variants, exome.calls, None, random, 1).people
    lost = random.random(people.calls.shape) < np.where(people.status[0], 0.08, 0.01)[:, None]
    people = replace(people, calls=Calls.from_alt_counts(np.where(lost, -1, people.calls.dense()).T.copy())[0])
    settings = QUICK.model_copy(update={"missingness_p": missingness_p, "genes": 20})
    found = results(
        people.only(np.arange(500)), people.only(np.arange(500, 8_500)), ["adjusted", "web", "forest"], settings
    )
    assert list(found.xs("genes", level=1)["auc"]) == pytest.approx([0.5] * 3, abs=0.02)


def test_a_variant_whose_carriers_fail_in_cases_is_left_out():
    random = np.random.default_rng(7)
    counts, status = random.binomial(2, 0.3, (600, 2)), (np.arange(600) < 200).astype(np.int8)
    counts[(counts[:, 0] == 1) & (status == 1), 0] = -1
    training = Training(People(*one_gene(counts), status[None], {}, np.arange(600)), QUICK, 1)
    assert list(training.usable) == [False, True]


def test_the_networks_gradient():
    random = np.random.default_rng(8)
    data = (random.normal(size=(20, 4)), random.integers(3, size=20), np.full(20, 3))
    parts = [lambda weights, at=at: network_loss(weights, *data)[at] for at in (0, 1)]
    assert optimize.check_grad(*parts, random.normal(size=26)) < 1e-4


def test_the_simulator_has_the_gaw17_design():
    from annorisk.evaluation.auc import auc
    from annorisk.simulate.cohort import plant_effects

    random = np.random.default_rng(9)
    exome = simulate_exome(random)
    truth = plant_effects(exome, random)
    assert (*exome.calls.shape, len(exome.variants.genes)) == (697, 24_487, 3_205)
    shares = np.bincount(np.digitize(exome.calls.frequency(), [1.5 / 1394, 0.01, 0.05])) / 24_487
    assert shares == pytest.approx([0.38, 0.36, 0.13, 0.13], abs=0.015)
    counted = truth.groupby("trait")["gene"].agg(["size", "nunique"]).to_numpy().tolist()
    assert counted == [[39, 9], [72, 13], [51, 15]] and truth["gene"].nunique() == 37
    assert exome.variants.changes_protein[truth.index].all() and truth["maf"].max() < 0.26
    for planted, reference in ((truth, 0.799), (None, 0.764)):
        cohort = simulate_phenotypes(exome.variants, exome.calls, planted, random, 30)
        assert set(cohort.people.status.sum(axis=1)) == {209}
        assert np.mean(list(map(auc, cohort.people.status, cohort.oracle, strict=True))) == pytest.approx(
            reference, abs=0.02
        )
