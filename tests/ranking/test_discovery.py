import re
import subprocess
from html import unescape

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components
from scipy.special import ndtr
from scipy.stats import false_discovery_control

from annorisk.config import discovery as config
from annorisk.config.reference import Ld
from annorisk.errors import InputError
from annorisk.ranking.discovery import discover, loci_table, p_text
from annorisk.ranking.loci import chain, fdr_threshold, number_loci
from annorisk.ranking.scan import Scan
from annorisk.ranking.views import CEILING, locus_views, manhattan_points, quantile_points
from annorisk.ranking.weights import HIGHEST, learn_weights
from annorisk.report.discovery import discovery_section
from annorisk.report.page import write_page
from support import needs

GAP = 500_000


def gwas(seed=0, enrichment=1.0, chromosomes=10, signals=200, blocks=10_000, copies=1):
    """Independent blocks 20 kb apart, each of `copies` variants in perfect LD with scores of their own."""
    rng = np.random.default_rng(seed)
    block = np.repeat(np.arange(chromosomes * blocks), copies)
    deviate = rng.standard_normal(len(block))
    chance = np.exp(enrichment * deviate)
    z = rng.standard_normal(chromosomes * blocks)
    z[block[rng.choice(len(block), signals, p=chance / chance.sum())]] += rng.normal(0, 5, signals)
    chrom = pd.array((7 + np.arange(chromosomes)).astype(str), "str").take(block // blocks)
    pos = 1_000 + block % blocks * 20_000 + np.arange(len(block)) % copies
    table = pd.DataFrame({"chrom": chrom, "pos": pos, "input_chrom": chrom, "input_pos": pos + 7, "score": deviate})
    table = table.assign(mlog10p=-np.log10(2 * ndtr(-abs(z)))[block], percentile=100 * ndtr(deviate))
    return table.assign(id="rs" + table.index.astype("str"), ref="A", alt="G", drivers="dnase")


def blocks_of(table):
    return lambda columns: [table[:777][list(columns)], table[777:][list(columns)]]


def found_in(table, **settings):
    return discover(blocks_of(table), "gwas.tsv", config.Testing(**settings))


def weights_of(table):
    scan = Scan.of(table)
    return learn_weights(scan, 5e-8, GAP).of(scan)


@pytest.fixture(scope="module")
def table():
    return gwas()


def test_weights_rise_with_the_score_and_average_at_most_one_on_each_chromosome(table):
    weights = pd.Series(weights_of(table))
    assert weights.groupby(table["chrom"]).mean().between(0.93, 1 + 1e-12).all()
    assert weights.min() > 0.09
    assert 5 < weights.max() <= HIGHEST
    assert weights[table.query("chrom == '7'").sort_values("score").index].is_monotonic_increasing


def test_a_chromosomes_own_p_values_have_no_say_in_its_weights(table):
    own = table["chrom"] == "9"
    flattering = table.assign(mlog10p=table["mlog10p"].mask(own, table["percentile"] / 10))
    before, after = weights_of(table), weights_of(flattering)
    np.testing.assert_array_equal(before[own], after[own])
    assert (before[~own] != after[~own]).any()


def test_perfect_ld_lets_no_more_false_loci_through():
    """A block of perfect proxies passes with the chance of its best weight, which a mean of 1 would not bound."""
    dense = gwas(enrichment=2.5, copies=4, signals=600)
    scan = Scan.of(dense)
    learnt = learn_weights(scan, 5e-8, GAP)
    best = learnt.of(scan).reshape(-1, 4).max(axis=1)
    assert (best * learnt.ld_cost[scan.rank[::4]]).mean() > 1.3
    # True signals among the weak peaks make the cost err on the safe side.
    assert 0.8 < best.mean() <= 1


@pytest.mark.parametrize("changes", [{"enrichment": -1}, {"enrichment": 0}, {"signals": 0}, {"chromosomes": 1}])
def test_no_weighting_without_evidence(changes):
    assert (weights_of(gwas(**changes)) == 1).all()


def test_unscored_variants_get_the_average_weight(table):
    unscored = (table.index % 5 == 0) | (table["chrom"] == "8")
    weights = weights_of(table.assign(percentile=table["percentile"].mask(unscored)))
    assert (weights[table["chrom"] == "8"] == 1).all()
    own = table["chrom"] == "7"
    np.testing.assert_allclose(weights[own & unscored], weights[own & ~unscored].mean(), rtol=0.01)


def test_statuses_agree_with_a_count_by_hand(table):
    found = found_in(table)
    p = 10 ** -table["mlog10p"]
    tests = table.assign(plain=p <= 5e-8, weighted=p / found.weights.of(Scan.of(table)) <= 5e-8)
    expected, last = [], None
    for row in tests.query("plain or weighted").itertuples():
        if not (last and last.chrom == row.chrom and row.pos - last.pos <= GAP):
            expected.append(set())
        expected[-1] |= {test for test in ("plain", "weighted") if getattr(row, test)}
        last = row
    statuses = ["kept" if len(each) == 2 else "lost" if "plain" in each else "gained" for each in expected]
    assert list(found.loci["status"]) == statuses
    assert statuses.count("gained") > statuses.count("lost")

    written = loci_table(found.loci)
    assert list(written)[:8] == ["chrom", "pos", "id", "p", "weighted_p", "score", "gene", "status"]
    leads = table.set_index("id").loc[written["id"]]
    assert list(written["pos"]) == list(leads["input_pos"])
    np.testing.assert_allclose(written["p"].astype(float), 10 ** -leads["mlog10p"], rtol=1e-3)
    assert ((written["weighted_p"].astype(float) > 5e-8) == (written["status"] == "lost")).all()


def test_the_order_of_rows_changes_nothing():
    dense = gwas(copies=2, chromosomes=5, enrichment=2)
    ordered, shuffled = (loci_table(found_in(each).loci) for each in (dense, dense.sample(frac=1, random_state=1)))
    pd.testing.assert_frame_equal(ordered.reset_index(drop=True), shuffled.reset_index(drop=True))


def test_alpha_counts_every_test(table):
    unplaced = table.assign(pos=table["pos"].mask(table.index < 100, 0))
    assert found_in(unplaced, alpha=0.05).thresholds == {"plain": 0.05 / len(table), "weighted": 0.05 / len(table)}


def test_two_thresholds_are_refused():
    with pytest.raises(ValueError, match="both set the threshold"):
        config.Testing(alpha=0.05, fdr=0.05)


@pytest.mark.parametrize(
    ("selection", "cause"),
    [
        (lambda table: table.nlargest(500, "mlog10p"), "only 500 variants"),
        (lambda table: table[table["mlog10p"] > 1.3], "0.0% of the p-values are above 0.5"),
        (lambda table: table[(table["mlog10p"] > 2) | (table.index % 10 == 0)], "above 0.01 have been thinned"),
        (lambda table: table.assign(mlog10p=np.nan), "needs p"),
    ],
)
def test_what_is_not_a_whole_gwas_is_refused(table, selection, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        found_in(selection(table))
    assert "gwas.tsv" in str(refusal.value)


def test_a_very_polygenic_gwas_with_rounded_p_is_taken(table):
    p = 2 * ndtr(-abs(np.random.default_rng(1).normal(0, 3, len(table))))
    rounded = np.where(p > 0.001, p.round(3), p)
    assert len(found_in(table.assign(mlog10p=-np.log10(rounded))).scan) == len(table)


@given(st.lists(st.tuples(st.integers(0, 300), st.integers(0, 30)), min_size=1, max_size=25), st.integers(1, 20))
def test_loci_are_the_connected_spans(spans, gap):
    start, length = np.array(spans).T
    end = start + length
    _, expected = connected_components((start[:, None] - end <= gap) & (start - end[:, None] <= gap))
    locus = chain(end, gap, start)
    np.testing.assert_array_equal(locus[:, None] == locus, expected[:, None] == expected)


def test_ld_and_the_mhc_join_distant_variants():
    class Panel:
        def lookup(self, variants):
            return variants

        def linked(self, variants, r2, window_bp):
            return pd.DataFrame({"row_a": [10], "row_b": [11]})

    places = {"chrom": ["1", "1", "1", "6", "6"], "pos": np.array([1, 1.9, 2.8, 26, 33]) * 1e6, "mlog10p": 9.0}
    variants = pd.DataFrame(places, index=range(10, 15))
    assert list(number_loci(variants, GAP, None, Ld())) == [0, 1, 2, 3, 3]
    assert list(number_loci(variants, GAP, Panel(), Ld())) == [0, 0, 1, 2, 2]


def test_with_a_variant_a_locus_the_fdr_is_benjamini_and_hochbergs(table):
    p = 10 ** -table["mlog10p"].to_numpy()
    threshold = fdr_threshold(p, np.count_nonzero, len(p), 0.05)
    np.testing.assert_array_equal(p <= threshold, false_discovery_control(p) <= 0.05)


def test_many_variants_of_one_locus_do_not_loosen_the_fdr(table):
    crowded = table.assign(mlog10p=table["mlog10p"].mask(table.index < 2_000, 20.0))
    found = found_in(crowded, fdr=0.05)
    loci = (found.loci["status"] != "lost").sum()
    assert found.thresholds["weighted"] == pytest.approx(0.05 * loci / len(table), rel=0.02)


@pytest.mark.parametrize(
    ("mlog10p", "text"),
    [(-np.log10(5e-8), "5.000e-08"), (2134, "1.000e-2134"), (8.000001, "1.000e-08"), (np.inf, "0")],
)
def test_p_is_written_beyond_the_range_of_floats(mlog10p, text):
    assert p_text(mlog10p) == text


def test_thinned_points_are_few_finite_and_true(table):
    scan = Scan.of(table.assign(mlog10p=table["mlog10p"].mask(table.index == 5, np.inf)))
    points = manhattan_points(scan)
    assert len(points) < len(table) / 4
    assert points["mlog10p"].max() == CEILING
    top = quantile_points(Scan.of(table)).query("quartile == 4")
    assert top["observed"].iloc[0] == table.nlargest(len(table) // 4, "score")["mlog10p"].max()
    null = quantile_points(Scan.of(gwas(signals=0))).query("expected < 2")
    np.testing.assert_allclose(null["observed"], null["expected"], atol=0.1)


def page_of(table, folder):
    found = found_in(table)
    views = locus_views(found, blocks_of(table), lambda rows: pd.DataFrame({"$x$": rows["percentile"] // 50}), {})
    section = discovery_section("g", found, views[:1], None, folder / "figures", build="GRCh37", has_panel=False)
    write_page([section], folder / "report.html", name="study")
    return found, (folder / "report.html").read_text()


@pytest.fixture(scope="module")
def page(table, tmp_path_factory):
    awkward = table.assign(id="<b>" + table["id"])
    awkward.loc[[5, 6], ["mlog10p", "pos"]] = [[np.inf, 101_000], [9.0, 0]]
    return page_of(awkward, tmp_path_factory.mktemp("page"))


def test_the_page_gives_the_counts_and_keeps_text_as_text(page):
    found, html = page
    count = found.loci["status"].value_counts()
    assert f"{count['gained']} gained and {count.get('lost', 0)} lost" in html
    assert html.count("▲ gained") == count["gained"]
    assert "<b>" not in html
    assert "in no locus: 1." in html


@needs("chromium")
def test_a_heading_sorts_the_loci(page, tmp_path):
    found, html = page
    click = "<script>document.querySelectorAll('th button')[4].click()</script>"
    (tmp_path / "page.html").write_text(html.replace("</body>", click + "</body>"))
    options = ["--headless", "--no-sandbox", f"--user-data-dir={tmp_path}/profile", "--dump-dom"]
    shown = subprocess.run(["chromium", *options, (tmp_path / "page.html").as_uri()], capture_output=True, text=True)
    leads = re.findall(r"<td>(&lt;b&gt;rs\d+)</td>", shown.stdout)
    assert [*map(unescape, leads)] == list(found.loci.sort_values("mlog10p", ascending=False)["id"])


@pytest.mark.parametrize(
    ("changes", "words"), [({"chromosomes": 1}, "fewer than two have scores"), ({"signals": 0}, "has 0 loci")]
)
def test_the_page_says_why_nothing_was_weighted(changes, words, tmp_path):
    _, html = page_of(gwas(**changes), tmp_path)
    assert "left unweighted" in html
    assert words in html
