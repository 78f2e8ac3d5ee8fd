"""One study is changed in turn, and must end with the tables of a run from scratch that is killed twenty times.

The changes are in an order in which no later one redoes what an earlier one might have left stale.
"""

import copy
import html
import io
import itertools
import os
import random
import re
import shutil
import signal
import subprocess
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pytest

from annorisk.formats.atomic import partial_files
from rerun_support import jobs_in, state_of, tables_in, write_study
from support import ROOT, run_workflow, workflow_call

KILLS = 20
LONG_AGO = (1e9, 1e9)
CATALOG, OTHER = "gwas_catalogue", "other"
FIT = ["fit_model", "evaluate_classifier", "report_classifier"]
DRAW = ["draw_controls", "annotate_tracks", "fit_baseline", *FIT]
LABEL = ["collect_variants", "prune_ld", *DRAW]
GATHER = ["gather_tables", "report_page"]
SCORE = ["score_variants", "list_scores", "report_scores", "report_page"]


def of(rules, *classifiers):
    return [f"{rule} {classifier}" for rule in rules for classifier in classifiers]


EXPECTED_JOBS = {
    "nothing": [],
    "seed": [*of(DRAW, OTHER), "list_dropped", *GATHER],
    "track, with an older date": ["index_track", "declare_files", *of(["annotate_tracks", *FIT], OTHER), *GATHER],
    "classifier added": [*of(LABEL, CATALOG), "list_dropped", *GATHER],
    "threshold": [*of(LABEL, CATALOG), "list_dropped", *GATHER],
    "Catalog release": [*of(LABEL, CATALOG), "list_dropped", *GATHER],
    "model added": [*of(FIT, OTHER), *GATHER],
    "GWAS added": SCORE,
    "library of matching": [*of(DRAW, CATALOG, OTHER), f"fit_model {OTHER}", "list_dropped", "gather_tables", *SCORE],
    "library of score tables": ["list_scores", "report_page"],
    "classifier, model and GWAS removed": [*of(FIT[1:], OTHER), "list_dropped", *GATHER],
}


@dataclass
class Run:
    jobs: Counter
    tables: dict
    moved: str  # the text of the report's section on what moved
    config: dict


class Study:
    def __init__(self, folder):
        self.folder, self.inputs, self.results = folder, folder / "inputs", folder / "results"
        self.config, self.runs = write_study(self.inputs), {}

    def run(self, name, *arguments, **options):
        before = state_of(self.inputs)
        output = run_workflow(self.folder, self.config, "--cores", "1", *arguments, **options).stdout
        assert state_of(self.inputs) == before
        page = self.results / "report.html"
        section = re.search(r"<h2>What moved.*?</section>", page.read_text() if page.exists() else "", re.DOTALL)
        moved = " ".join(html.unescape(re.sub("<[^>]+>", " ", section[0])).split()) if section else ""
        self.runs[name] = Run(jobs_in(output), tables_in(self.results), moved, copy.deepcopy(self.config))

    def changed_library(self, module):
        """A copy of the workflow, with its dates and compiled kernels, in which only this module differs."""
        root = self.folder / Path(module).stem
        for part in ("workflow", "envs"):
            shutil.copytree(ROOT / part, root / part)
        shutil.copy(ROOT / "Snakefile", root)
        with (root / "workflow/annorisk" / module).open("a") as file:
            file.write("CHANGED = True\n")
        return root


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("changed"))
    config, track, catalog = study.config, study.inputs / "noise.bed", study.inputs / "catalog.tsv"
    added_later = config["classifiers"].pop(CATALOG)
    study.run("first")
    study.run("nothing")

    config["seed"] = 2
    study.run("seed")

    # The size stays, so that only the date gives the swap away.
    track.write_text(track.read_text().replace("chr1", "chr_").replace("chr2", "chr1").replace("chr_", "chr2"))
    os.utime(track, LONG_AGO)
    study.run("track, with an older date")

    config["classifiers"] = {CATALOG: added_later} | config["classifiers"]
    study.run("classifier added")

    # It asks for the same jobs as the next change, which would hide what they wrote: so it is only planned.
    config["classifiers"][CATALOG]["p_max"] = 1e-8
    study.run("threshold", "--dry-run")
    del config["classifiers"][CATALOG]["p_max"]

    release = catalog.read_text() + "".join(f"2\t{number * 20_000}\trs{1999 + number}\t1E-9\n" for number in (7, 900))
    catalog.write_text(release + "1\tfive\trs1\t1E-9\n")
    study.run("broken release", check=False)
    catalog.write_text(release)
    study.run("Catalog release")

    config["classifiers"][OTHER]["models"] = ["elastic_net", "svm"]
    study.run("model added")

    config["score"] = {"gwas": {"file": f"{study.inputs}/gwas.csv", "model": f"{CATALOG}/mine/elastic_net/held_out"}}
    study.run("GWAS added")

    study.run("library of matching", "--dry-run", root=study.changed_library("variants/matching.py"))
    upgraded = study.changed_library("ranking/score_table.py")
    study.run("library of score tables", root=upgraded)

    (study.results / "models/notes.txt").write_text("the user's own")
    del config["score"], config["classifiers"][CATALOG], config["classifiers"][OTHER]["models"]
    study.run("classifier, model and GWAS removed", root=upgraded)
    return study


