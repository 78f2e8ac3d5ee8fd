"""Cohorts through Snakemake."""

import zipfile

import pandas as pd
import yaml

from support import ROOT, SHARED, needs_shared, planned_jobs, run_workflow


@needs_shared
def test_in_asthma_the_snps_add_nothing(tmp_path):
    (tmp_path / "shared").symlink_to(SHARED.parent)
    run_workflow(tmp_path / "run", (SHARED.parent / "studies" / "asthma.yaml").read_text())
    results = tmp_path / "run" / "results" / "asthma"
    assert "the SNPs add nothing to the covariates" in (results / "report.html").read_text()
    auc = pd.read_csv(results / "risk" / "asthma" / "auc.tsv", sep="\t", index_col=["model", "features"])
    assert 0.74 < auc.loc[("covariates", "covariates"), "auc"] < 0.77
    assert not (auc["gain_low"] > 0).any()


def test_the_demos_cohort(tmp_path):
    demo = yaml.safe_load((ROOT / "config" / "demo.yaml").read_text())
    config = {key: demo[key] for key in ("simulated", "seed", "cohorts")}
    run_workflow(tmp_path, config)
    [(name, cohort)] = config["cohorts"].items()
    folder, page = tmp_path / "results" / "risk" / name, (tmp_path / "results" / "report.html").read_text()

    auc = pd.read_csv(folder / "auc.tsv", sep="\t")
    assert list(auc)[:7] == ["model", "features", "protocol", "auc", "auc_low", "auc_high", "error"]
    assert list(auc["protocol"].unique()) == ["new_people", "replicates", "one_replicate"]
    assert page.index("the SNPs add to the covariates") < page.index("Do not quote these numbers")
    top = pd.read_csv(folder / "top.tsv", sep="\t").query("model == 'adjusted' and protocol == 'new_people'")
    truth = pd.read_csv(tmp_path / cohort["truth"], sep="\t")
    assert set(top["feature"][:3]) <= set(truth["gene"])
    with zipfile.ZipFile(folder / "model.npz") as model:
        assert "person0" not in page and not any(b"person0" in model.read(member) for member in model.namelist())

    cohort["prevalence"] = 0.01
    assert set(planned_jobs(tmp_path, config)) == {"fit_risk_model", "report_cohort", "report_page"}
