"""What every non-linear model must do: planted truths, no skill from noise, scikit-learn's conventions."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from annorisk.errors import CannotFit
from annorisk.models.boosting import Boosting
from annorisk.models.elastic_net import ElasticNet
from annorisk.models.ensemble import StackedEnsemble
from annorisk.models.forest import BalancedForest
from annorisk.models.log_odds import fit_log_odds
from annorisk.models.neural_net import NeuralNet
from annorisk.models.svm_rbf import KernelSVM

ENSEMBLE = StackedEnsemble([BalancedForest(), Boosting(folds=3)], folds=3)
TUNED = [Boosting(), NeuralNet(folds=3), KernelSVM(n_landmarks=150), ENSEMBLE]
MODELS = [BalancedForest(), *TUNED]
QUICK = [
    BalancedForest(n_trees=20),
    Boosting(depths=(2,), max_trees=30, folds=2),
    NeuralNet(hidden_units=8, penalties=(0.01,), max_batches=100, folds=2),
    KernelSVM(gammas=(1,), costs=(1,), n_landmarks=50, folds=2),
    StackedEnsemble([BalancedForest(n_trees=10), BalancedForest(n_trees=5, min_split_share=0)], folds=2),
]


def each(models):
    return pytest.mark.parametrize("model", models, ids=lambda model: type(model).__name__)


def planted(n, seed):
    """One row in seven is a hit. Two of six columns matter, and neither has a linear effect."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(n, 6)).astype(np.float32)
    truth = np.abs(X[:, 0]) + np.tanh(2 * X[:, 0] * X[:, 1]) - 3
    return X, truth + random.logistic(size=n) > 0, truth


