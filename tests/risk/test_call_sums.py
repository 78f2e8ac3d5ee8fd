import numpy as np
import pytest
from bed_reader import to_bed

from annorisk.formats.genotypes import open_genotypes
from annorisk.risk.call_sums import WIDTH, CallSums


@pytest.mark.parametrize("people", [1, 3, 32, 33, 4_099, 8_301])
@pytest.mark.parametrize("order", [1, -1])
def test_sums_of_packed_calls_equal_those_of_the_calls_written(tmp_path, people, order):
    """In the file's own order the bytes are taken as they are, and in any other they are packed anew."""
    random = np.random.default_rng(people)
    shares = random.dirichlet([0.3] * 4, 40)
    codes = np.array([random.choice(4, people, p=each) for each in shares])
    calls = np.array([2, -1, 1, 0])[codes]
    to_bed(tmp_path / "a.bed", np.where(calls < 0, -127, calls).T.astype(np.int8))
    samples = open_genotypes(tmp_path / "a.bed").samples[::order]
    packed = np.concatenate(list(open_genotypes(tmp_path / "a.bed", samples).packed_calls()))

    # Some sites are left out, and some count twice.
    rows, doses = random.integers(40, size=75), random.normal(size=4)
    slope, level = random.normal(size=(2, len(rows), WIDTH))
    sums = CallSums(people, rows, doses, slope, level)
    for part in (slice(0), slice(0, 7), slice(7, None)):
        sums.add(packed[part])
    called = calls[rows].T >= 0
    expected = (called * doses[codes[rows].T]) @ slope + called @ level
    np.testing.assert_allclose(sums.totals(), expected[::order], atol=1e-12)
    np.testing.assert_array_equal(sums.missing(), (~called).sum(axis=1)[::order])


def test_a_person_without_any_call_misses_every_site():
    sums = CallSums(4, np.arange(300), np.ones(4), np.ones((300, WIDTH)), np.ones((300, WIDTH)))
    sums.add(np.full((300, 1), 0b11_10_01_00, np.uint8))
    assert sums.missing().tolist() == [0, 300, 0, 0]
    assert sums.totals()[:, 0].tolist() == [600, 0, 600, 600]
