import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import average_precision_score, precision_recall_curve, roc_auc_score, roc_curve

from annorisk.evaluation import auc_interval
from annorisk.evaluation.auc import auc, bootstrap_aucs, resampled_aucs
from annorisk.evaluation.bootstrap import Bootstrap
from annorisk.evaluation.curves import average_precision, curve_points, violin_outline
from support import SHARED, needs, needs_shared

tied_rows = st.lists(st.tuples(st.booleans(), st.integers(-3, 3)), min_size=2, max_size=60)


def sample(rows, seed=0):
    random = np.random.default_rng(seed)
    is_hit = random.random(rows) < 0.2
    return is_hit, (random.normal(size=rows) + 0.7 * is_hit).round(1)


@given(tied_rows)
def test_areas_equal_scikit_learns(rows):
    is_hit, scores = map(np.array, zip(*rows, strict=True))
    assume(0 < is_hit.sum() < len(is_hit))
    assert auc(is_hit, scores) == pytest.approx(roc_auc_score(is_hit, scores))
    assert average_precision(is_hit, scores) == pytest.approx(average_precision_score(is_hit, scores))


@pytest.mark.parametrize(("scores", "area"), [([1, 2, 3, 4], 0), ([7, 7, 7, 7], 0.5), ([np.inf, 3, 2, -np.inf], 1)])
def test_direction_is_never_chosen_from_the_data(scores, area):
    assert auc_interval([1, 1, 0, 0], scores) == (area, area, area)


@pytest.mark.parametrize(
    ("labels", "scores", "cause"),
    [
        ([1, 1], [1, 2], "one control"),
        ([1, 2], [1, 2], "1 for a hit"),
        ([0, 1], [1, np.nan], "missing"),
        ([0, 1], [1], "one score for each"),
    ],
)
def test_bad_input_is_refused(labels, scores, cause):
    with pytest.raises(ValueError, match=cause):
        auc_interval(labels, scores)


