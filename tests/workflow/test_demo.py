"""The demo finds its planted truth."""

import subprocess
import zipfile

import pandas as pd
import pytest

from consumers import read_ldsc, read_polyfun, read_regenie, read_susie, tabix
from support import needs, planned_jobs, run_workflow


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


@needs("plink1.9", "tabix")
def test_each_export_meets_its_consumers_rules_and_agrees_with_the_others(demo):
    exports, scores = (
        demo / "results/demo/exports/later_gwas",
        pd.read_table(demo / "results/demo/scores/later_gwas.tsv.gz"),
    )
    priors = read_polyfun(exports / "polyfun.tsv.gz").set_index("SNP")["SNPVAR"]
    assert list(read_susie(exports / "susie_prior_weights.txt", len(scores))) == list(priors[scores["id"]])
    genes = read_regenie(exports)
    assert list(genes["weight"]) == pytest.approx(list(priors[genes["id"]] / 10), rel=1e-5)
    weights = genes.groupby("category")["weight"].mean()
    assert weights["coding"] > weights["intronic"]

    scores = scores.query("chrom == 22").dropna(subset="score").set_index("pos")
    assert [int(row[1]) for row in tabix(exports / "scores.tsv.gz", "22")] == sorted(scores.index)
    plink = ["plink1.9", "--vcf", "resources/demo/ALL.chr22.simulated.genotypes.vcf.gz", "--memory", "100"]
    subprocess.run([*plink, "--double-id", "--make-just-bim"], cwd=demo, check=True, capture_output=True)
    ranks = read_ldsc(exports / "ldsc/annorisk.22.annot.gz", demo / "plink.bim").set_index("BP")["annorisk_rank"]
    assert list(ranks[scores.index]) == pytest.approx(list(scores["percentile"] / 100), abs=1e-3)


def test_the_report_says_simulated_and_nothing_is_left_to_do(demo):
    assert "simulated" in (demo / "results/demo/report.html").read_text()[:20_000].lower()
    assert planned_jobs(demo, None) == {}


def test_snakemakes_own_report_holds_the_figures(demo):
    run_workflow(demo, None, "--report", "run.zip")
    assert any(name.endswith("auc.png") for name in zipfile.ZipFile(demo / "run.zip").namelist())
