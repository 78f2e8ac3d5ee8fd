"""The demo finds its planted truth."""

import zipfile

import pandas as pd
import pytest

from support import planned_jobs, run_workflow

pytestmark = pytest.mark.xdist_group("demo")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    run_workflow(folder, None)
    return folder


def table(demo, name):
    return pd.read_table(demo / f"results/demo/tables/{name}.tsv")


def test_all_27_models_are_fitted_on_the_same_rows(demo):
    grid = "classifier in ['gwas_catalogue', 'hgmd', 'hgmd_nonexonic'] and annotations in ['gagliano', 'gwava', 'cadd']"
    trained = table(demo, "auc").query(f"{grid} and protocol == 'paper'")
    assert trained["auc"].count() == 27
    assert (trained.groupby("classifier")[["hits", "controls"]].nunique() == 1).all(axis=None)
    assert set(trained.query("classifier == 'hgmd'")["source"]) == {"ClinVar against 1000 Genomes"}


@pytest.mark.parametrize(("model", "measure"), [("elastic_net", "scaled_coefficient"), ("random_forest", "gini")])
def test_the_planted_annotations_come_out_on_top(demo, model, measure):
    truth = pd.read_table(demo / "resources/demo/truth.tsv").query("labels == 'gwas' and role == 'causal'")
    fit = "classifier == 'gwas_catalogue' and annotations == 'gagliano' and protocol == 'held_out'"
    ranked = table(demo, "importances").query(f"{fit} and model == @model and measure == @measure").sort_values("rank")
    assert set(ranked["feature"][: len(truth)]) == set(truth["gagliano"])


def test_matching_removes_the_planted_confounding(demo):
    baseline = table(demo, "auc").query("classifier == 'gwas_catalogue' and annotations == 'confounders'")
    by_protocol = baseline.set_index("protocol")
    assert by_protocol.loc["paper", "auc_low"] > 0.55
    assert by_protocol.loc["held_out", "auc_low"] < 0.5 < by_protocol.loc["held_out", "auc_high"]


def test_the_top_quartile_replicates_more_often(demo):
    tests = table(demo, "replication").query("annotations == 'gagliano' and protocol == 'held_out'")
    assert len(tests) == 3
    assert (tests["top_replicated"] / tests["top_n"] > tests["bottom_replicated"] / tests["bottom_n"]).all()
    assert (tests["p"] < 0.01).all()


def test_the_report_says_simulated_and_nothing_is_left_to_do(demo):
    assert "simulated" in (demo / "results/demo/report.html").read_text()[:20_000].lower()
    assert planned_jobs(demo, None) == {}


def test_snakemakes_own_report_holds_the_figures(demo):
    run_workflow(demo, None, "--report", "run.zip")
    assert any(name.endswith("auc.png") for name in zipfile.ZipFile(demo / "run.zip").namelist())
