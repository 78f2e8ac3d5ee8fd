import pandas as pd
import pytest

from annorisk.config.loading import load_study
from annorisk.formats.store import write_table
from annorisk.report.closing import closing_sections

COLUMNS = ["classifier", "annotations", "model", "protocol", "auc", "auc_low", "auc_high"]


@pytest.fixture
def moved(tmp_path, monkeypatch):
    """Makes a study's closing sections from these AUCs, and returns the one on what moved."""
    monkeypatch.chdir(tmp_path)
    for name in ("hits.tsv", "pool.tsv", "people.vcf", "people.tsv"):
        (tmp_path / name).write_text(name)

    def after_a_run(aucs, risk_auc=0.6, **settings):
        rows = [("NA", "007", model, "paper", auc, None, None) for model, auc in aucs.items()]
        write_table(pd.DataFrame(rows, columns=COLUMNS), "results/tables/auc.tsv")
        steps = {"classifier": ["NA"], "protocol": "paper", "step": "Rows read", "hits": 5, "controls": 50}
        write_table(pd.DataFrame(steps), "results/tables/steps.tsv")
        risk = pd.DataFrame([("", "genes", "logistic", "nested", risk_auc, 0.5, 0.7)], columns=COLUMNS)
        write_table(risk.rename(columns={"annotations": "features"}).iloc[:, 1:], "results/risk/clinic/auc.tsv")
        config = {
            "classifiers": {"NA": {"hits": "hits.tsv", "controls": "pool.tsv"}},
            "cohorts": {"clinic": {"genotypes": "people.vcf", "phenotypes": "people.tsv"}},
        }
        sections = closing_sections(load_study(config | settings), {}, tmp_path / "results")
        return next((section for section in sections if section.title.startswith("What moved")), None)

    return after_a_run


def tables(section):
    return {block["caption"]: block["rows"] for block in section.blocks if block["kind"] == "table"}


def test_each_kind_of_move_is_listed_and_nothing_else(moved, tmp_path):
    assert moved({"svm": 0.7, "boosting": 0.8, "neural_net": 0.75, "elastic_net": 0.6}) is None
    (tmp_path / "hits.tsv").write_text("HITS.tsv")
    (tmp_path / "pool.tsv").touch()
    section = moved({"svm": 0.68, "boosting": None, "ensemble": 0.9, "elastic_net": 0.6}, 0.61, seed=2)

    assert section.answer[0].endswith(" UTC, 1 input and 1 setting changed.")
    assert section.answer[1:] == [
        "2 AUCs moved. The largest move is from 0.700 to 0.680: Linear SVM on 007 (NA, paper).",
        "New: 1 AUC.",
        "Gone: 2 AUCs.",
    ]
    assert tables(section) == {
        "Inputs": [["hits.tsv", "classifiers.NA.hits", "changed", "8"]],
        "Settings": [["seed", "1", "2"]],
        "AUCs": [
            ["NA", "Linear SVM on 007", "paper", "0.700", "0.680", "−0.0200"],
            ["NA", "Boosted trees on 007", "paper", "0.800", "–", "–"],
            ["NA", "Stacked ensemble on 007", "paper", "–", "0.900", "–"],
            ["clinic", "logistic on genes", "nested", "0.600 [0.500, 0.700]", "0.610 [0.500, 0.700]", "+0.0100"],
            ["NA", "Neural network on 007", "paper", "0.750", "–", "–"],
        ],
    }


def test_a_page_that_is_made_again_says_the_same_and_adds_no_record(moved, tmp_path):
    assert moved({"svm": 0.7}) is moved({"svm": 0.7}) is None
    assert moved({"svm": 0.8}) == moved({"svm": 0.8})
    assert tables(moved({"svm": 0.7}))["AUCs"][0][3:5] == ["0.800", "0.700"]
    assert len(list(tmp_path.glob("results/history/*"))) == 3
