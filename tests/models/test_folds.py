import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from annorisk.errors import CannotFit
from annorisk.models.folds import tuning_folds


def counts(fold, y):
    return np.array([np.bincount(fold[y == label], minlength=fold.max() + 1) for label in (0, 1)])


@given(st.integers(2, 60), st.integers(2, 200), st.integers(2, 12), st.integers(0, 9))
def test_rows_are_dealt_evenly_within_each_class(hits, controls, n, seed):
    y = np.repeat([1, 0], [hits, controls])
    held = counts(tuning_folds(y, None, n, seed), y)
    assert held.shape[1] == min(n, hits, controls)
    assert np.ptp(held, axis=1).max() <= 1


@given(st.lists(st.tuples(st.integers(0, 1), st.integers(1, 22)), min_size=8, max_size=80), st.integers(2, 10))
def test_groups_stay_whole_and_every_fold_has_both_classes(rows, n):
    y, groups = np.array(rows).T
    spread = min(len(set(groups[y == label])) for label in (0, 1))
    assume(spread >= 2)
    fold = tuning_folds(y, groups, n, 0)
    assert len(set(zip(groups, fold, strict=True))) == len(set(groups))
    assert counts(fold, y).shape[1] == min(n, spread)
    assert counts(fold, y).min() > 0
    assert np.array_equal(tuning_folds(y[::-1], groups[::-1], n, 0), fold[::-1])


def test_chromosomes_of_unequal_length_make_nearly_equal_folds():
    groups = np.repeat([f"chr{number}" for number in range(1, 23)], np.linspace(2500, 500, 22).astype(int))
    sizes = np.bincount(tuning_folds(np.arange(len(groups)) % 11 == 0, groups, 10, 0))
    assert sizes.max() < 1.25 * sizes.min()


def test_the_seed_decides_the_folds():
    y = np.arange(100) % 2
    assert np.array_equal(tuning_folds(y, None, 5, 1), tuning_folds(y, None, 5, 1))
    assert not np.array_equal(tuning_folds(y, None, 5, 1), tuning_folds(y, None, 5, 2))


@pytest.mark.parametrize(
    ("y", "groups", "message"),
    [
        ([1, 0, 0, 0], None, "there are 1 and 3"),
        ([1, 1, 0, 0], ["1", "1", "1", "2"], "all training hits lie on one"),
        ([1, 1, 0, 0], ["1", "2", "3", "3"], "all training controls lie on one"),
    ],
)
def test_too_little_to_split_is_said_plainly(y, groups, message):
    with pytest.raises(CannotFit, match=message):
        tuning_folds(y, groups, 10, 0)