@pytest.mark.parametrize("clusters", [np.arange(200), np.arange(200) // 5])
def test_each_sample_is_a_weighted_auc(clusters):
    is_hit, scores = sample(200)
    bootstrap = Bootstrap(is_hit, clusters, samples=40)
    weights = bootstrap.measure(lambda counts: counts)[bootstrap.unit_of_row]
    expected = [roc_auc_score(is_hit, scores, sample_weight=column.astype(float)) for column in weights.T]
    assert resampled_aucs(bootstrap, is_hit, [scores])[0] == pytest.approx(expected)


def test_samples_are_stratified_and_uniform():
    is_hit, _ = sample(301)
    bootstrap = Bootstrap(is_hit, np.arange(301))
    weights = bootstrap.measure(lambda counts: counts)[bootstrap.unit_of_row].astype(int)
    for rows in (is_hit, ~is_hit):
        assert set(weights[rows].sum(axis=0)) == {rows.sum()}
        assert stats.chisquare(weights[rows].sum(axis=1)).pvalue > 0.001
    assert len(np.unique(weights, axis=1).T) == 2000


@pytest.mark.parametrize("rows", [1, 7, 256, 700])
def test_counts_vary_together_as_a_multinomials_do(rows):
    counts = Bootstrap(np.ones(rows, bool), np.arange(rows)).measure(lambda counts: counts).astype(float)
    assert (counts == 0).mean() == pytest.approx((1 - 1 / rows) ** rows, abs=0.01)
    for part in (counts[: rows // 2], counts[::2], counts[-3:]):
        share = len(part) / rows
        assert part.sum(axis=0).var() == pytest.approx(rows * share * (1 - share), rel=0.12)


def test_order_and_threads_change_nothing():
    is_hit, scores = sample(500)
    both, order = np.column_stack([scores, sample(500, 1)[1]]), np.random.default_rng(0).permutation(500)
    assert (bootstrap_aucs(is_hit, both) == bootstrap_aucs(is_hit[order], both[order], threads=3)).all()


@needs("Rscript")
def test_interval_equals_procs(tmp_path):
    is_hit, scores = sample(600)
    pd.DataFrame({"y": is_hit.astype(int), "s": scores}).to_csv(tmp_path / "rows.csv")
    script = """set.seed(1); rows <- read.csv("rows.csv")
    curve <- pROC::roc(rows$y, rows$s, levels = 0:1, direction = "<")
    cat(curve$auc, pROC::ci.auc(curve, method = "bootstrap", boot.n = 2000)[c(1, 3)])"""
    printed = subprocess.run(["Rscript", "-e", script], cwd=tmp_path, check=True, capture_output=True).stdout
    area, low, high = map(float, printed.split())
    ours = auc_interval(is_hit, scores)
    assert ours[0] == pytest.approx(area, abs=1e-6)
    # Two runs of 2,000 samples differ at each end with a standard error of 2.2% of the width.
    assert ours[1:] == pytest.approx((low, high), abs=0.07 * (high - low))


@needs_shared
def test_the_authors_example():
    rows = pd.read_csv(SHARED / "variants/author_example/MyData.txt.gz", sep="\t")
    area, low, high = auc_interval(rows["cls"], rows["score"])
    assert round(area, 3) == 0.906
    assert 0.89 < low < area < high < 0.92


def test_only_the_clustered_interval_covers_when_loci_share_their_scores():
    random, locus = np.random.default_rng(0), np.arange(1200) // 8
    is_hit, truth = locus < 50, stats.norm.cdf(0.7 / np.sqrt(2))
    covered = []
    for seed in range(300):
        scores = 0.7 * is_hit + 0.9 * random.normal(size=150)[locus] + np.sqrt(0.19) * random.normal(size=1200)
        intervals = [auc_interval(is_hit, scores, clusters=unit, samples=400, seed=seed) for unit in (locus, None)]
        covered.append([low <= truth <= high for _, low, high in intervals])
    by_locus, by_variant = np.mean(covered, axis=0)
    assert 0.91 <= by_locus <= 0.98
    assert by_variant < 0.7


def test_thinned_curves_lie_on_scikit_learns():
    is_hit, scores = sample(5000)
    scores = np.where(scores > 0, scores + np.random.default_rng(1).random(5000), 0)
    points = curve_points(is_hit, scores).round(9)
    false_rate, true_rate, _ = roc_curve(is_hit, scores, drop_intermediate=False)
    precision, recall, _ = precision_recall_curve(is_hit, scores)
    assert len(points) <= 802
    assert set(zip(points["false_positive_rate"], points["recall"], strict=True)) <= set(
        zip(false_rate.round(9), true_rate.round(9), strict=True)
    )
    assert set(zip(points["precision"], points["recall"], strict=True)) <= set(
        zip(precision.round(9), recall.round(9), strict=True)
    )
    area = np.trapezoid([0, *points["recall"]], [0, *points["false_positive_rate"]])
    assert area == pytest.approx(auc(is_hit, scores), abs=1e-3)


def test_violin_follows_scipys_density():
    is_hit, scores = sample(5000)
    outline = violin_outline(is_hit, scores)
    density = stats.gaussian_kde(scores[is_hit])(outline["score"])
    assert outline["hits"].to_numpy() == pytest.approx(density / density.sum(), abs=0.002)


def test_scores_that_differ_only_by_rounding_still_have_a_violin():
    is_hit = np.arange(10) < 5
    outline = violin_outline(is_hit, -1 + 2e-16 * is_hit)
    assert np.average(outline["score"], weights=outline["hits"]) == pytest.approx(-1, abs=0.02)


def test_a_plain_auc_does_not_load_numba():
    script = "import sys; from annorisk.evaluation.auc import auc; print(auc([0, 1], [0, 1]), 'numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["1.0", "False"]
