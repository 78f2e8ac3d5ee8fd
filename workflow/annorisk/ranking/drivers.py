"""Which annotations drove each score."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from annorisk.evaluation.fitted import Fit

MOST = 3


def drivers(fit: Fit, matrix: np.ndarray, groups: Mapping[str, str]) -> pd.api.extensions.ExtensionArray:
    """For each row, the annotations that move it furthest from the average score, as in `dnase:up,maf:down`.

    `groups` names each column's annotation. The shares come from the fit's plane, so are exact for a linear model.
    """
    member, names = pd.factorize(np.array(list(groups.values()))[fit.columns])
    weights = np.zeros((len(fit.columns), len(names)), np.float32)
    weights[np.arange(len(member)), member] = fit.slopes
    inputs = fit.inputs(matrix)
    shares = inputs * weights.diagonal() if len(names) == len(member) else inputs @ weights
    shares -= (fit.centres @ weights).astype(np.float32)

    words = ["", *(f"{name}:{way}" for name in names for way in ("down", "up"))]
    sizes, rows, code = np.abs(shares), np.arange(len(matrix)), np.zeros(len(matrix), np.int64)
    ranks = min(MOST, len(names))
    for _ in range(ranks):
        largest = sizes.argmax(axis=1)
        code = code * len(words) + (sizes[rows, largest] > 0) * (1 + 2 * largest + (shares[rows, largest] > 0))
        sizes[rows, largest] = 0
    which, codes = pd.factorize(code)
    chosen = np.transpose(np.unravel_index(codes, (len(words),) * max(ranks, 1)))
    return pd.array([",".join(words[at] for at in each if at) or None for each in chosen], dtype="str").take(which)
