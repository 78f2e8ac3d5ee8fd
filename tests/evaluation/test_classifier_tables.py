import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import average_precision_score, roc_auc_score

from annorisk.evaluation.classifier import Outcome, evaluate_classifier
from annorisk.evaluation.quartiles import outer_quartiles, quartile_tests
from annorisk.evaluation.rows import align_scores
from annorisk.evaluation.tables import gather
from annorisk.formats.store import write_table
from fabricated import evaluated, labelled_variants, outcome


def two_models(protocol):
    variants = labelled_variants(protocol)
    fits = [
        outcome(variants, protocol, "tracks", model, shift) for model, shift in (("elastic_net", 0.8), ("svm", 0.4))
    ]
    return variants, fits, variants["label"][variants["fold"] > 0], *(fit.scores["score"] for fit in fits)


def test_auc_table_has_the_public_columns_and_scikit_learns_values():
    variants, fits, labels, scores, _ = two_models("paper")
    table = evaluate_classifier("c", {"paper": variants}, fits)["auc"]
    public = "classifier annotations model protocol hits controls auc auc_low auc_high train_auc auprc"
    assert list(table)[:11] == public.split()
    row = table.iloc[0]
    assert (row["hits"], row["controls"], row["source"]) == (labels.sum(), (labels == 0).sum(), "ClinVar against ESP")
    assert row["auc"] == pytest.approx(roc_auc_score(labels, scores))
    assert row["auprc"] == pytest.approx(average_precision_score(labels, scores))
    chromosomes = [rows.index for _, rows in variants.loc[labels.index].groupby("chrom") if rows["label"].any()]
    each = [average_precision_score(labels[rows], scores[rows]) for rows in chromosomes]
    assert row["auprc_by_chromosome"] == pytest.approx(np.average(each, weights=[*map(len, chromosomes)]))


def test_paired_interval_agrees_with_delong():
    variants, fits, labels, first, second = two_models("paper")
    fits[1].scores["score"] = second = first + second / 2
    row = evaluate_classifier("c", {"paper": variants}, fits)["differences"].query("metric == 'auc'").iloc[0]
    wins = [np.greater.outer(s[labels == 1].to_numpy(), s[labels == 0].to_numpy()) * 1.0 for s in (first, second)]
    gaps = wins[0] - wins[1]
    error = np.sqrt(sum(gaps.mean(axis).var(ddof=1) / gaps.shape[1 - axis] for axis in (0, 1)))
    assert row["difference"] == pytest.approx(gaps.mean())
    expected = gaps.mean() - 1.96 * error, gaps.mean() + 1.96 * error
    assert (row["difference_low"], row["difference_high"]) == pytest.approx(expected, abs=0.25 * error)
    assert row["p"] == pytest.approx(2 * stats.norm.sf(abs(gaps.mean()) / error), abs=0.05)


def test_quantiles_correlations_quartiles_and_consequences():
    variants, fits, labels, first, second = two_models("paper")
    tables = evaluate_classifier("c", {"paper": variants}, fits)
    quantiles, correlations, quartiles, within = (
        tables[name].iloc[0] for name in ("quantiles", "correlations", "quartiles", "auc_by_consequence")
    )
    assert quantiles["median"] == pytest.approx(first[labels == 1].median())
    assert correlations["pearson"] == pytest.approx(stats.pearsonr(first, second).statistic)
    assert correlations["spearman"] == pytest.approx(stats.spearmanr(first, second).statistic)
    ranked, quarter = labels[first.sort_values().index].to_numpy(), quartiles["top_n"]
    assert abs(quarter - len(labels) / 4) <= 0.5
    counts = [np.bincount(end) for end in (ranked[-quarter:], ranked[:quarter])]
    assert (quartiles["top_hits"], quartiles["bottom_hits"]) == (counts[0][1], counts[1][1])
    assert quartiles["p"] == pytest.approx(stats.chi2_contingency(counts).pvalue)
    rows = variants["consequence"][labels.index] == within["consequence"]
    assert within["auc"] == pytest.approx(roc_auc_score(labels[rows], first[rows]))


