"""Folds for tuning a model within its training rows."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import check_consistent_length, check_random_state

from annorisk.errors import CannotFit

Seed = int | np.random.RandomState | None


def tuning_folds(y: ArrayLike, groups: ArrayLike | None, n: int, seed: Seed) -> NDArray[np.intp]:
    """A fold number from 0 for each row, such that every fold holds both hits and controls.

    Rows of one group stay together. There are fewer than `n` folds if a class has too few rows or groups.
    """
    if n < 2:
        raise ValueError(f"Cross-validation needs at least two folds, not {n}.")
    is_hit = np.asarray(y, dtype=bool)
    random = check_random_state(seed)
    if groups is None:
        return _deal_rows(is_hit, n, random)
    check_consistent_length(is_hit, groups)
    return _deal_groups(is_hit, np.unique(groups, return_inverse=True)[1], n, random)


def _deal_rows(is_hit: NDArray[np.bool_], n: int, random: np.random.RandomState) -> NDArray[np.intp]:
    controls, hits = np.bincount(is_hit, minlength=2).tolist()
    if min(hits, controls) < 2:
        raise CannotFit(f"Tuning needs at least two hits and two controls; there are {hits} and {controls}.")
    by_class = np.lexsort((random.permutation(len(is_hit)), is_hit))
    folds = np.empty(len(is_hit), dtype=np.intp)
    folds[by_class] = np.arange(len(is_hit)) % min(n, hits, controls)
    return folds


def _deal_groups(
    is_hit: NDArray[np.bool_], group: NDArray[np.intp], n: int, random: np.random.RandomState
) -> NDArray[np.intp]:
    counts = np.bincount(2 * group + is_hit, minlength=2 * (group.max() + 1)).reshape(-1, 2)
    with_controls, with_hits = np.count_nonzero(counts, axis=0)
    if min(with_hits, with_controls) < 2:
        lonely = "hits" if with_hits < 2 else "controls"
        raise CannotFit(f"Tuning holds out whole chromosomes (groups), but all training {lonely} lie on one.")

    # Each group joins the fold that has least of its classes. Placing the groups that hold both classes
    # first leaves no fold without either; placing large ones early keeps the folds even.
    shares = counts / counts.sum(axis=0)
    order = np.lexsort((random.permutation(len(counts)), -shares.sum(axis=1), ~counts.all(axis=1)))
    filled = np.zeros((min(n, with_hits, with_controls), 2))
    fold_of_group = np.empty(len(counts), dtype=np.intp)
    for index in order:
        fold_of_group[index] = np.argmin(filled @ shares[index])
        filled[fold_of_group[index]] += shares[index]
    return fold_of_group[group]
