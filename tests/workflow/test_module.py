"""Another workflow imports this one."""

import re
from textwrap import indent

import pandas as pd
import pytest
import yaml

from support import ROOT, planned_jobs, run_workflow
from tiny_study import write_tiny_study

MANUALS_SNAKEFILE = re.search(r"```python\n(.*?)```", (ROOT / "docs/installation.md").read_text(), re.DOTALL)[1]


@pytest.fixture
def study(tmp_path):
    config = write_tiny_study(tmp_path)
    del config["score"]
    (tmp_path / "annorisk").symlink_to(ROOT)
    (tmp_path / "Snakefile").write_text(MANUALS_SNAKEFILE)
    return config


def module(name, *lines):
    body = "\n".join(['snakefile: "annorisk/workflow/Snakefile"', *lines])
    return f"module {name}:\n{indent(body, '    ')}\nuse rule * from {name} as {name}_*\n"


def test_the_manuals_example_runs_the_study_in_its_own_folders(tmp_path, study):
    ran = run_workflow(tmp_path, {"risk": study, "something_else": 1}, root=tmp_path)
    auc = pd.read_table(tmp_path / "results/risk/tables/auc.tsv").set_index("annotations")["auc"]
    # Two thirds of hits and a fifth of controls are in the track.
    assert auc["mine"] == pytest.approx(0.5 + (2 / 3 - 0.2) / 2, abs=0.05)
    assert "The report is results/risk/report.html" in ran.stdout
    assert [path.name for folder in ("results", "resources") for path in (tmp_path / folder).iterdir()] == ["risk"] * 2


def test_a_bad_input_is_named_last(tmp_path, study):
    (tmp_path / "catalog.tsv").write_text("no\tpositions\n1\t2\n")
    ran = run_workflow(tmp_path, {"risk": study}, "--until", "risk_collect_variants", root=tmp_path, check=False)
    assert ran.stdout.splitlines()[-1].startswith("annorisk: catalog.tsv")


def test_checksums_are_verified(tmp_path, study):
    study["classifiers"]["gwas_catalogue"]["hits"] = {"file": "catalog.tsv", "sha256": "a" * 64}
    assert "catalog.tsv: its sha256 is" in run_workflow(tmp_path, {"risk": study}, root=tmp_path, check=False).stdout


def test_two_imports_keep_apart_and_leave_the_default_target_alone(tmp_path, study):
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(study))
    (tmp_path / "Snakefile").write_text(
        'configfile: "study.yaml"\nrule both:\n    input: "a/report.html", "b/report.html"\n'
        + "".join(module(n, "config: config", f'pathvars: results="{n}", resources="{n}/built"') for n in "ab")
    )
    jobs = planned_jobs(tmp_path, None, root=tmp_path)
    assert jobs["both"] == jobs["a_fit_model"] == jobs["b_fit_model"] == 1
    assert not any("simulate" in rule for rule in jobs)


@pytest.mark.parametrize(
    ("lines", "message"),
    [([], "needs a `config:`"), (["config: config", 'prefix: "x"'], "give the module `pathvars:`")],
)
def test_an_import_that_would_go_wrong_is_refused(tmp_path, study, lines, message):
    (tmp_path / "Snakefile").write_text(module("risk", *lines))
    ran = run_workflow(tmp_path, study, root=tmp_path, check=False)
    assert ran.returncode
    assert message in ran.stdout
