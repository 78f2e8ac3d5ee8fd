import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from annorisk.formats.chain import read_chain
from annorisk.variants.interval_liftover import lift_intervals, reversed_chain
from annorisk.variants.intervals import FAR, Intervals, Positions, by_chromosome
from annorisk.variants.liftover import lift

ROWS = st.lists(st.tuples(st.integers(0, 200), st.integers(1, 40), st.integers(-5, 5), st.booleans()), max_size=30)
POSITIONS = st.lists(st.integers(0, 260), max_size=40)

CHAIN = """\
chain 9 chr1 1000 + 100 300 chr1 5000 + 200 2375 1
50 10 5
40 20 2000
80

chain 8 chr1 1000 + 400 450 chr2 1000 - 100 150 2
50
"""


@given(ROWS, POSITIONS, st.sampled_from([0, 1, 7, 500]))
def test_every_measure_equals_a_count_base_by_base(rows, positions, window):
    start, width, value, forward = np.array(sorted(rows), np.int32).reshape(-1, 4).T
    end, at = start + width, np.sort(np.array(positions, np.int64))
    intervals, points = Intervals(start, end, value.astype(np.float32), forward > 0), Positions(at)
    low, high = at[:, None] - window, at[:, None] + window + 1
    shared = np.maximum(np.minimum(high, end) - np.maximum(low, start), 0)
    offset = at[:, None] - np.clip(at[:, None], start, end - 1)
    covered = {base for first, last in zip(start, end, strict=True) for base in range(first, last)}

    assert intervals.overlap(points, window).tolist() == shared.any(axis=1).tolist()
    assert intervals.count(points, window).tolist() == (shared > 0).sum(axis=1).tolist()
    assert intervals.total(points, window).tolist() == ((shared > 0) @ value).tolist()
    assert [sums.tolist() for sums in intervals.area(points, window)] == [
        (shared @ value).tolist(),
        shared.sum(axis=1).tolist(),
    ]
    assert intervals.covered(points, window).tolist() == [sum(abs(b - x) <= window for b in covered) for x in at]
    assert intervals.distance(points).tolist() == abs(offset).min(axis=1, initial=FAR).tolist()
    signed = [min(row, key=lambda d: (abs(d), -d), default=FAR) for row in np.where(forward, offset, -offset)]
    assert intervals.signed_distance(points).tolist() == signed
    highest = np.where(offset == 0, value, -np.inf).max(axis=1, initial=-np.inf)
    assert np.nan_to_num(intervals.highest(points), nan=-np.inf).tolist() == highest.tolist()


@given(
    st.lists(st.integers(0, 10**8) | st.integers(500, 520)),
    st.lists(st.integers(-9, 2 * 10**8) | st.integers(490, 530)),
)
def test_the_bucket_search_equals_a_binary_one(positions, keys):
    at, keys = np.sort(np.array(positions, np.int64)), np.array(keys, np.int64)
    assert Positions(at).before(keys).tolist() == np.searchsorted(at, keys).tolist()


def test_variants_are_grouped_and_sorted():
    variants = pd.DataFrame({"chrom": ["2", "1", "2", "1"], "pos": [9, 7, 3, 8]}, index=[40, 30, 20, 10])
    grouped = [(chrom, rows.tolist(), at.tolist()) for chrom, rows, at in by_chromosome(variants)]
    assert grouped == [("1", [1, 3], [6, 7]), ("2", [2, 0], [2, 8])]


def test_intervals_are_lifted_as_worked_out_on_paper(tmp_path):
    (tmp_path / "chain").write_text(CHAIN)
    spans = {
        "inside": (100, 150),
        "small gap": (140, 170),
        "large gap": (190, 230),
        "lost": (150, 160),
        "minus": (390, 410),
    }
    intervals = pd.DataFrame(spans.values(), spans, ["start", "end"]).assign(chrom="1", strand="+")
    lifted = lift_intervals(intervals, read_chain(tmp_path / "chain"))
    assert lifted.reset_index().to_numpy().tolist() == [
        ["inside", 200, 250, "1", "+"],
        ["small gap", 240, 265, "1", "+"],
        ["large gap", 285, 295, "1", "+"],
        ["large gap", 2295, 2305, "1", "+"],
        ["minus", 890, 900, "2", "-"],
    ]
    assert lift_intervals(intervals.loc[["lost"]], read_chain(tmp_path / "chain")).empty


def test_the_reversed_chain_leads_back(tmp_path):
    (tmp_path / "chain").write_text(CHAIN)
    chain, variants = read_chain(tmp_path / "chain"), pd.DataFrame({"chrom": "1", "pos": np.arange(1, 500)})
    there = lift(variants, chain)
    assert len(there) == 220
    pd.testing.assert_frame_equal(lift(there, reversed_chain(chain)), variants.loc[there.index])
