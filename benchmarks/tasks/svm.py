"""The linear SVM, five costs by ten folds, against e1071 on the same rows and folds. Only we pay for the final fit."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from annorisk.models.base import column_sd
from annorisk.models.elastic_net import ElasticNet
from annorisk.models.folds import tuning_folds
from annorisk.models.hinge import GAP
from annorisk.models.svm import COSTS, LinearSVM, balanced_sample, hyperplanes
from harness import Result, measure, run_command
from matrices import study_matrix
from real_matrices import real_matrices

FOLDS = 10


def run(size: str, scratch: Path) -> Iterator[Result]:
    yield compare("svm_gagliano", *study_matrix("gagliano", size), size, scratch)
    for name, X, y in real_matrices(size, scratch):
        kept = ElasticNet().fit(X, y).coef_[0] != 0  # as in the workflow
        yield compare(f"svm_{name}", X[:, kept], y, size, scratch)


def compare(task: str, X: NDArray, y: NDArray, size: str, scratch: Path) -> Result:
    ours = measure(lambda: LinearSVM().fit(X, y), repeats=3 if len(y) < 1e5 else 1)
    rows, is_hit, folds = training_rows(X, y)
    fits, peer = e1071(rows, is_hit, folds, scratch)
    seconds = fits[:, 0].sum() * FOLDS / len(set(fits[:, 1]))

    errors, agrees = np.empty(len(fits)), True
    for index, (_, fold, cost, _, dual, primal) in enumerate(fits):
        train = folds != fold
        (intercept,), (slopes,) = hyperplanes(rows[train], is_hit[train], np.array([cost]))
        margins = np.where(is_hit, 1, -1) * (rows @ slopes + intercept)
        reached = np.square(slopes * column_sd(rows[train])).sum() / 2 + cost * np.maximum(0, 1 - margins[train]).sum()
        # The optimum lies between e1071's dual and primal objectives.
        agrees &= dual * (1 - 1e-8) <= reached <= primal * (1 + GAP)
        errors[index] = np.mean(margins[~train] < 0)
    our_errors, their_errors = (each.reshape(-1, len(set(fits[:, 2]))).mean(axis=0) for each in (errors, fits[:, 3]))
    agrees &= np.allclose(our_errors, their_errors, rtol=0, atol=0.01)
    if len(fits) == FOLDS * len(COSTS):
        agrees &= np.allclose(ours.value.errors_, our_errors)
    return Result(task, size, peer, seconds, ours.seconds, ours.peak_mib, bool(agrees))


def training_rows(X: NDArray, y: NDArray) -> tuple[NDArray, NDArray, NDArray]:
    """The sample and the folds that `LinearSVM` draws."""
    sample = balanced_sample(y == 1, 0)
    return X[sample].astype(float), y[sample] == 1, tuning_folds(y[sample], None, FOLDS, 0)


def e1071(rows: NDArray, is_hit: NDArray, folds: NDArray, scratch: Path) -> tuple[NDArray, str]:
    """Its time grows with the square of the rows or faster, so on many it runs a part of the grid."""
    if len(rows) < 2_000:
        part, peer = (FOLDS, len(COSTS)), "e1071"
    elif len(rows) < 20_000:
        part, peer = (1, len(COSTS)), "e1071, scaled from 1 of 10 folds"
    else:
        part, peer = (1, 1), "e1071, lower bound: lowest cost only, scaled from 1 of 10 folds"
    np.savetxt(scratch / "table", np.column_stack([is_hit, folds, rows]))
    printed = run_command("Rscript", Path(__file__).with_suffix(".R"), scratch / "table", *map(str, part)).value
    return np.loadtxt(printed.splitlines(), ndmin=2), peer
