"""Sharing work among threads so that the result does not depend on their number."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import NDArray
from sklearn.utils import check_random_state

from annorisk.models.folds import Seed

_BLOCK_ROWS = 4096


@contextmanager
def threads(n_jobs: int) -> Iterator[Callable]:
    """A `map` that runs on `n_jobs` threads."""
    if effective_n_jobs(n_jobs) == 1:
        yield map
    else:
        with ThreadPoolExecutor(effective_n_jobs(n_jobs)) as pool:
            yield pool.map


def generators(seed: Seed, n: int) -> list[np.random.Generator]:
    """A stream of random numbers for each piece of work, whichever thread takes it."""
    return np.random.default_rng(check_random_state(seed).randint(2**31 - 1)).spawn(n)


def score_in_blocks(score: Callable[[NDArray], NDArray], X: NDArray, n_jobs: int) -> NDArray[np.float64]:
    """Score a few thousand rows at a time, so that memory does not grow with the rows."""
    blocks = (X[start : start + _BLOCK_ROWS] for start in range(0, len(X), _BLOCK_ROWS))
    with threads(n_jobs) as each:
        return np.concatenate(list(each(score, blocks)), dtype=np.float64)
