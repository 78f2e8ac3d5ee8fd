"""The elastic net's whole grid, 21 alphas by ten folds, against cv.glmnet with the same folds."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from annorisk.models.elastic_net import ElasticNet
from annorisk.models.folds import tuning_folds
from annorisk.models.log_odds import balanced_log_loss, balanced_weights
from harness import Result, measure, run_command
from matrices import SHAPES, simulate, study_matrix


def run(size: str, scratch: Path) -> Iterator[Result]:
    ElasticNet().fit(*simulate(500, 10))  # compiles the kernels
    # With a tenth of the rows the wide shapes are nearly separable, which costs glmnet many minutes.
    for shape in ["gagliano"] if size == "small" else SHAPES:
        yield compare(f"elastic_net_{shape}_shape", *study_matrix(shape, size), size, scratch)


def compare(task: str, X: NDArray, y: NDArray, size: str, scratch: Path) -> Result:
    """They agree if they choose the same alpha and lambda, and our objective there is as low as glmnet's."""
    ours = measure(partial(ElasticNet().fit, X, y))
    net = ours.value

    np.column_stack([y, 1 + tuning_folds(y, None, 10, 0), X]).astype(np.float32).tofile(scratch / "data")
    printed = run_command("Rscript", Path(__file__).with_suffix(".R"), scratch / "data", str(len(y))).value
    storage, *numbers = printed.split()
    seconds, alpha, lambda_, *line = map(float, numbers)

    weights = balanced_weights(y == 1)
    sd = np.sqrt([weights @ (column - weights @ column) ** 2 for column in X.T])

    def objective(intercept: float, slopes: NDArray) -> float:
        penalty = alpha * np.abs(slopes * sd).sum() + (1 - alpha) / 2 * np.square(slopes * sd).sum()
        return balanced_log_loss(y == 1, X @ slopes + intercept) + lambda_ * penalty

    excess = objective(net.intercept_[0], net.coef_[0]) - objective(line[0], np.array(line[1:]))
    agrees = np.allclose([net.alpha_, net.lambda_], [alpha, lambda_], rtol=1e-4) and -1e-6 < excess < 1e-9
    return Result(task, size, f"cv.glmnet, {storage}", seconds, ours.seconds, ours.peak_mib, bool(agrees))
