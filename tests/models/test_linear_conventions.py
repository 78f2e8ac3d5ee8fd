"""What the elastic net and the linear SVM promise alike."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from annorisk.errors import CannotFit
from annorisk.models import ElasticNet, LinearSVM

QUICK = [ElasticNet(alphas=(0, 0.5, 1), folds=3), LinearSVM(costs=(0.1, 10), folds=3)]
each_model = pytest.mark.parametrize("model", QUICK, ids=lambda model: type(model).__name__)


def planted(rows=600):
    random = np.random.default_rng(0)
    X = np.column_stack([random.normal(size=(rows, 3)), random.random((rows, 3)) < 0.3])
    return X, (X[:, 0] - X[:, 3] + random.normal(size=rows) > 1).astype(int)


def scores(model, X, y, groups=None):
    return clone(model).fit(X, y, groups).decision_function(X)


@parametrize_with_checks(QUICK)
def test_scikit_learns_checks(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # without it, one check skips itself
    check(estimator)


@each_model
def test_works_in_a_cross_validated_pipeline(model):
    assert cross_val_score(make_pipeline(StandardScaler(), model), *planted(), scoring="roc_auc").mean() > 0.8


@each_model
def test_the_label_that_sorts_last_marks_hits(model):
    X, y = planted()
    named = clone(model).fit(X, np.where(y, "hit", "control"))
    assert np.array_equal(named.decision_function(X), scores(model, X, y))
    assert np.array_equal(named.predict(X) == "hit", scores(model, X, y) > 0)


@each_model
def test_threads_change_nothing(model):
    assert np.array_equal(scores(model, *planted()), scores(clone(model).set_params(n_jobs=3), *planted()))


@each_model
def test_units_and_constant_columns_change_nothing(model):
    X, y = planted()
    other = np.insert(X * [1e6, 1e-6, -1, 3, -2, 1] + [0, 0, 1e5, 7, 2, 0], 2, 5.0, axis=1)
    assert scores(model, other, y) == pytest.approx(scores(model, X, y), abs=1e-4)
    assert clone(model).fit(other, y).coef_[0, 2] == 0


@each_model
def test_equal_rows_tie_exactly_wherever_they_stand(model):
    X, y = planted()
    fitted = clone(model).fit(X, y)
    assert set(fitted.decision_function(np.tile(X[0], (5003, 1)))) == {fitted.decision_function(X[:1])[0]}


@each_model
def test_groups_set_the_tuning_folds(model):
    X, y = planted()
    assert clone(model).fit(X, y, np.where(np.arange(len(y)) < 300, "1", "2")).tuned()["folds"] == 2
    with pytest.raises(CannotFit, match="all training hits lie on one"):
        clone(model).fit(X, y, np.where(y, 0, np.arange(len(y)) % 5))


@pytest.mark.parametrize("build", [ElasticNet, LinearSVM])
def test_three_hits_get_three_folds(build):
    X, _ = planted(200)
    fitted = build().fit(X, np.arange(200) < 3)
    assert fitted.tuned()["folds"] == 3
    assert np.isfinite(fitted.decision_function(X)).all()


@each_model
@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (np.empty((6, 0)), [0, 0, 0, 1, 1, 1], "No column is left"),
        (np.ones((6, 2)), [0, 0, 0, 1, 1, 1], "No column varies"),
        (np.eye(6), [0, 0, 0, 0, 0, 0], "only one class"),
        (np.eye(6), [0, 0, 0, 0, 0, 1], "at least two hits"),
    ],
)
def test_impossible_fits_say_why(model, X, y, message):
    with pytest.raises(CannotFit, match=message):
        clone(model).fit(X, y)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (ElasticNet(alphas=[1.5]), "alphas must be"),
        (ElasticNet(alphas=[]), "alphas must be"),
        (ElasticNet(folds=1), "at least two folds"),
        (LinearSVM(costs=[0]), "costs must be"),
    ],
)
def test_bad_settings_are_refused(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(*planted())
