"""Who is trained and tested on, and how the results are measured."""

import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from annorisk.config.cohorts import Analysis, Cohort
from annorisk.risk.accuracy import BASELINE, accuracy_table, calibration_table, roc_table
from annorisk.risk.calls import Calls
from annorisk.risk.evaluation import evaluate
from annorisk.risk.fits import fit_covariates
from annorisk.risk.loading import load_cohort
from annorisk.risk.protocols import Trial, run_protocol, splits_of
from annorisk.risk.relatives import find_families
from annorisk.risk.training import Training, split_people
from support import SHARED, needs, needs_shared


def trial_of(status, base, rule, family=None):
    trial = Trial(0, np.atleast_2d(status).astype(np.int8), np.arange(len(base)) if family is None else family)
    trial.scores = {BASELINE: base[None], ("rule", "both"): rule[None]}
    trial.facts, trial.log_odds = {"rule": {}, BASELINE[0]: {}}, {"rule": rule[None]}
    return trial


@pytest.fixture
def scored():
    random = np.random.default_rng(1)
    status = random.random(300) < 0.3
    base = (status + random.normal(size=300)).round(1)
    return status, base, base + 0.5 * status + random.normal(0, 0.5, 300)


@needs("Rscript")
def test_intervals_are_delongs(scored, tmp_path):
    np.savetxt(tmp_path / "scores.txt", np.column_stack(scored))
    script = """suppressMessages(library(pROC)); d <- read.table("scores.txt")
    curves <- lapply(3:2, function(i) roc(d[[1]], d[[i]], levels = 0:1, direction = "<"))
    cat(ci.auc(curves[[1]]), roc.test(curves[[1]], curves[[2]], paired = TRUE)$conf.int)"""
    printed = subprocess.run(["Rscript", "-e", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    row = accuracy_table([trial_of(*scored)]).iloc[1]
    ours = row[["auc_low", "auc", "auc_high", "gain_low", "gain_high"]]
    assert list(ours) == pytest.approx([float(word) for word in printed.stdout.split()], abs=1e-6)


def test_copies_of_people_do_not_narrow_the_interval(scored):
    once = accuracy_table([trial_of(*scored)]).iloc[1]
    twins = trial_of(*(np.tile(values, 2) for values in scored), family=np.tile(np.arange(300), 2))
    repeated = trial_of(np.tile(scored[0], (5, 1)), *scored[1:])
    for trial in (twins, repeated):
        assert accuracy_table([trial]).loc[1, "auc_low"] == pytest.approx(once["auc_low"], abs=3e-4)


def test_the_roc_curve_has_the_aucs_area(scored):
    curve = roc_table([trial_of(*scored)]).query("features == 'covariates'")
    area = np.trapezoid(curve["sensitivity"], curve["false_positive_rate"])
    assert area == pytest.approx(roc_auc_score(*scored[:2]), abs=0.002)


def test_calibration_sees_scores_that_are_twice_too_large():
    random = np.random.default_rng(2)
    truth = random.normal(size=20_000)
    table = calibration_table([trial_of(random.logistic(size=20_000) < truth, truth, 2 * truth)])
    assert table["slope"][0] == pytest.approx(0.5, abs=0.03)
    assert table["predicted"].iloc[-1] > table["observed"].iloc[-1] + 0.08


def test_the_published_split_of_replicates(small):
    people = replace(small.people, status=np.tile(small.people.status, (10, 1)), covariates={})
    splits = list(splits_of("replicates", people, Analysis(), 1))
    for split in splits:
        parts = [split.training_replicates, split.tuning_replicates, split.test_replicates]
        assert list(map(len, parts)) == [50, 50, 100] and len(set(np.concatenate(parts))) == 200
    assert len(splits) == 5 and len(list(splits_of("one_replicate", people, Analysis(), 1))) == 25


def test_nothing_is_learnt_from_the_test_people(small):
    """Changing all but one of a fold's test people leaves that person's scores as they were."""
    people = small.people.only(np.arange(200)).in_replicates(np.arange(2))
    settings = Analysis(folds=2, sweeps=60, trees=6)
    changed = next(splits_of("new_people", people, settings, 1)).test_rows[1:]
    counts, age, status = people.calls.dense(), people.covariates["age"].copy(), people.status.copy()
    counts[changed], age[:, changed], status[1, changed] = counts[changed, ::-1], 99, 1 - status[1, changed]
    other = replace(
        people, calls=Calls.from_counts(counts.T.copy()), status=status, covariates=people.covariates | {"age": age}
    )
    before, after = (run_protocol("new_people", cohort, settings, 1)[0].scores for cohort in (people, other))
    assert len(before) == 16
    for key, scores in before.items():
        assert scores[:, 0] == pytest.approx(after[key][:, 0]), key


def test_threads_change_nothing(small):
    people, settings = small.people.in_replicates(np.arange(4)), Analysis(models=["eb"], folds=2, sweeps=60)
    one, two = (evaluate("new_people", people, settings, 1, threads) for threads in (1, 2))
    for name, table in one.items():
        pd.testing.assert_frame_equal(table, two[name], check_exact=True)


def test_too_few_replicates_is_a_stated_result(small):
    tables = evaluate("replicates", small.people.in_replicates(np.arange(3)), Analysis(), 1)
    assert list(tables) == ["problems"] and "at least four" in tables["problems"]["problem"][0]


@pytest.mark.parametrize(("variants", "frequencies"), [(3_000, (0.05, 0.5)), (15_000, (0.001, 0.005))])
def test_relatives_are_found_from_common_or_rare_variants(small, variants, frequencies):
    random = np.random.default_rng(3)
    counts = random.binomial(2, random.uniform(*frequencies, variants), (500, variants))
    for child, parents in ((497, [0, 1]), (498, [0, 1]), (499, [2, 2])):
        counts[child] = random.binomial(1, counts[parents] / 2).sum(axis=0)
    counts[499] = counts[2]
    counts[random.random(counts.shape) < 0.03] = -1
    counts[50:52] = -1
    declared = np.where(np.isin(np.arange(500), [2, 10]), 7, -1)
    calls, _ = Calls.from_alt_counts(counts.astype(np.int8).T.copy())
    family, enough = find_families(calls, pd.DataFrame({"chrom": ["1"] * variants}), declared)
    groups = [list(rows) for rows in pd.Series(family).groupby(family).indices.values() if len(rows) > 1]
    assert enough and groups == [[0, 1, 497, 498], [2, 10, 499]]

    people = replace(small.people, family=family)
    for inside, outside in split_people(people, 5, 1):
        assert not set(family[inside]) & set(family[outside])


@needs_shared
def test_asthma_has_its_reference_aucs():
    files = {key: str(SHARED / "risk" / name) for key, name in
             (("genotypes", "asthma.vcf.gz"), ("phenotypes", "asthma_samples.tsv.gz"))}  # fmt: skip
    people, _ = load_cohort(Cohort(**files, covariates=["sex", "age", "bmi", "smoke", "country"]))
    plain = {name: values for name, values in people.covariates.items() if name != "country"}
    counts = people.calls.dense().T[:, None].astype(float)
    snps = dict(zip(people.variants.table["id"], np.where(counts < 0, np.nan, counts), strict=True))

    def area(covariates, seed):
        cohort, areas = replace(people, covariates=covariates), []
        for inside, outside in split_people(cohort, 10, seed):
            training, test = Training(cohort.only(inside), Analysis(), 1), cohort.only(outside)
            scores = fit_covariates(training).scores["covariates"](training.encode(test))
            areas.append(roc_auc_score(test.status[0], scores[0]))
        return np.mean(areas)

    sets = [plain, people.covariates, snps, people.covariates | snps]
    found = [np.mean([area(covariates, seed) for seed in range(3)]) for covariates in sets]
    assert found == pytest.approx([0.603, 0.758, 0.543, 0.745], abs=0.012)
