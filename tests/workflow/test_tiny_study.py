"""One small study through the workflow: what it gives, and how a bad input ends."""

import copy
import shutil

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.metrics import roc_auc_score

from annorisk.cli import main
from support import run_workflow
from tiny_study import write_tiny_study

MODEL = "results/models/gwas_catalogue/chosen/chosen/ranking.npz"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    config = write_tiny_study(folder)
    run_workflow(folder, config)
    return folder, config


@pytest.fixture
def study(finished):
    return finished[0], copy.deepcopy(finished[1])


def score(folder, variants, *options):
    output = variants.with_name("scored.tsv")
    result = CliRunner().invoke(main, ["score", str(folder / MODEL), str(variants), "-o", str(output), *options])
    return pd.read_table(output, dtype={"chrom": str}) if result.exit_code == 0 else result.output


def test_the_auc_is_that_of_the_predictions_and_near_the_planted_one(study):
    results = study[0] / "results"
    row = pd.read_table(results / "tables/auc.tsv").set_index("annotations").loc["mine"]
    predictions = pd.read_table(results / "predictions/gwas_catalogue/mine/elastic_net/held_out.tsv.gz")
    assert row["auc"] == pytest.approx(roc_auc_score(predictions["label"], predictions["score"]), abs=1e-6)
    # Two thirds of hits and a fifth of controls are in the track.
    assert row["auc"] == pytest.approx(0.5 + (2 / 3 - 0.2) / 2, abs=0.05)
    assert "<b>x</b>" not in (results / "report.html").read_text()


def test_every_input_row_is_used_or_dropped(study):
    used = pd.read_table(study[0] / "results/variants/gwas_catalogue/held_out.tsv.gz")
    dropped = pd.read_table(study[0] / "results/tables/dropped.tsv.gz").query("analysis != 'gwas_catalogue/ranking'")
    assert not dropped.duplicated(["source", "line"]).any()
    assert (dropped["source"] == "catalog.tsv").sum() + (used["label"] == 1).sum() == 300
    assert (dropped["source"] == "pool.tsv").sum() + (used["label"] == 0).sum() == 12_000


def test_scores_come_back_in_the_inputs_order_and_say_what_drove_them(study):
    folder = study[0]
    scores, gwas = pd.read_table(folder / "results/scores/gwas.tsv.gz"), pd.read_csv(folder / "gwas.csv")
    assert scores[["chrom", "pos", "id"]].values.tolist() == gwas[["chrom", "pos", "rsid"]].values.tolist()
    track = pd.read_table(folder / "planted.bed", names=["chrom", "start", "pos"])
    inside = ("chr" + scores["chrom"].astype(str) + scores["pos"].astype(str).radd(":")).isin(
        track["chrom"] + track["pos"].astype(str).radd(":")
    )
    assert scores["score"][inside].min() > scores["score"][~inside].max()
    assert scores["drivers"][inside].str.startswith("planted:up").all()
    # The GWAS is a random sample of the pool.
    assert scores["percentile"].mean() == pytest.approx(50, abs=5)


def test_the_command_gives_the_workflows_scores_and_a_reason_for_each_gap(study, tmp_path):
    folder = study[0]
    first = pd.read_csv(folder / "gwas.csv").iloc[0]
    extra = f"X,500,=x,0.1\n,,rs0x,0.1\n,,{first['rsid']},0.1\n"
    (tmp_path / "more.csv").write_text((folder / "gwas.csv").read_text() + extra)
    scores, expected = score(folder, tmp_path / "more.csv"), pd.read_table(folder / "results/scores/gwas.tsv.gz")
    np.testing.assert_allclose(scores[["score", "percentile"]][:500], expected[["score", "percentile"]])
    assert scores["reason"][500:].fillna("").tolist() == ["not annotated", "no position", ""]
    assert (scores["id"][500], scores["pos"][502], scores["score"][502]) == ("'=x", first["pos"], expected["score"][0])


def test_the_command_refuses_a_changed_track_and_a_wrong_build(study, tmp_path):
    moved = shutil.copytree(study[0], tmp_path / "moved")
    shifted = pd.read_csv(moved / "gwas.csv").assign(pos=lambda rows: rows["pos"] + 5)
    shifted.to_csv(tmp_path / "shifted.csv", index=False)
    assert "500 of 500 shared rsIDs differ" in score(moved, tmp_path / "shifted.csv")
    assert "chain" in score(moved, tmp_path / "shifted.csv", "--build", "hg38")
    (moved / "noise.bed").write_text("chr1\t1\t2\n")
    assert "noise.bed: this is not the file that the model was trained with" in score(moved, moved / "gwas.csv")


def test_a_bad_input_ends_in_one_message_and_leaves_no_report(study, tmp_path):
    folder = shutil.copytree(study[0], tmp_path / "copy")
    with (folder / "catalog.tsv").open("a") as catalog:
        catalog.write("1\tfive\trs1\t1E-9\n")
    result = run_workflow(folder, study[1], "--forcerun", "collect_variants", check=False)
    assert result.returncode
    assert "Traceback" not in result.stdout
    assert result.stdout.splitlines()[-1] == "annorisk: catalog.tsv, line 302: pos 'five' is not a number"
    assert not (folder / "results/report.html").exists()


def test_a_bad_config_ends_before_any_job(tmp_path):
    result = run_workflow(tmp_path, "seed: 1\nprotocol: [paper]\n", check=False)
    assert result.returncode
    assert "Traceback" not in result.stdout
    assert "config.yaml, line 2: protocol: unknown key; did you mean protocols?" in result.stdout
    assert not (tmp_path / "results").exists()


def test_models_that_cannot_be_fitted_still_give_a_report(tmp_path):
    config = write_tiny_study(tmp_path) | {"models": ["svm"], "protocols": ["paper", "held_out"], "score": {}}
    catalog = pd.read_table(tmp_path / "catalog.tsv").query("CHR_ID == 1")[:3]
    catalog.to_csv(tmp_path / "catalog.tsv", sep="\t", index=False)
    run_workflow(tmp_path, config)
    aucs = pd.read_table(tmp_path / "results/tables/auc.tsv").query("protocol == 'held_out'")
    assert aucs["auc"].isna().all()
    assert aucs["note"].str.contains("All hits lie on one chromosome").all()
    assert "All hits lie on one chromosome" in (tmp_path / "results/report.html").read_text()
