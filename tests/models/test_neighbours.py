import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from annorisk.models.neighbours import PositionNeighbours


def test_equals_scikit_learns_neighbours_at_even_odds():
    random = np.random.default_rng(0)
    X = np.column_stack([random.integers(1, 5, 9000), random.integers(1, 240_000_000, 9000)]).astype(float)
    y, train, new = random.random(4000) < 0.1, X[:4000], X[4000:]
    reference = KNeighborsClassifier(5, weights="distance").fit(train @ [[1e10], [1]], y)
    votes = reference.predict_proba(new @ [[1e10], [1]]) / np.bincount(y)
    ours = PositionNeighbours().fit(train, y).predict_proba(new)
    np.testing.assert_allclose(ours, votes / votes.sum(axis=1, keepdims=True), atol=1e-12)


def test_other_chromosomes_say_nothing():
    model = PositionNeighbours().fit([[1, 249_000_000], [2, 1], [2, 5]], [1, 0, 0])
    assert model.predict_proba([[1, 249_000_001], [2, 2], [3, 1], [0, 1]])[:, 1].tolist() == [1, 0, 0.5, 0.5]


def test_positions_that_float32_would_merge_stay_apart():
    model = PositionNeighbours(1).fit([[22, 200_000_001], [22, 200_000_004]], [1, 0])
    assert model.predict([[22, 200_000_002], [22, 200_000_003]]).tolist() == [1, 0]


def test_order_of_rows_does_not_matter_when_positions_repeat():
    random = np.random.default_rng(0)
    X, y = np.column_stack([np.ones(300), random.integers(20, size=300)]), random.random(300) < 0.3
    forwards, backwards = (PositionNeighbours().fit(X[::step], y[::step]) for step in (1, -1))
    np.testing.assert_array_equal(forwards.decision_function(X), backwards.decision_function(X))


def test_needs_two_columns():
    with pytest.raises(ValueError, match="chromosome and position"):
        PositionNeighbours().fit(np.eye(3), [0, 1, 1])
