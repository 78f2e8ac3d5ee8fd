import subprocess

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.contingency_tables import StratifiedTable

from annorisk.evaluation.replication import evaluate_replication, exact_stratified_test
from fabricated import replication_inputs
from support import needs

FIT = ("tracks", "elastic_net")


def replication(variants, scores, protocols=("paper", "held_out")):
    return evaluate_replication("s", variants, scores, {name: [FIT] for name in protocols}, 5e-8)["replication"]


def stratified_rows():
    random = np.random.default_rng(3)
    stratum, is_top = np.arange(60) // 12, random.random(60) < 0.5
    return is_top, random.random(60) < 0.1 + 0.1 * stratum + 0.25 * is_top, stratum


@given(st.lists(st.integers(0, 12), min_size=4, max_size=4))
def test_one_stratum_is_fishers_test(cells):
    table = np.reshape(cells, (2, 2))
    assume(table.sum(axis=0).all() and table.sum(axis=1).all())
    is_top, replicated = np.repeat([True, True, False, False], cells), np.repeat([True, False] * 2, cells)
    result = exact_stratified_test(is_top, replicated, np.zeros(sum(cells), int))
    assert result["p"] == pytest.approx(stats.fisher_exact(table, alternative="greater").pvalue)


@needs("Rscript")
def test_strata_give_rs_exact_mantel_haenszel_test():
    vectors = ", ".join(f"c({', '.join(map(str, column.astype(int)))})" for column in stratified_rows())
    script = f'cat(mantelhaen.test(table({vectors}), exact = TRUE, alternative = "greater")$p.value)'
    expected = float(subprocess.check_output(["Rscript", "-e", script]))
    assert exact_stratified_test(*stratified_rows())["p"] == pytest.approx(expected, rel=1e-5)


def test_odds_ratio_equals_statsmodels():
    is_top, replicated, stratum = stratified_rows()
    tables = [pd.crosstab(is_top[stratum == at], replicated[stratum == at]).to_numpy() for at in range(5)]
    assert exact_stratified_test(is_top, replicated, stratum)["odds_ratio"] == pytest.approx(
        StratifiedTable(tables).oddsratio_pooled
    )


def test_a_planted_effect_is_found_and_held_out_counts_only_lead_variants():
    variants, scores = replication_inputs([FIT])
    table = replication(variants, scores)
    assert list(table)[:8] == [
        "study",
        "annotations",
        "model",
        "top_n",
        "top_replicated",
        "bottom_n",
        "bottom_replicated",
        "p",
    ]
    assert list(table["top_n"]) == [100, 50]
    top = scores[scores["protocol"] == "paper"].nlargest(100, "score")["row"]
    assert table["top_replicated"][0] == (10 ** -variants["mlog10p_later"][top] <= 5e-8).sum()
    assert (table["p"] < 1e-4).all()
    pd.testing.assert_frame_equal(table, replication(variants[::-1], scores[::-1]), check_exact=True)


def test_a_score_that_only_echoes_the_earlier_p_fools_paper_alone():
    found = []
    for seed in range(40):
        random, (variants, scores) = np.random.default_rng(seed), replication_inputs([FIT], seed=seed)
        variants["mlog10p_later"] = 7.3 + 4 * (variants["mlog10p_earlier"] - 6.65) + random.normal(size=400)
        scores["score"] = variants["mlog10p_earlier"][scores["row"]].to_numpy() + random.normal(size=800) / 2
        found.append(replication(variants, scores)["p"] < 0.05)
    under_paper, under_held_out = np.mean(found, axis=0)
    assert under_paper == 1
    assert under_held_out <= 0.075


def test_complete_separation_gives_a_finite_p():
    variants, scores = replication_inputs([FIT], rows=16, protocols=["paper"])
    scores["score"] = np.arange(16.0)
    variants["mlog10p_later"] = np.where(np.arange(16) < 8, 1, -np.log10(5e-8))
    row = replication(variants, scores, ["paper"]).iloc[0]
    assert row["p"] == pytest.approx(1 / 70)
    assert pd.isna(row["odds_ratio"])


@pytest.mark.parametrize(
    ("change", "note"),
    [
        (lambda v, s: (v.assign(mlog10p_later=np.inf), s), "Every variant in the window"),
        (lambda v, s: (v.assign(mlog10p_later=1.0), s), "No variant in the window"),
        (lambda v, s: (v[:11], s), "too few variants"),
        (lambda v, s: (v[:0], s[:0]), "too few variants: 0"),
        (lambda v, s: (v, s[:0]), "scored 0 variants"),
        (lambda v, s: (v, s.assign(score=1.0)), "All scores are equal"),
    ],
)
def test_nothing_to_compare_leaves_p_missing_and_says_why(change, note):
    table = replication(*change(*replication_inputs([FIT])))
    assert table["p"].isna().all()
    assert table["note"].str.contains(note).tolist() == [True, True]
