"""The elastic net's whole grid, 21 alphas by ten folds, against cv.glmnet with the same folds."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from annorisk.models.elastic_net import ALPHAS, ElasticNet
from annorisk.models.folds import tuning_folds
from annorisk.models.log_odds import balanced_log_loss, balanced_weights
from annorisk.models.tuning_curves import one_standard_error_steps
from harness import Result, measure, run_command
from matrices import SHAPES, simulate, study_matrix
from real_matrices import real_matrices

PEER_LIMIT_SECONDS = 120


def run(size: str, scratch: Path) -> Iterator[Result]:
    ElasticNet().fit(*simulate(500, 10))  # loads the kernels
    for shape in SHAPES:
        yield compare(f"elastic_net_{shape}", *study_matrix(shape, size), size, scratch)
    for name, X, y in real_matrices(size, scratch):
        yield compare(f"elastic_net_{name}", X, y, size, scratch)


def compare(task: str, X: NDArray, y: NDArray, size: str, scratch: Path) -> Result:
    ours = measure(lambda: ElasticNet().fit(X, y), repeats=3 if X.size < 1e6 else 1)
    storage, fits = glmnet(X, y, scratch)
    part = "" if len(fits) == len(ALPHAS) else f", scaled from {len(fits)} of {len(ALPHAS)} alphas"
    seconds = len(ALPHAS) * fits[:, 0].mean()
    agrees = same_tuning(ours.value, fits) and same_fit(ours.value, fits, X, y)
    return Result(task, size, f"cv.glmnet, {storage}{part}", seconds, ours.seconds, ours.peak_mib, agrees)


def glmnet(X: NDArray, y: NDArray, scratch: Path) -> tuple[str, NDArray]:
    folds = 1 + tuning_folds(y, None, 10, 0)
    np.column_stack([y, folds.astype(np.float32), X]).tofile(scratch / "data")
    arguments = scratch / "data", str(len(y)), str(PEER_LIMIT_SECONDS)
    storage, *lines = run_command("Rscript", Path(__file__).with_suffix(".R"), *arguments).value.splitlines()
    return storage.strip(), np.loadtxt(lines, ndmin=2)


def same_tuning(net: ElasticNet, fits: NDArray) -> bool:
    """Each alpha that glmnet ran gets the same lambda, with the same held-out deviance."""
    rows = [ALPHAS.index(alpha) for alpha in fits[:, 1]]
    chosen = rows, one_standard_error_steps(net.deviance_, net.deviance_se_)[rows]
    same_lambdas = np.allclose(net.lambdas_[chosen], fits[:, 2], rtol=1e-4, atol=0)
    return same_lambdas and np.allclose(net.deviance_[chosen], fits[:, 3], rtol=0, atol=1e-4)


def same_fit(net: ElasticNet, fits: NDArray, X: NDArray, y: NDArray) -> bool:
    """Among those alphas the same one wins, and our objective there is as low as glmnet's."""
    _, alpha, lambda_, _, intercept, *slopes = fits[fits[:, 3].argmin()]
    if len(fits) < len(ALPHAS):
        net = ElasticNet(fits[:, 1].tolist()).fit(X, y)
    weights = balanced_weights(y == 1)
    sd = np.sqrt([weights @ (column - weights @ column) ** 2 for column in X.T])

    def objective(intercept: float, slopes: NDArray) -> float:
        penalty = alpha * np.abs(slopes * sd).sum() + (1 - alpha) / 2 * np.square(slopes * sd).sum()
        return balanced_log_loss(y == 1, np.einsum("ij,j", X, slopes) + intercept) + lambda_ * penalty

    excess = objective(net.intercept_[0], net.coef_[0]) - objective(intercept, np.array(slopes))
    return bool(net.alpha_ == alpha and -1e-6 < excess < 1e-9)
