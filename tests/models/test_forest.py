import subprocess

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score

from annorisk.models.forest import BalancedForest
from annorisk.models.tree_scoring import LEAF
from support import needs


def study(n, seed):
    random = np.random.default_rng(seed)
    X = np.column_stack([random.normal(size=(n, 4)), random.random((n, 12)) < 0.2]).astype(np.float32)
    return X, X[:, 0] / 2 + X[:, 4] + X[:, 5] * X[:, 1] + random.logistic(size=n) > 2.7


def test_every_tree_draws_equally_many_hits_and_controls():
    forest = BalancedForest().fit(*study(2000, 0))
    assert forest.value_[forest.starts_[:-1]].tolist() == [0.5] * 100


def test_a_row_drawn_twice_counts_twice_towards_splitting():
    # Only the root has all 2m draws, and no root has 2m different rows.
    forest = BalancedForest(min_split_share=1).fit(*study(2000, 0))
    assert np.diff(forest.starts_).tolist() == [3] * 100


def test_a_split_considers_the_root_of_the_number_of_varying_columns():
    random = np.random.default_rng(0)
    X = np.column_stack([random.normal(size=(200, 16)), np.ones((200, 48))])
    forest = BalancedForest(n_trees=2000, min_split_share=1).fit(X, X[:, 3] > 0)
    assert np.mean(forest.column_[forest.starts_[:-1]] == 3) == pytest.approx(4 / 16, abs=0.03)
    assert not forest.importances()["gini"][16:].any()


def test_full_trees_have_pure_leaves_and_overfit():
    X, y = study(3000, 0)
    forest = BalancedForest(min_split_share=0).fit(X, y)
    assert np.isin(forest.value_[forest.column_ == LEAF], [0, 1]).all()
    assert roc_auc_score(y, forest.decision_function(X)) > 0.99


def test_ordinary_bootstrap_agrees_with_scikit_learns_forest():
    (X, y), (new, _) = study(1000, 0), study(1000, 1)
    ours = BalancedForest(n_trees=500, min_split_share=0, balanced=False).fit(X, y)
    reference = RandomForestClassifier(500, random_state=0).fit(X, y)
    difference = ours.predict_proba(new)[:, 1] - reference.predict_proba(new)[:, 1]
    assert abs(difference.mean()) < 0.005
    assert difference.std() < 0.025
    np.testing.assert_allclose(ours.importances()["gini"], reference.feature_importances_, atol=0.015)


@needs("Rscript")
def test_agrees_with_ranger(tmp_path):
    (X, y), (new, truth) = study(4000, 0), study(4000, 1)
    np.savetxt(tmp_path / "train", np.column_stack([X, y]))
    np.savetxt(tmp_path / "new", new)
    script = """
        train <- read.table("train"); y <- factor(train[[17]]); m <- min(table(y))
        forest <- ranger::ranger(x = train[-17], y = y, num.trees = 400, probability = TRUE, seed = 1,
            sample.fraction = rep(m / length(y), 2), min.node.size = 0.2 * m, num.threads = 1)
        cat(predict(forest, read.table("new"), num.threads = 1)$predictions[, "1"])
    """
    printed = subprocess.check_output(["Rscript", "-e", script], cwd=tmp_path, text=True)
    theirs = np.array(printed.split(), dtype=float)
    ours = BalancedForest(n_trees=400).fit(X, y).predict_proba(new)[:, 1]
    assert np.abs(ours - theirs).mean() < 0.012
    assert roc_auc_score(truth, ours) == pytest.approx(roc_auc_score(truth, theirs), abs=0.005)


def test_cross_validated_auc_foretells_the_test_auc_and_changes_no_score():
    (X, y), (new, truth) = study(30_000, 0), study(30_000, 1)
    plain, estimated = (BalancedForest(estimate_folds=n).fit(X, y) for n in (0, 10))
    scores = estimated.decision_function(new)
    assert plain.tuned() == {}
    assert estimated.tuned()["cv_auc"] == pytest.approx(roc_auc_score(truth, scores), abs=0.02)
    np.testing.assert_array_equal(scores, plain.decision_function(new))


@pytest.mark.parametrize("setting", [{"n_trees": 0}, {"min_split_share": 490}, {"min_split_share": -0.1}])
def test_senseless_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        BalancedForest(**setting).fit(*study(200, 0))
