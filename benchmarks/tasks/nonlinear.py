"""Boosted trees, the neural network and the kernel SVM with their tuning, beside LightGBM and scikit-learn.

Each peer searches the same settings on the same folds, and stops by the same rule. The network's peer takes the
very same steps, and must give the same scores. The others draw their own samples, and must reach the same AUC.
"""

from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
from numpy.typing import NDArray
from sklearn.kernel_approximation import Nystroem
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from annorisk.models import Boosting, KernelSVM, NeuralNet
from annorisk.models.folds import tuning_folds
from annorisk.models.log_odds import balanced_log_loss, best_trial, fit_log_odds
from annorisk.models.perceptron import Network
from harness import PEER_PYTHON, Result, measure, run_command
from matrices import ROW_FACTORS, SHAPES, simulate
from tasks.forest import same_auc

SHAPE, FOLDS = "gwava", 5
SVM_ROWS = 30_000  # of a class, beyond which both sides leave rows out

# Prints its CPU seconds, then its scores.
LIGHTGBM = """
import time
import lightgbm, numpy as np
X, y, folds, test = np.load("rows.npz").values()
start = time.process_time()
everything = lightgbm.Dataset(X, y, params={"verbosity": -1}).construct()
weights = np.where(y, 1 / y.sum(), 1 / (1 - y).sum()) * len(y) / 2

def settings(depth, labels):
    controls, hits = np.bincount(labels)
    draws = min(4000, hits)
    return dict(
        objective="binary", max_depth=depth, num_leaves=2**depth, learning_rate=0.05, feature_fraction_bynode=0.25,
        pos_bagging_fraction=draws / hits, neg_bagging_fraction=draws / controls, bagging_freq=1, lambda_l2=20,
        min_sum_hessian_in_leaf=5, boost_from_average=False, num_threads=1, verbosity=-1,
    )

def fold_fit(depth, held):
    rows = everything.subset(np.flatnonzero(~held))
    others = everything.subset(np.flatnonzero(held)).construct().set_weight(weights[held])
    stop = lightgbm.early_stopping(60, verbose=False, min_delta=1e-4)
    fit = lightgbm.train(settings(depth, y[~held]), rows, 1000, [others], callbacks=[stop], keep_training_booster=True)
    return fit.best_score["valid_0"]["binary_logloss"], fit.best_iteration

trials = []
for depth in 2, 4, 6:
    trials.append((*np.mean([fold_fit(depth, folds == fold) for fold in np.unique(folds)], axis=0), depth))
    if trials[-1][0] > min(trials)[0] + 2e-3:
        break
_, trees, depth = min(trials)
scores = lightgbm.train(settings(depth, y), everything, round(trees)).predict(test, num_threads=1)
print(time.process_time() - start, *scores)
"""


def run(size: str, scratch: Path) -> Iterator[Result]:
    for estimator in Boosting, NeuralNet:
        estimator().fit(*simulate(500, 10))  # loads the kernels
    rows, columns = int(SHAPES[SHAPE][0] * ROW_FACTORS[size]), SHAPES[SHAPE][1]
    every_row, labels = simulate(rows * 5 // 3, columns)
    (X, test), (y, truth) = np.split(every_row, [rows]), np.split(labels, [rows])
    folds = tuning_folds(y, None, FOLDS, 0)

    ours = measure(lambda: Boosting().fit(X, y).decision_function(test))
    np.savez(scratch / "rows.npz", X, y, folds, test)
    seconds, *scores = map(float, run_command(PEER_PYTHON, "-c", LIGHTGBM, cwd=scratch).value.split())
    agrees = same_auc(truth, ours.value, np.array(scores))
    yield Result("boosting", size, "LightGBM", seconds, ours.seconds, ours.peak_mib, agrees)

    ours = measure(lambda: NeuralNet().fit(X, y).decision_function(test))
    with patch("annorisk.models.neural_net.Perceptron", TheirPerceptron):
        theirs = measure(lambda: NeuralNet().fit(X, y).decision_function(test))
    agrees = bool(np.abs(ours.value - theirs.value).mean() < 0.01 * theirs.value.std())
    yield Result("neural_net", size, "scikit-learn", theirs.seconds, ours.seconds, ours.peak_mib, agrees)

    ours = measure(lambda: KernelSVM().fit(X, y).decision_function(test))
    kept = np.concatenate([np.flatnonzero(y == label)[:SVM_ROWS] for label in (0, 1)])
    theirs = measure(lambda: their_svm(X[kept], y[kept] == 1, folds[kept], test))
    agrees = same_auc(truth, ours.value, theirs.value)
    yield Result("svm_rbf", size, "scikit-learn", theirs.seconds, ours.seconds, ours.peak_mib, agrees)


class TheirPerceptron:
    def __init__(self, columns: int, units: int, penalty: float, rate: float, seed: int) -> None:
        self.penalty = penalty
        self.net = MLPClassifier((units,), learning_rate_init=rate, shuffle=False, random_state=seed)

    def learn(self, scaled: NDArray, is_hit: NDArray, batches: NDArray) -> Network:
        self.net.set_params(batch_size=batches.shape[1], alpha=self.penalty * batches.shape[1])
        self.net.partial_fit(scaled[batches.ravel()], is_hit[batches.ravel()], classes=[False, True])
        (first, second), (hidden_bias, bias) = self.net.coefs_, self.net.intercepts_
        return Network(first.copy(), hidden_bias.copy(), second[:, 0].copy(), float(bias[0]))


def their_svm(X: NDArray, is_hit: NDArray, folds: NDArray, test: NDArray) -> NDArray:
    grid, scaler = KernelSVM(), StandardScaler().fit(X)
    scaled, test = (scaler.transform(rows).clip(-5, 5) for rows in (X, test))

    def try_gamma(gamma: float) -> SimpleNamespace:
        basis = Nystroem(gamma=gamma / X.shape[1], n_components=grid.n_landmarks, random_state=0).fit(scaled)
        features = basis.transform(scaled)

        def try_cost(cost: float) -> SimpleNamespace:
            machine = LinearSVC(C=cost, class_weight="balanced", dual=False)
            held = cross_val_predict(machine, features, is_hit, cv=PredefinedSplit(folds), method="decision_function")
            (slope,), intercept = fit_log_odds(is_hit, held[:, None])
            return SimpleNamespace(loss=balanced_log_loss(is_hit, slope * held + intercept), fit=(basis, machine))

        return best_trial(map(try_cost, grid.costs))

    basis, machine = best_trial(map(try_gamma, grid.gammas)).fit
    return machine.fit(basis.transform(scaled), is_hit).decision_function(basis.transform(test))
