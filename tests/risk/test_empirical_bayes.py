"""The published method against its test values, closed forms and other libraries."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.utils.estimator_checks import check_estimator

from annorisk.risk import EmpiricalBayes
from annorisk.risk.discriminant import best_count, contrast, joint_weights
from annorisk.risk.logistic import fit_logistic
from annorisk.risk.published import score_test_evidence
from annorisk.risk.shrinkage import mixture, pool, pooled_scale, shrink
from support import SHARED, needs_shared


@pytest.fixture(scope="module")
def prostate():
    table = pd.read_csv(SHARED / "risk" / "prostate_expression.tsv.gz", sep="\t")
    return table.iloc[:, 2:].to_numpy(), table["status"].to_numpy()


@needs_shared
def test_prostate_genes(prostate):
    model = EmpiricalBayes("efron").fit(*prostate)
    assert list(np.argsort(-np.abs(model.z_))[:10] + 1) == [610, 1720, 364, 332, 914, 3940, 4546, 1068, 579, 4331]
    assert (model.t_[609], model.z_[609]) == pytest.approx((5.646, 5.247), abs=5e-4)
    assert contrast(prostate[0], prostate[1][None]).d0 == pytest.approx(5.0488, abs=5e-5)


@needs_shared
@pytest.mark.parametrize(
    ("options", "delta", "genes"),
    [({}, 3.72, 70), ({"spline_df": 6}, 4.34, 77), ({"spline_df": 5}, 4.01, None), ({"prior": "mixture"}, 3.66, 113)],
)
def test_prostate_shrinkage(prostate, options, delta, genes):
    model = EmpiricalBayes("efron", **options).fit(*prostate)
    assert model.delta_[609] == pytest.approx(delta, abs=0.005)
    assert genes in (None, len(model.selected_))


@needs_shared
def test_prostate_error_with_the_whole_fit_inside_the_folds(prostate):
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=5, random_state=0)
    assert 1 - cross_val_score(EmpiricalBayes("efron"), *prostate, cv=folds).mean() == pytest.approx(0.077, abs=0.02)


def test_joint_weights_and_pooling():
    assert joint_weights(3, 1, 0.5) == pytest.approx((3.3333, -0.6667), abs=5e-5)
    assert pooled_scale(50, 0.2) == pytest.approx(0.46476, abs=5e-6)


def test_pooling_recovers_the_correlation_and_unit_variance():
    random = np.random.default_rng(0)
    pooled = pool(np.sqrt(0.2) * random.normal(size=3000) + np.sqrt(0.8) * random.normal(size=(50, 3000)))
    assert (pooled.correlation, pooled.z.std()) == pytest.approx((0.2, 1), abs=0.03)


@pytest.mark.parametrize(("features", "runs", "error"), [(200, 40, 0.055), (3205, 10, 0.065)])
def test_shrinkage_reaches_its_reference_error(features, runs, error):
    random = np.random.default_rng(1)
    deltas = random.normal(0, 4, (runs, features)) * (random.random((runs, features)) < 0.02)
    errors = [np.mean((shrink(delta + random.normal(size=features)) - delta) ** 2) for delta in deltas]
    assert np.mean(errors) == pytest.approx(error, abs=0.015)


def test_the_mixture_finds_a_normal_prior():
    z = np.random.default_rng(2).normal(0, np.sqrt(1 + 1.6**2), 5000)
    assert np.polyfit(z, mixture(z), 1)[0] == pytest.approx(1.6**2 / (1 + 1.6**2), abs=0.02)


@given(st.lists(st.floats(-60, 60), min_size=1, max_size=30), st.sampled_from(["lindsey", "mixture"]))
def test_shrunk_effects_lie_between_zero_and_z(values, prior):
    z = np.array(values).round(3)
    delta = shrink(z, prior)
    assert (delta * z >= 0).all() and (np.abs(delta) <= np.abs(z) + 1e-12).all()


def test_t_is_students_whether_dense_or_sparse():
    random = np.random.default_rng(3)
    x, status = random.poisson(0.5, (60, 8)).astype(float), random.random((3, 60)) < 0.4
    x[:, 0] = 2.5
    expected = np.array([stats.ttest_ind(x[y, 1:], x[~y, 1:]).statistic for y in status])
    for features in (x, sparse.csc_array(x), np.stack([x] * 3), x + 1e7):
        found = contrast(features, status)
        assert found.t[:, 1:] == pytest.approx(expected, abs=1e-6)
        assert list(found.varies) == [False] + [True] * 7


def test_a_huge_t_gives_a_finite_z():
    y = np.arange(20_000) % 2
    z = contrast((y + np.random.default_rng(4).normal(0, [0.2, 1, 3], (20_000, 3)).T).T, y[None]).z()[0]
    assert np.isfinite(z).all() and z[0] > z[1] > 40 > z[2]


def test_the_score_is_the_discriminant_of_the_formula():
    random = np.random.default_rng(5)
    y = np.arange(90) < 30
    x = random.normal(size=(90, 40)) + np.outer(y, np.arange(40) < 3)
    model = EmpiricalBayes(3).fit(x, y)
    cases, controls = x[y].mean(axis=0), x[~y].mean(axis=0)
    sd = np.sqrt((29 * x[y].var(axis=0, ddof=1) + 59 * x[~y].var(axis=0, ddof=1)) / 88)
    terms = model.delta_ * (x - (cases + controls) / 2) / sd / np.sqrt(30 * 60 / 90)
    assert sorted(model.selected_) == [0, 1, 2]
    assert model.decision_function(x) == pytest.approx(terms[:, :3].sum(axis=1) + np.log(30 / 60))


def test_the_smallest_of_equally_good_counts_wins():
    sums = np.array([[0, -1, 1, 1], [0, -1, -1, -1.0]])
    assert best_count([(np.array([[1, 0]]), np.array(0.0), sums)], "error", least=0) == 2
    assert best_count([(np.array([[1, 0]]), np.array(0.0), sums)], "auc", least=3) == 3


def test_logistic_fit_and_score_test_match_statsmodels():
    random = np.random.default_rng(6)
    design, scores = random.normal(size=(1, 3000, 2)), random.poisson(0.1, (3000, 3)).astype(float)
    y = (random.random(3000) < 1 / (1 + np.exp(1 - design[0, :, 0] - 0.5 * scores[:, 0]))).astype(float)
    null = sm.GLM(y, sm.add_constant(design[0]), sm.families.Binomial()).fit()
    assert fit_logistic(design, y[None]) == pytest.approx(null.params, abs=0.005)
    expected = [-np.log(null.score_test(exog_extra=column[:, None])[1]).item() for column in scores.T]
    assert score_test_evidence(sparse.csc_array(scores), design, y[None]) == pytest.approx(expected, rel=0.01)


@pytest.mark.filterwarnings("ignore")
def test_it_follows_scikit_learn():
    results = check_estimator(EmpiricalBayes(cv=2), on_fail=None)
    assert [result["check_name"] for result in results if result["status"] == "failed"] == []
