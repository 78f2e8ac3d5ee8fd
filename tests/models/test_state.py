import io
import json
from importlib import import_module

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError

from annorisk.config.algorithms import ALGORITHMS, BASELINES
from annorisk.errors import InputError
from annorisk.models.forest import BalancedForest
from annorisk.models.state import from_state, to_state

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(200, 2)).round(2)
Y = X[:, 0] + RANDOM.normal(size=200) > 0.5


def through_a_file(estimator):
    description, arrays = to_state(estimator, prefix="fold1.")
    assert all(name.startswith("fold1.") for name in arrays)
    file = io.BytesIO()
    np.savez(file, **arrays)
    file.seek(0)
    return from_state(json.loads(json.dumps(description, allow_nan=False)), np.load(file, allow_pickle=False))


@pytest.mark.parametrize("name", [*ALGORITHMS, "position"])
def test_every_algorithm_comes_back_the_same(name):
    algorithm = (ALGORITHMS | BASELINES)[name]
    module, kind = algorithm.estimator.split(".")
    fitted = getattr(import_module(f"annorisk.models.{module}"), kind)(**algorithm.parameters).fit(X, Y)
    loaded = through_a_file(fitted)
    np.testing.assert_array_equal(loaded.decision_function(X), fitted.decision_function(X))
    np.testing.assert_equal(loaded.importances(), fitted.importances())
    assert json.dumps(loaded.tuned()) == json.dumps(fitted.tuned())
    assert repr(loaded) == repr(fitted)


def test_column_names_and_labels_come_back():
    frame, labels = pd.DataFrame(X, columns=["dnase", "gerp"]), pd.Series(np.where(Y, "hit", "control"))
    fitted = BalancedForest(random_state=np.random.RandomState(1)).fit(frame, labels)
    loaded = through_a_file(fitted)
    np.testing.assert_array_equal(loaded.predict(frame), fitted.predict(frame))
    with pytest.raises(ValueError, match="same order"):
        loaded.predict(frame[["gerp", "dnase"]])


def test_unfitted_estimator_is_not_saved():
    with pytest.raises(NotFittedError):
        to_state(BalancedForest())


@pytest.mark.parametrize(
    ("name", "index", "value", "cause"),
    [
        ("column_", 0, 2, "column that does not exist"),
        ("column_", 0, -2, "column that does not exist"),
        ("column_", -1, 0, "leads out"),
        ("left_", 0, 0, "backwards"),
        ("left_", 0, 2**31 - 1, "leads out"),
        ("starts_", 1, 10**6, "out of order"),
        ("starts_", -1, 10**6, "differ in length"),
        ("value_", -1, np.nan, "not finite"),
    ],
)
def test_damaged_tree_is_refused(name, index, value, cause):
    description, arrays = to_state(BalancedForest(n_trees=3).fit(X, Y))
    arrays[name][index] = value
    with pytest.raises(InputError, match=cause):
        from_state(description, arrays)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda description, _: description.update(estimator="base.HitClassifier"), "not a known estimator"),
        (lambda description, _: description["learnt"].update(_check_loaded=1), "other than what a fit"),
        (lambda description, _: description["parameters"].update(colour=1), "colour"),
        (lambda description, _: description["learnt"].clear(), "not fitted"),
        (lambda description, _: description.pop("learnt"), "no known kind"),
        (lambda _, arrays: arrays.pop("left_"), "'left_' is missing"),
        (lambda _, arrays: arrays.update(left_=arrays["left_"].astype(float)), "wrong type"),
    ],
)
def test_damaged_description_is_refused(damage, cause):
    description, arrays = to_state(BalancedForest(n_trees=3).fit(X, Y))
    damage(description, arrays)
    with pytest.raises(InputError, match=cause):
        from_state(description, arrays)
