"""The tree kernels against scikit-learn's trees, grown on the same rows."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.tree import DecisionTreeClassifier

from annorisk.models.binning import MAX_BINS, bin_columns
from annorisk.models.tree_growing import MAX_TOTAL, Limits, draw_rows, gain_shares, grow_tree
from annorisk.models.tree_scoring import LEAF, Tree, sum_leaves


def rounded_rows(n, seed):
    """Few enough values in each column for binning to lose nothing."""
    random = np.random.default_rng(seed)
    X = np.column_stack([random.normal(size=(n, 4)).round(1), random.random((n, 3)) < [0.5, 0.2, 0.1]])
    is_hit = X[:, 0] + X[:, 1] * X[:, 4] + X[:, 5] + random.logistic(size=n) > 2
    return X.astype(np.float32), is_hit


def leaves(tree, X):
    return sum_leaves(tree, np.array([0, len(tree.column)]), X)


def converted(reference):
    """A scikit-learn tree, renumbered level by level."""
    order, left = [0], []
    for node in order:
        left.append(len(order))
        if reference.children_left[node] >= 0:
            order += [reference.children_left[node], reference.children_right[node]]
    column = np.maximum(reference.feature[order], LEAF).astype("i4")
    threshold, value = reference.threshold[order].astype("f4"), reference.value[order, 0, 1].astype("f4")
    return Tree(column, threshold, np.array(left, "i4"), value)


@pytest.mark.parametrize("seed", range(5))
def test_tree_equals_scikit_learns_on_the_same_draws(seed):
    X, is_hit = rounded_rows(4000, seed)
    random, m = np.random.default_rng(seed), int(is_hit.sum())
    rows, times = draw_rows([np.flatnonzero(is_hit), np.flatnonzero(~is_hit)], m, random)
    assert times[is_hit[rows]].sum() == times[~is_hit[rows]].sum() == m
    assert times.max() > 1

    limits = Limits(X.shape[1], min_split_weight=float(m // 5), stop_when_pure=True)
    grown = grow_tree(bin_columns(X), rows, times * is_hit[rows], times, limits, random)
    repeated = np.repeat(rows, times)
    reference = DecisionTreeClassifier(min_samples_split=m // 5).fit(X[repeated], is_hit[repeated])

    assert len(grown.tree.column) == reference.tree_.node_count
    new = np.random.default_rng(99).normal(size=(2000, 7)).astype(np.float32)
    np.testing.assert_allclose(leaves(grown.tree, new), reference.predict_proba(new)[:, 1], atol=1e-6)
    np.testing.assert_allclose(gain_shares([grown], 7), reference.feature_importances_, atol=1e-9)


def test_newton_tree_equals_histogram_boostings_first():
    X, _ = rounded_rows(3000, 0)
    noisy = X[:, 0] * X[:, 4] + X[:, 1] + np.random.default_rng(1).normal(size=3000)
    is_hit = noisy > np.median(noisy)
    reference = HistGradientBoostingClassifier(
        learning_rate=1, max_iter=1, max_depth=4, min_samples_leaf=40, l2_regularization=7
    ).fit(X, is_hit)

    unit = 2**16
    assert unit * len(X) < MAX_TOTAL
    limits = Limits(7, min_leaf_weight=40 * unit / 4, max_depth=4, ridge=7.0 * unit)
    pulls, weights = np.where(is_hit, unit // 2, -unit // 2), np.full(3000, unit // 4)
    grown = grow_tree(bin_columns(X), np.arange(3000), pulls, weights, limits, np.random.default_rng(0))
    np.testing.assert_allclose(leaves(grown.tree, X), reference.decision_function(X), atol=1e-6)


@pytest.mark.parametrize("max_leaves", [2, 30, 100, 101, 128, 129, None])
@pytest.mark.parametrize("order", ["C", "F"])
def test_scoring_small_and_large_trees_equals_scikit_learns(max_leaves, order):
    X, is_hit = rounded_rows(5000, 0)
    reference = DecisionTreeClassifier(max_leaf_nodes=max_leaves, min_samples_leaf=2).fit(X, is_hit)
    new = np.random.default_rng(1).normal(size=(5555, 7)).astype(np.float32, order=order)
    scores = leaves(converted(reference.tree_), new)
    np.testing.assert_allclose(scores, reference.predict_proba(new)[:, 1], atol=1e-6)


@pytest.mark.parametrize("columns", [150, 400])
def test_scoring_a_deep_tree_of_rare_columns_equals_scikit_learns(columns):
    random = np.random.default_rng(0)
    X = np.tile(np.eye(2 * columns, columns, dtype=np.float32), (3, 1))
    is_hit = X.any(axis=1) & (random.random(len(X)) < 0.9)
    reference = DecisionTreeClassifier(random_state=0).fit(X, is_hit)
    assert reference.get_depth() > 0.9 * columns
    np.testing.assert_allclose(leaves(converted(reference.tree_), X), reference.predict_proba(X)[:, 1], atol=1e-6)


@given(
    arrays(
        np.float32,
        st.integers(2, 40),
        elements=st.floats(width=32, allow_nan=False, allow_infinity=False),
        unique=True,
    )
)
def test_full_tree_tells_any_two_values_apart(values):
    neighbours = np.nextafter(values, np.float32(0))
    X = np.unique([*values, *neighbours])[:, None]
    rows = np.arange(len(X))
    limits = Limits(1, stop_when_pure=True)
    grown = grow_tree(bin_columns(X), rows, rows % 2, np.ones_like(rows), limits, np.random.default_rng(0))
    np.testing.assert_array_equal(leaves(grown.tree, X), rows % 2)


@given(st.integers(2, 3000), st.floats(0, 0.99), st.integers(0, 4))
def test_each_value_lies_within_its_bin(n, share_of_zeros, digits):
    random = np.random.default_rng(n)
    values = (random.normal(size=n).round(digits) * (random.random(n) > share_of_zeros)).astype(np.float32)
    values[:2] = -9, 9
    (codes,), (lowest,), (highest,), (bins,), _ = bin_columns(values[:, None])
    assert ((lowest[codes] <= values) & (values <= highest[codes])).all()
    assert (highest[: bins - 1] < lowest[1:bins]).all()
    assert bins == min(MAX_BINS, len(np.unique(values)))


def test_mostly_zero_column_spends_its_bins_on_the_other_values():
    values = np.concatenate([np.zeros(100_000), np.arange(1, 1021)]).astype(np.float32)
    counts = np.bincount(bin_columns(values[:, None]).codes[0])
    assert counts.tolist() == [100_000] + [4] * 255
