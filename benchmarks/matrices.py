"""Simulated training matrices shaped like the study's: 7% hits, an AUC near .68, mostly rare yes/no columns."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

# Rows and columns of the Catalogue classifier's training set under each annotation set.
SHAPES = {"gagliano": (45_000, 14), "gwava": (45_000, 171), "cadd": (20_000, 440)}
ROW_FACTORS = {"small": 0.1, "usual": 1, "tenfold": 10}


def study_matrix(shape: str, size: str = "usual") -> tuple[NDArray[np.float32], NDArray[np.int8]]:
    rows, columns = SHAPES[shape]
    return simulate(int(rows * ROW_FACTORS[size]), columns)


def simulate(rows: int, columns: int, seed: int = 0) -> tuple[NDArray[np.float32], NDArray[np.int8]]:
    """A tenth of the columns are continuous, the rest yes/no and present in 0.2% to 50% of rows.

    Each column follows one of five hidden properties of a variant, as marks of open chromatin do.
    """
    random = np.random.default_rng(seed)
    hidden = random.standard_normal((5, rows), dtype=np.float32)
    frequencies = random.permutation(np.geomspace(0.002, 0.5, columns))
    X = np.empty((rows, columns), np.float32)
    for column, frequency in enumerate(frequencies):
        level = 0.6 * hidden[column % 5] + 0.8 * random.standard_normal(rows, dtype=np.float32)
        X[:, column] = level if column % 10 == 0 else level < ndtri(frequency)

    causal = X[:, : max(8, columns // 10)]
    signal = causal @ (random.normal(size=causal.shape[1]) / causal.std(axis=0).clip(0.2))
    liability = 0.37 * signal / signal.std() + random.normal(size=rows)
    return X, (liability > np.quantile(liability, 0.93)).astype(np.int8)
