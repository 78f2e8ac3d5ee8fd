import pandas as pd

from annorisk.formats.store import write_frame
from fabricated import labelled_variants, outcome
from support import run_workflow

RULES = ["evaluate_classifier", "gather_tables", "report_classifier", "report_page"]
# The page waits for every result, though it reads none of these.
NOT_READ = [
    "variants/mine/held_out.tsv.gz",
    "tables/dropped.tsv.gz",
    "predictions/mine/tracks/elastic_net/held_out.tsv.gz",
    "predictions/mine/confounders/baseline/held_out.tsv.gz",
    "models/mine/tracks/elastic_net/held_out.npz",
]
CONFIG = {
    "classifiers": {"mine": {"hits": "input.tsv", "controls": "input.tsv"}},
    "annotations": {"tracks": {"tracks": {"dnase": "input.tsv"}}},
    "models": ["elastic_net"],
    "protocols": ["held_out"],
}


def test_fits_become_tables_a_page_and_snakemakes_report(tmp_path):
    (tmp_path / "input.tsv").write_text("Only its checksum is read.")
    work, variants = tmp_path / "results/work/classifiers/mine/held_out", labelled_variants("held_out")
    write_frame(variants, work / "variants.parquet")
    baseline = outcome(variants, "held_out", "confounders", "baseline", 0)
    model = outcome(variants, "held_out", "tracks", "elastic_net", 1)
    write_frame(baseline.scores, work / "fits/confounders/baseline.scores.parquet")
    write_frame(model.scores.iloc[300:], work / "fits/tracks/elastic_net.scores.parquet")
    write_frame(model.importances, work / "fits/tracks/elastic_net.importance.parquet")
    for file in NOT_READ:
        (tmp_path / "results" / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "results" / file).touch()
    targets = ["--allowed-rules", *RULES, "--force", "results/report.html", "results/tables/auc.tsv"]
    run_workflow(tmp_path, CONFIG, *targets)

    table = pd.read_csv(tmp_path / "results/tables/auc.tsv", sep="\t")
    assert list(table["hits"] + table["controls"]) == [900, 900]
    findings = (tmp_path / "results/report.html").read_text().partition('id="section-1"')[0]
    assert f"Elastic net on tracks reaches an AUC of {table['auc'][0]:.3f}" in findings
    assert "measured on the 900 test variants that every one of them scored" in findings
    assert (tmp_path / "results/runtimes.tsv").exists()

    run_workflow(tmp_path, CONFIG, *targets, "--report", "bundle.html")
    bundle = (tmp_path / "bundle.html").read_text()
    assert [name for name in ("Findings", "Tables", "importances_tracks") if name not in bundle] == []
