"""The linear SVM, five costs by ten folds and the final fit, against e1071 on the same rows and folds."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from annorisk.models.folds import tuning_folds
from annorisk.models.svm import LinearSVM, balanced_sample
from harness import Result, measure, run_command
from matrices import simulate

# Before balancing, which keeps 14% of them. libsvm's time grows faster than the rows do.
ROWS = {"small": 2_000, "usual": 7_000, "tenfold": 70_000}


def run(size: str, scratch: Path) -> Iterator[Result]:
    X, y = simulate(ROWS[size], 14)
    ours = measure(lambda: LinearSVM().fit(X, y), repeats=3)
    svm = ours.value

    sample = balanced_sample(y == 1, 0)
    rows, labels = X[sample], y[sample]
    np.savetxt(scratch / "table", np.column_stack([labels, tuning_folds(labels, None, 10, 0), rows]))
    printed = run_command("Rscript", Path(__file__).with_suffix(".R"), scratch / "table", str(svm.cost_)).value
    seconds, *errors, objective = map(float, printed.split())

    hinge = np.maximum(0, 1 - (2 * labels - 1) * svm.decision_function(rows)).sum()
    reached = np.square(svm.importances()["weight"]).sum() / 2 + svm.cost_ * hinge
    agrees = -1e-3 < reached / objective - 1 < 1e-5 and np.allclose(svm.errors_, errors, rtol=0, atol=0.01)
    yield Result("svm", size, "e1071", seconds, ours.seconds, ours.peak_mib, bool(agrees))