@parametrize_with_checks(QUICK)
def test_scikit_learns_conventions(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # or one check is skipped
    check(estimator)


@each(TUNED)
def test_finds_a_planted_interaction_at_even_odds(model):
    (X, y, _), (new, labels, truth) = planted(4000, 0), planted(10_000, 1)
    fitted = clone(model).fit(X, y, groups=np.arange(4000) % 11)
    hit = fitted.predict_proba(new)[:, 1]
    assert roc_auc_score(labels, hit) > roc_auc_score(labels, truth) - 0.03
    assert (hit[labels].mean() + hit[~labels].mean()) / 2 == pytest.approx(0.5, abs=0.04)
    for importance in fitted.importances().values():
        assert set(np.argsort(importance)[-2:]) == {0, 1}
        assert importance.sum() == pytest.approx(1)


@each(MODELS)
def test_noise_gives_no_skill_and_once_tuned_little_confidence(model):
    (X, y, _), (new, labels, _) = planted(2000, 0), planted(20_000, 1)
    hit = clone(model).fit(X[:, 2:], y).predict_proba(new[:, 2:])[:, 1]
    assert roc_auc_score(labels, hit) == pytest.approx(0.5, abs=0.02)
    assert model not in TUNED or hit.std() < 0.07


@each([Boosting(), NeuralNet(folds=2, penalties=(0.001,)), KernelSVM(n_landmarks=60), ENSEMBLE])
def test_tuning_does_not_reward_remembering_a_group(model):
    random = np.random.default_rng(0)
    group = np.arange(600) % 60
    X, y = random.normal(size=(60, 8))[group], group < 20
    assert clone(model).fit(X, y).tuned()["cv_loss"] < 0.3
    assert clone(model).fit(X, y, groups=group).tuned()["cv_loss"] > 0.6


@each(QUICK)
def test_scores_follow_the_seed_and_not_the_threads(model):
    (X, y, _), (new, _, _) = planted(1000, 0), planted(9000, 1)
    settings = [{}, {"n_jobs": 3}, {"random_state": 1}]
    one, three, reseeded = (clone(model).set_params(**s).fit(X, y).decision_function(new) for s in settings)
    np.testing.assert_array_equal(one, three)
    assert (one != reseeded).any()


@each(QUICK)
def test_equal_rows_tie_and_constant_columns_are_ignored(model):
    X, y, _ = planted(1000, 0)
    scores = clone(model).fit(X, y).decision_function(X)
    padded = clone(model).fit(np.insert(X, 2, 7, axis=1), y)
    np.testing.assert_array_equal(padded.decision_function(np.insert(X, 2, -1, axis=1)), scores)
    assert len(set(padded.decision_function(np.ones((4111, 7))))) == 1


@each(MODELS)
def test_three_hits_and_one_column_are_enough(model):
    X, y = np.repeat([[1.0], [0.0]], [3, 30], axis=0), np.arange(33) < 3
    hit, control = clone(model).fit(X, y).decision_function([[1.0], [0.0]])
    assert hit > control


@each(MODELS)
def test_impossible_fits_say_why(model):
    X, y, _ = planted(100, 0)
    with pytest.raises(CannotFit, match="No column varies"):
        clone(model).fit(np.ones_like(X), y)
    with pytest.raises(CannotFit, match="only one class"):
        clone(model).fit(X, np.zeros(100))


@each(TUNED)
def test_hits_on_one_chromosome_cannot_be_tuned(model):
    X, y, _ = planted(100, 0)
    with pytest.raises(CannotFit, match="hits lie on one"):
        clone(model).fit(X, y, groups=np.where(y, 0, np.arange(100) % 5))


def test_boosting_recovers_the_log_odds_of_a_table():
    group = np.repeat([0, 0, 1, 1, 2, 2], [1000, 2000, 500, 5000, 500, 13_000])
    y = np.repeat([1, 0] * 3, [1000, 2000, 500, 5000, 500, 13_000])
    log_odds = Boosting().fit(np.eye(3)[group], y).decision_function(np.eye(3))
    np.testing.assert_allclose(log_odds, np.log([5, 1, 5 / 13]), atol=0.08)


@pytest.mark.parametrize("cost", [0.1, 30])
def test_kernel_svm_with_every_row_a_landmark_equals_the_exact_machine(cost):
    (X, y, _), (new, _, _) = planted(300, 0), planted(500, 1)
    ours = KernelSVM(gammas=(1,), costs=(cost,)).fit(X, y).decision_function(new)

    # A squared hinge is a hard margin on a kernel with a ridge.
    rows, new_rows = ((each - X.mean(axis=0)) / X.std(axis=0) for each in (X, new))
    ridge = np.diag(np.bincount(y)[y.astype(int)] / (cost * len(y)))
    exact = SVC(kernel="precomputed", C=1e9, tol=1e-8).fit(rbf_kernel(rows, gamma=1 / 6) + ridge, y)
    theirs = exact.decision_function(rbf_kernel(new_rows, rows, gamma=1 / 6))
    assert np.corrcoef(ours, theirs)[0, 1] > 1 - 1e-7


def test_stacking_weights_equal_logistic_regressions_and_are_never_negative():
    random = np.random.default_rng(0)
    scores = random.normal(size=(200_000, 3)) * [1, 10, 1] + 5
    y = (scores - 5) @ [1, 0.05, -1] + random.logistic(size=200_000) > 2
    reference = LogisticRegression(alpha=0, class_weight="balanced", tol=1e-8).fit(scores[:, :2], y)
    weights, intercept = fit_log_odds(y, scores)
    np.testing.assert_allclose(weights[:2], reference.coef_[0], rtol=0.01)
    assert 0 <= weights[2] < 0.01
    assert intercept == pytest.approx(reference.intercept_[0], rel=0.01)


def test_ensemble_gives_little_say_to_a_member_that_cannot_see_the_signal():
    X, y, _ = planted(4000, 0)
    chosen = StackedEnsemble([ElasticNet(alphas=(0,), folds=3), Boosting(folds=3)], folds=3).fit(X, y).tuned()
    assert chosen["Boosting"] > 0.8


def test_ensemble_names_a_member_that_it_leaves_out():
    X, y, _ = planted(400, 0)
    chosen = clone(ENSEMBLE).fit(X, y, groups=np.arange(400) % 2).tuned()
    assert chosen["BalancedForest"] == 1
    assert chosen["left_out"].startswith("Boosting: Tuning holds out whole chromosomes")
