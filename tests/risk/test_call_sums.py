import numpy as np
import pytest
from bed_reader import to_bed

from annorisk.formats.genotypes import open_genotypes
from annorisk.formats.genotypes.base import CALL_OF_CODE
from annorisk.risk.call_sums import WIDTH, CallSums


@pytest.mark.parametrize("people", [1, 3, 32, 33, 4_099])
@pytest.mark.parametrize("order", [1, -1])
def test_sums_of_packed_calls_equal_those_of_the_calls_written(tmp_path, people, order):
    """In the file's own order the bytes are taken as they are, and in any other they are packed anew."""
    random = np.random.default_rng(people)
    shares = random.dirichlet([0.3] * 4, 40)
    codes = np.array([random.choice(4, people, p=each) for each in shares])
    calls = CALL_OF_CODE[codes]
    to_bed(tmp_path / "a.bed", np.where(calls < 0, -127, calls).T.astype(np.int8))
    samples = open_genotypes(tmp_path / "a.bed").samples[::order]
    packed = np.concatenate(list(open_genotypes(tmp_path / "a.bed", samples).packed_calls()))

    effects, usual = random.normal(size=(40, 4, WIDTH)), random.integers(4, size=40)
    sums = CallSums(people)
    for part in (slice(0), slice(0, 7), slice(7, None)):
        sums.add(packed[part], effects[part], usual[part])
    expected = effects[np.arange(40)[:, None], codes].sum(axis=0)
    np.testing.assert_allclose(sums.totals(), expected[::order], atol=1e-12)
