import subprocess

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC

from annorisk.models import LinearSVM
from annorisk.models.folds import tuning_folds
from annorisk.models.svm import COSTS, balanced_sample
from support import needs

E1071 = """
data <- as.matrix(read.table("data"))
for (cost in 10^(-2:2)) {
  model <- e1071::svm(data[, -1], factor(data[, 1]), kernel = "linear", cost = cost)
  w <- crossprod(model$SV, model$coefs)
  margins <- (scale(data[, -1]) %*% w - model$rho) * ifelse(data[, 1] == data[1, 1], 1, -1)
  cat(format(c(sum(w^2) / 2 + cost * sum(pmax(0, 1 - margins)), sum(abs(model$coefs)) - sum(w^2) / 2), digits = 15), "")
}
"""


def balanced(rows, columns, continuous=2, effect=0.7, seed=0):
    random = np.random.default_rng(seed)
    y = np.arange(rows) % 2
    levels = random.normal(size=(rows, columns)) + effect * y[:, None] / np.arange(1, columns + 1)
    X = np.column_stack([10 * levels[:, :continuous], levels[:, continuous:] > 0.5])
    return X[:, np.ptp(X, axis=0) > 0], y


def objective(svm, X, y):
    weights = svm.coef_[0] * X.std(axis=0, ddof=1)
    return weights @ weights / 2 + svm.cost_ * np.maximum(0, 1 - (2 * y - 1) * svm.decision_function(X)).sum()


@needs("Rscript")
@pytest.mark.parametrize(
    "data",
    [balanced(400, 8), balanced(600, 6, continuous=0), balanced(200, 4, effect=8), balanced(30, 80)],
    ids=["mixed", "yes/no", "separable", "more columns than rows"],
)
def test_the_objective_lies_between_e1071s_primal_and_dual(data, tmp_path):
    X, y = data
    np.savetxt(tmp_path / "data", np.column_stack([y, X]))
    printed = subprocess.check_output(["Rscript", "-"], input=E1071, text=True, cwd=tmp_path)
    for cost, (primal, dual) in zip(COSTS, np.array(printed.split(), float).reshape(-1, 2), strict=True):
        reached = objective(LinearSVM(costs=[cost], folds=2).fit(X, y), X, y)
        assert dual <= reached <= primal * (1 + 1e-5)
        assert reached == pytest.approx(dual, rel=1e-3)


def test_the_cost_is_the_one_that_a_grid_search_over_libsvm_finds():
    X, y = balanced(200, 10, continuous=10, effect=2)
    sample_sd = FunctionTransformer(lambda scaled: scaled * np.sqrt(179 / 180))
    libsvm = make_pipeline(StandardScaler(), sample_sd, SVC(kernel="linear", tol=1e-6))
    folds = PredefinedSplit(tuning_folds(y, None, 10, 0))
    search = GridSearchCV(libsvm, {"svc__C": COSTS}, cv=folds).fit(X, y)
    svm = LinearSVM().fit(X, y)
    assert svm.errors_ == pytest.approx(1 - search.cv_results_["mean_test_score"])
    assert svm.tuned()["cost"] == COSTS[np.argmax(search.cv_results_["mean_test_score"].round(10))]


def test_separable_classes_get_the_widest_margin():
    X = np.array([[0.0], [1], [2], [6], [7], [9]])
    svm = LinearSVM(costs=[100]).fit(X, [0, 0, 0, 1, 1, 1])
    assert svm.decision_function([[2], [4], [6]]) == pytest.approx([-1, 0, 1], abs=1e-4)
    assert svm.importances()["weight"] == pytest.approx([X.std(ddof=1) / 2], rel=1e-4)


def test_ties_of_the_exact_optimum_are_ordered_by_the_data():
    """One strong yes/no column takes all the weight, yet the weak one still orders the rows within its levels."""
    cells = [[1, 1], [1, 0], [0, 1], [0, 0]]
    X = np.repeat(cells + cells, [480, 320, 120, 80, 80, 120, 320, 480], axis=0)
    y = np.repeat([1, 0], 1000)
    svm = LinearSVM().fit(X, y)
    assert svm.coef_[0] == pytest.approx([2, 0], abs=1e-3)
    assert roc_auc_score(y, svm.decision_function(X)) == pytest.approx(roc_auc_score(y, X @ [2, 1]))


@given(st.integers(1, 30), st.integers(1, 30), st.integers(0, 9))
def test_the_sample_is_the_smaller_class_and_as_many_others(hits, controls, seed):
    is_hit = np.repeat([True, False], [hits, controls])
    sample = balanced_sample(is_hit, seed)
    assert len(set(sample)) == len(sample)
    assert np.bincount(is_hit[sample]).tolist() == [min(hits, controls)] * 2


def test_only_the_sample_is_learnt_from():
    X, y = balanced(600, 5)
    y[150:] = 0
    sample = balanced_sample(y == 1, 0)
    assert np.array_equal(LinearSVM().fit(X, y).coef_, LinearSVM().fit(X[sample], y[sample]).coef_)


@given(st.sampled_from([6, 40, 120]), st.integers(3, 12), st.sampled_from([0, 1, 20]), st.sampled_from(COSTS[:4]))
def test_copied_and_rare_columns_leave_it_no_worse_than_libsvm(rows, columns, effect, cost):
    X, y = balanced(rows, columns, effect=effect, seed=rows + columns)
    X = np.column_stack([X, X[:, 0], 1 - X[:, -1], np.arange(rows) == 0])
    scaled = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
    libsvm = SVC(kernel="linear", C=cost).fit(scaled, y)
    hinge = np.maximum(0, 1 - (2 * y - 1) * libsvm.decision_function(scaled)).sum()
    theirs = np.square(libsvm.coef_).sum() / 2 + cost * hinge
    assert objective(LinearSVM(costs=[cost], folds=2).fit(X, y), X, y) <= theirs * (1 + 1e-5)
