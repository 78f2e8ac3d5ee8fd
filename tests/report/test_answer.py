import pandas as pd
import pytest

from annorisk.report.answer import answer
from annorisk.report.published import beside_published
from annorisk.report.risk import verdict
from annorisk.report.wording import labelled, number
from fabricated import evaluated

NET, SVM, BASELINE = ("gagliano", "elastic_net"), ("gagliano", "svm"), ("confounders", "baseline")


def told(tables, metric="auc"):
    return " ".join(answer(labelled(tables["auc"]), labelled(tables["differences"]), metric))


@pytest.mark.parametrize(
    ("shifts", "said", "unsaid"),
    [
        (
            {SVM: 0.5, NET: 1.5, BASELINE: 0},
            [
                "Elastic net on gagliano is the best trained model",
                "beats the baseline",
                "beats the runner-up (Linear SVM",
                "best of 2",
            ],
            "cannot",
        ),
        ({NET: 1, SVM: 1, BASELINE: 0}, ["cannot be told apart from the runner-up"], "chance"),
        ({NET: 0, BASELINE: 0}, ["not clearly better than chance", "cannot be told apart from the baseline"], "best"),
        (
            {NET: 0.5, BASELINE: 1.5, ("cadd_score", "baseline"): 2},
            ["falls short of the baseline", "falls short of the published score"],
            "beats",
        ),
        ({NET: 1, BASELINE: None}, ["No baseline could be fitted"], "beats"),
        ({NET: None, BASELINE: 1}, ["No model could be measured"], "AUC"),
    ],
)
def test_the_verdict_follows_the_planted_truth(shifts, said, unsaid):
    text = told(evaluated(shifts))
    assert [words for words in said if words not in text] == []
    assert unsaid not in text


@pytest.mark.parametrize("metric", ["auc", "auprc_by_chromosome"])
def test_the_numbers_are_those_of_held_out_whichever_way_a_pair_is_listed(metric):
    tables = evaluated({BASELINE: 0, NET: 1}, ("paper", "held_out"))
    row = tables["auc"].iloc[-1]
    gap = tables["differences"].query(f"metric == '{metric}' and protocol == 'held_out'").iloc[0]
    text = told(tables, metric)
    assert f"of {row[metric]:.3f} (95% interval {row[f'{metric}_low']:.3f} to" in text
    assert f"by {-gap.difference:.3f}, paired interval {-gap.difference_high:.3f} to {-gap.difference_low:.3f}" in text
    assert f"flawed published protocol (paper) it scores {tables['auc'][metric][1]:.3f}" in text


def test_a_result_from_few_loci_says_so():
    assert "rests on only" in told(evaluated({NET: 1}, rows=80))
    assert "rests on only" not in told(evaluated({NET: 1}))


def test_published_results_stand_beside_the_same_model():
    accuracy = evaluated({("gwava", "random_forest"): 1}, ("paper",))["auc"]
    table = beside_published("hgmd", accuracy).set_index("Model")
    published, ours = table.loc["Random forest on gwava"]
    assert published == "0.91 [0.90, 0.92] (0.91)"
    assert ours.startswith(f"{accuracy['auc'][0]:.3f} [")
    assert (table["This run, paper"] == "–").sum() == 8


def test_an_interval_that_just_holds_zero_shows_that():
    assert [number(value, sign="+") for value in (-0.0004, -0.0, 0.0004)] == ["−0.000", "+0.000", "+0.000"]


@pytest.mark.parametrize(
    ("gain", "said"),
    [
        (0.08, "the SNPs add to the covariates:"),
        (0.002, "add nothing to the covariates, as far as it can show:"),
        (-0.002, "add nothing to the covariates, as far as it can show:"),
    ],
)
def test_a_cohort_never_rules_out_a_gain_that_it_could_not_show(gain, said):
    rule = {"model": "eb", "features": "both", "auc": 0.7 + gain, "gain": gain}
    rows = [
        {"model": "covariates_ancestry", "features": "covariates", "auc": 0.7},
        rule | {"gain_low": gain - 0.05, "gain_high": gain + 0.05},
    ]
    tables = {"auc": pd.DataFrame(rows), "facts": pd.DataFrame({"components": [0]})}
    assert said in verdict("small", tables, {"rule": "eb", "only_snps": True})