def test_models_share_their_rows_and_a_published_score_keeps_those_it_covers():
    variants, fits, labels, first, _ = two_models("held_out")
    published = outcome(variants, "held_out", "cadd_score", "baseline", 1).scores.iloc[::2]
    failed = outcome(variants, "held_out", "tracks", "random_forest", None)
    outcomes = [fits[0], Outcome(fits[1].scores.iloc[200:]), Outcome(published), failed]
    tables = evaluate_classifier("c", {"held_out": variants}, outcomes)
    accuracy, shared, covered = tables["auc"], labels.index[200:], labels.index[200::2]
    assert list(accuracy["hits"] + accuracy["controls"]) == [1000, 1000, 500, 0]
    assert accuracy["auc"][0] == pytest.approx(roc_auc_score(labels[shared], first[shared]))
    assert list(accuracy["note"][2:].str[:23]) == ["Covers 500 of the 1,000", "Not fitted. No column v"]
    assert f"{labels.iloc[:200].sum()} of the hits" in tables["notes"]["note"][0]
    pair = tables["differences"].query("other_annotations == 'cadd_score' and metric == 'auc'").iloc[0]
    assert pair["difference"] == pytest.approx(roc_auc_score(labels[covered], first[covered]) - accuracy["auc"][2])


@pytest.mark.parametrize("protocol", ["paper", "held_out"])
def test_tables_do_not_depend_on_row_order_or_threads(protocol):
    variants, fits, *_ = two_models(protocol)
    fits[0].scores["score"] = fits[0].scores["score"].round()
    shuffled = variants.sample(frac=1, random_state=1).assign(locus=lambda rows: 999 - rows["locus"])
    turned = [Outcome(fit.scores.iloc[::-1], fit.importances) for fit in fits]
    other = evaluate_classifier("c", {protocol: shuffled}, turned, threads=2)
    for name, table in evaluate_classifier("c", {protocol: variants}, fits).items():
        pd.testing.assert_frame_equal(table, other[name], check_exact=True)


@given(st.lists(st.integers(0, 4), min_size=1, max_size=40))
def test_quartiles_keep_ties_together_and_come_nearest_to_a_quarter(values):
    scores = np.array(values)
    top, bottom = outer_quartiles(scores)
    assert not (top & bottom).any()
    assert (outer_quartiles(-scores)[0] == bottom).all()
    cuts = [scores >= cut for cut in np.unique(scores)[1:]]
    if not cuts:
        assert not top.any()
        return
    assert any((top == cut).all() for cut in cuts)
    assert abs(top.sum() - len(scores) / 4) == min(abs(cut.sum() - len(scores) / 4) for cut in cuts)


def test_only_the_test_on_loci_keeps_its_level_when_loci_repeat_one_signal():
    random, variants = np.random.default_rng(0), labelled_variants("held_out", rows=800)
    variants["label"] = (variants["locus"] % 3 == 0).astype(int)
    noise = {(str(n), "svm"): pd.Series(random.normal(size=200)[variants["locus"]], variants.index) for n in range(300)}
    by_locus, by_variant = (
        np.mean([test["p"] < 0.05 for test in quartile_tests(align_scores(variants, noise, by_locus=choice))])
        for choice in (True, False)
    )
    assert 0.02 < by_locus < 0.09
    assert by_variant > 0.2


def test_constant_scores_and_few_loci_give_stated_results():
    variants, fits, *_ = two_models("held_out")
    fits[0].scores["score"] = 0.25
    tables = evaluate_classifier("c", {"held_out": variants}, fits)
    assert tables["auc"]["auc"][0] == 0.5
    assert tables["quartiles"]["top_n"][0] == 0
    assert tables["quartiles"]["p"].isna().tolist() == [True, False]
    few = evaluate_classifier("c", {"held_out": variants.assign(locus=variants["locus"] % 3)}, fits)
    assert few["auc"]["auc_low"].isna().all()
    assert few["quartiles"]["p"].isna().all()
    assert "fewer than 5 loci" in few["auc"]["note"][1]


def test_gathering_keeps_counts_whole_beside_a_classifier_with_no_fit(tmp_path):
    parts = [evaluated({("tracks", "svm"): shift})["auc"] for shift in (None, 1)]
    write_table(gather(parts), tmp_path / "auc.tsv")
    written = pd.read_csv(tmp_path / "auc.tsv", sep="\t", dtype=str, keep_default_na=False)
    assert list(written) == list(parts[0])
    assert list(written["non_zero"]) == ["NA", "5"]
    assert list(written["note"]) == ["Not fitted. No column varies.", "NA"]
