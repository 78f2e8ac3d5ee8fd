import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annorisk.formats.genotypes.base import pack
from annorisk.variants import ld


def planes_of(calls):
    return ld.bit_planes(pack(calls), calls.shape[1])


def related_calls(seed, sites, samples, missing):
    """Sites of every frequency, some without heterozygotes, often a noisy or mirrored copy of the last."""
    random = np.random.default_rng(seed)
    calls = np.empty((sites, samples), np.int8)
    for site in range(sites):
        frequency = random.choice([0, 0.01, 0.05, 0.2, 1 / 3, 0.5, 0.9])
        fresh = random.binomial(2, frequency, samples) if site % 7 else 2 * random.binomial(1, frequency, samples)
        last = calls[site - 1] if site else fresh
        copy = [last, 2 - last, np.minimum(last, 1), fresh][random.integers(4)]
        calls[site] = np.where(random.random(samples) < random.choice([0, 0.02, 0.1]), fresh, copy)
    calls[random.random(calls.shape) < missing * random.random((sites, 1))] = -1
    return np.sort(random.integers(1, 100, sites)), calls


def r2_by_numpy(a, b):
    both = (a >= 0) & (b >= 0)
    if len(set(a[both])) < 2 or len(set(b[both])) < 2:
        return np.nan, both.sum()
    return np.corrcoef(a[both], b[both])[0, 1] ** 2, both.sum()


panels = st.builds(
    related_calls,
    st.integers(0, 10**6),
    st.integers(1, 30),
    st.sampled_from([3, 10, 64, 65, 256, 257, 600]),
    st.sampled_from([0, 0.05, 0.9]),
)


@settings(max_examples=150)
@given(panels, st.sampled_from([0.0503, 0.5003, 0.8003, 0.9903]), st.sampled_from([0, 20, 100]))
def test_pairs_are_those_of_numpy(panel, threshold, window):
    pos, calls = panel
    expected = {
        (a, b): r2
        for a in range(len(pos))
        for b in range(a + 1, len(pos))
        if pos[b] - pos[a] <= window and (r2 := r2_by_numpy(calls[a], calls[b])[0]) > threshold
    }
    pairs = ld.find_pairs(pos, planes_of(calls), threshold, window)
    assert list(zip(pairs.first, pairs.second, strict=True)) == list(expected)
    assert np.allclose(pairs.r2, list(expected.values()), rtol=1e-6)


def test_a_pair_exactly_at_the_threshold_is_not_above_it():
    planes = planes_of(np.array([[0, 0, 1, 1], [0, 1, 1, 2]], np.int8))
    assert ld.find_pairs(np.array([1, 2]), planes, 0.499, 1).r2.tolist() == [0.5]
    assert ld.find_pairs(np.array([1, 2]), planes, 0.5, 1).r2.tolist() == []


@given(panels)
def test_weighted_sums_are_those_of_numpy(panel):
    pos, calls = panel
    values = np.random.default_rng(0).normal(size=(len(pos), 2)).astype(np.float32)
    weights = np.zeros((len(pos), len(pos)))
    for a, b in np.argwhere(abs(pos[:, None] - pos) <= 20):
        r2, n = r2_by_numpy(calls[a], calls[b])
        weights[a, b] = r2 - (1 - r2) / (n - 2) if n > 2 and r2 >= 0 else 0
    planes = planes_of(calls)
    assert np.allclose(ld.weighted_sums(pos, planes, pos, planes, values, 20), weights @ values)


@given(panels)
def test_frequencies_count_called_samples_only(panel):
    frequency = np.ma.masked_less(panel[1], 0).mean(axis=1).filled(0) / 2
    counts = ld.genotype_counts(planes_of(panel[1]))
    assert np.allclose(ld.minor_allele_frequency(counts), np.minimum(frequency, 1 - frequency))


def test_threads_change_nothing(monkeypatch):
    pos, calls = related_calls(1, 300, 100, 0.05)
    alone = ld.find_pairs(pos, planes_of(calls), 0.5, 30)
    monkeypatch.setattr(ld, "SITES_A_TASK", 7)
    assert len(alone.r2) > 100
    assert all(map(np.array_equal, alone, ld.find_pairs(pos, planes_of(calls), 0.5, 30, threads=2), strict=True))


@pytest.mark.parametrize("people", [1, 3, 32, 63, 64, 65, 256, 343])
def test_planes_hold_each_call_and_nothing_of_a_last_byte_s_spare_codes(people):
    packed = np.random.default_rng(people).integers(256, size=(20, -(-people // 4)), dtype=np.uint8)
    low, high = np.unpackbits(packed, axis=1, bitorder="little").reshape(20, -1, 2)[:, :people].transpose(2, 0, 1)
    calls = np.array([2, -1, 1, 0])[low + 2 * high]
    bits = np.unpackbits(ld.bit_planes(packed, people).view(np.uint8), axis=2, bitorder="little")
    np.testing.assert_array_equal(bits[..., :people], calls[:, None] == np.arange(3)[:, None])
    assert not bits[..., people:].any()