def table(run, name):
    return pd.read_table(io.StringIO(run.tables[f"tables/{name}"]))


@pytest.mark.parametrize("change", EXPECTED_JOBS)
def test_a_change_reruns_exactly_what_follows_from_it(study, change):
    assert study.runs[change].jobs == Counter(EXPECTED_JOBS[change])


def test_what_a_change_left_alone_is_part_of_the_study(study):
    assert (study.runs["first"].jobs["compute_ld"], study.runs["first"].jobs["index_track"]) == (3, 2)
    assert table(study.runs["classifier added"], "dropped.tsv.gz")["reason"].str.contains("LD").any()


def test_each_change_of_data_reaches_the_aucs(study):
    changes = ["first", "seed", "track, with an older date", "classifier added", "Catalog release", "model added"]
    assert len({study.runs[change].tables["tables/auc.tsv"] for change in changes}) == len(changes)


def test_results_that_the_config_dropped_are_put_away(study):
    before, now = study.runs["library of score tables"], study.runs["classifier, model and GWAS removed"]
    dropped = {file for file in before.tables if re.search(rf"{CATALOG}|svm|scores/gwas", file)}
    assert {"scores/gwas.tsv.gz", "models/other/mine/svm/held_out.npz"} < dropped
    assert now.tables.keys() == before.tables.keys() - dropped | {"models/notes.txt"}
    assert tables_in(study.results / "outdated") == {file: before.tables[file] for file in dropped}
    assert not (study.results / "scores").exists()
    kept = table(before, "auc.tsv").query("classifier == 'other' and model != 'svm'")
    pd.testing.assert_frame_equal(table(now, "auc.tsv"), kept.reset_index(drop=True), check_dtype=False)


def test_the_report_says_what_moved_since_the_last_run_that_finished(study):
    assert study.runs["first"].moved == ""
    assert "Setting Before Now seed 1 2" in study.runs["seed"].moved
    assert "report.html" not in study.runs["broken release"].tables

    before, now = study.runs["classifier added"], study.runs["Catalog release"]
    assert re.findall(r"(\w+\.\w+) \S+ changed", now.moved) == ["catalog.tsv"]
    rows_read = table(before, "steps.tsv")["hits"][0]
    assert f"{CATALOG} held_out Rows read {rows_read} → {rows_read + 2} 5,880" in now.moved
    old, new = (table(run, "auc.tsv")["auc"][0] for run in (before, now))
    assert re.search(rf"Elastic net on mine held_out {old:.3f} \[.*?\] {new:.3f} ", now.moved)
    assert OTHER not in now.moved


def killed_run(call, rng):
    """Kill all of a run while it plans, or at a job's start, first bytes or end. False if it finished first."""
    moment, passes, delay = rng.choice(["plan", "start", "write", "write", "end"]), rng.randrange(2), rng.random()
    cue = {"plan": r"Building DAG|Job stats", "end": r"Finished jobid"}.get(moment, r" +output: ([^,\n]+)")
    with subprocess.Popen(**call, start_new_session=True) as process:
        seen = []
        cues = filter(None, (seen.append(line) or re.match(cue, line) for line in process.stdout))
        if found := next(itertools.islice(cues, passes, None), None):
            if moment == "write":
                output = call["cwd"] / found[1]
                while process.poll() is None and not (output.exists() or partial_files(output.parent)):
                    time.sleep(0.005)
            else:
                time.sleep(delay * (0.3 if moment == "start" else 0.02))
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        seen += process.stdout  # it ends when the last job has died
    assert process.returncode in (0, -signal.SIGKILL), "".join(seen)[-6000:]
    return process.returncode != 0


def without_input_order(tables):
    """Scores come in their input's order, and both they and dropped rows name their line."""
    rows = {
        file: pd.read_table(io.StringIO(tables[file]), dtype=str).drop(columns="line").to_csv(index=False)
        for file in ("tables/dropped.tsv.gz", "scores/gwas.tsv.gz")
    }
    return tables | {file: sorted(text.splitlines()) for file, text in rows.items()}


def test_a_run_from_scratch_gives_the_same_tables_despite_kills_shuffled_rows_and_more_cores(study, tmp_path):
    expected, rng = study.runs["library of score tables"], random.Random(1)
    for file in set(study.inputs.iterdir()) - {study.inputs / "panel.vcf.gz"}:
        lines = file.read_text().splitlines(keepends=True)
        first = 0 if file.suffix == ".bed" else 1
        file.write_text("".join(lines[:first] + rng.sample(lines[first:], len(lines) - first)))
    inputs, results = state_of(study.inputs), tmp_path / "results"

    kills = 0
    while kills < KILLS:
        if killed_run(workflow_call(tmp_path, expected.config), rng):
            kills += 1
        else:
            assert without_input_order(tables_in(results)) == without_input_order(expected.tables)
            shutil.rmtree(results)
    run_workflow(tmp_path, expected.config)
    assert without_input_order(tables_in(results)) == without_input_order(expected.tables)
    assert state_of(study.inputs) == inputs
