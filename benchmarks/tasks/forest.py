"""The balanced forest beside ranger and imbalanced-learn, and its scoring beside scikit-learn's."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier

from annorisk.models.forest import BalancedForest
from harness import PEER_PYTHON, Result, measure, run_command
from matrices import ROW_FACTORS, SHAPES, simulate, study_matrix
from real_matrices import real_matrices

ROWS_SCORED = 1_000_000

# Each peer prints its CPU seconds for fitting and predicting, then its scores.
RANGER = """
size <- as.integer(commandArgs(TRUE))
read <- function(file) matrix(readBin(file, "double", file.size(file) / 4, 4), ncol = size[1], byrow = TRUE,
    dimnames = list(NULL, paste0("x", 1:size[1])))
train <- read("train"); test <- read("test"); y <- factor(readBin("y", "integer", nrow(train), 1))
library(ranger)
took <- system.time({
    forest <- ranger(x = train, y = y, num.trees = 100, probability = TRUE, oob.error = FALSE, seed = 1,
        sample.fraction = rep(size[2] / length(y), 2), min.node.size = size[2] / 5, num.threads = 1,
        verbose = FALSE)
    scores <- predict(forest, test, num.threads = 1, verbose = FALSE)$predictions[, "1"]
})
cat(took[[1]] + took[[2]], scores)
"""
IMBALANCED_LEARN = """
import sys, time
import numpy as np
from imblearn.ensemble import BalancedRandomForestClassifier
columns, m = map(int, sys.argv[1:])
train, test = (np.fromfile(name, "f4").reshape(-1, columns) for name in ("train", "test"))
forest = BalancedRandomForestClassifier(
    100, min_samples_split=m // 5, sampling_strategy="all", replacement=True, bootstrap=False, random_state=1
)
start = time.process_time()
scores = forest.fit(train, np.fromfile("y", "i1")).predict_proba(test)[:, 1]
print(time.process_time() - start, *scores)
"""


def run(size: str, scratch: Path) -> Iterator[Result]:
    BalancedForest(n_trees=1).fit(*simulate(500, 14)).predict(np.zeros((1, 14)))  # loads the kernels
    # A shape's rows train the forest, and two thirds as many test it, as in the study's split.
    for shape, (rows, columns) in SHAPES.items():
        yield fit_and_predict(shape, *simulate(int(rows * ROW_FACTORS[size]) * 5 // 3, columns), size, scratch)
    for name, X, y in real_matrices(size, scratch):
        order = np.random.default_rng(0).permutation(len(y))
        yield fit_and_predict(name, X[order], y[order], size, scratch)
    yield score_many(size)


def fit_and_predict(name: str, X: NDArray, y: NDArray, size: str, scratch: Path) -> Result:
    rows, columns = len(X) * 3 // 5, X.shape[1]
    train, test = X[:rows], X[rows:]
    ours = measure(lambda: BalancedForest().fit(train, y[:rows]).predict_proba(test)[:, 1], repeats=3)

    train.tofile(scratch / "train")
    test.tofile(scratch / "test")
    y[:rows].tofile(scratch / "y")
    (scratch / "ranger.R").write_text(RANGER)
    commands = {"ranger": ["Rscript", "ranger.R"], "imbalanced-learn": [str(PEER_PYTHON), "-c", IMBALANCED_LEARN]}
    printed = {
        peer: np.array(
            run_command(*command, str(columns), str(np.bincount(y[:rows]).min()), cwd=scratch).value.split(), float
        )
        for peer, command in commands.items()
    }
    fastest = min(printed, key=lambda peer: printed[peer][0])
    reseeded = BalancedForest(random_state=1).fit(train, y[:rows]).predict_proba(test)[:, 1]
    scores = {peer: numbers[1:] for peer, numbers in printed.items()}
    # ranger ends a branch where none of the columns that it drew can split it, while scikit-learn's trees and ours
    # draw more. On a few rare columns that gives other scores, so ranger is held to the AUC alone.
    same_rule = scores["imbalanced-learn"]
    agrees = same_auc(y[rows:], ours.value, scores["ranger"]) and alike(y[rows:], ours.value, reseeded, same_rule)
    return Result(f"forest_{name}", size, fastest, printed[fastest][0], ours.seconds, ours.peak_mib, agrees)


def score_many(size: str) -> Result:
    X, y = study_matrix("gagliano")
    forest, reference = BalancedForest().fit(X, y), scikit_learn_forest(X, y)
    many = np.resize(X, (int(ROWS_SCORED * ROW_FACTORS[size]), X.shape[1]))
    ours = measure(lambda: forest.predict_proba(many)[:, 1])
    # scikit-learn is fastest on blocks that stay in the cache from tree to tree.
    blocks = np.array_split(many, len(many) // 20_000)
    theirs = measure(lambda: np.concatenate([reference.predict_proba(block)[:, 1] for block in blocks]))
    reseeded = BalancedForest(random_state=1).fit(X, y).predict_proba(X)[:, 1]
    agrees = alike(y, ours.value[: len(X)], reseeded, theirs.value[: len(X)])
    return Result("forest_scoring", size, "scikit-learn", theirs.seconds, ours.seconds, ours.peak_mib, agrees)


def scikit_learn_forest(X: NDArray, y: NDArray) -> RandomForestClassifier:
    """Its forest cannot draw balanced samples, so it is handed trees that were grown on them."""
    random, m = np.random.default_rng(1), int(np.bincount(y).min())
    forest = RandomForestClassifier(max_depth=1, max_samples=100).fit(X, y)
    for seed in range(forest.n_estimators):
        rows = np.concatenate([random.choice(np.flatnonzero(y == label), m) for label in (0, 1)])
        tree = DecisionTreeClassifier(max_features="sqrt", min_samples_split=m // 5, random_state=seed)
        forest.estimators_[seed] = tree.fit(X[rows], y[rows])
    return forest


def alike(labels: NDArray, ours: NDArray, reseeded: NDArray, theirs: NDArray) -> bool:
    """Forests are random. A peer's scores may differ from ours about as much as another seed's do."""
    return same_auc(labels, ours, theirs) and bool(np.abs(ours - theirs).mean() < 1.5 * np.abs(ours - reseeded).mean())


def same_auc(labels: NDArray, ours: NDArray, theirs: NDArray) -> bool:
    error = np.sqrt(1 / (12 * np.bincount(labels).min()))
    return bool(abs(roc_auc_score(labels, ours) - roc_auc_score(labels, theirs)) < 2 * error)
