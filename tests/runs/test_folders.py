import os
import shutil
import time
from pathlib import Path

import pytest

from annorisk.config.inputs import check_before_run
from annorisk.config.loading import load_study
from annorisk.errors import InputError
from annorisk.formats.atomic import atomic
from annorisk.runs.leftovers import Leftovers
from annorisk.runs.pairing import check_pairing, renew_pairing

RESULTS = Path("results")


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def made(*files):
    for file in map(Path, files):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(str(file))
    return list(files)


def files():
    return {str(path) for path in Path().rglob("*") if path.is_file() and ".run" not in path.parts}


def test_only_a_runs_own_outputs_are_put_away_and_none_that_is_now_an_input():
    outputs = made("results/a.tsv", "results/b/b.tsv", "results/read.tsv", "resources/index")
    others = made("results/mine.txt", "results/other_study/a.tsv", "results/outdated/figures/x/older.png")
    made("results/figures/x/auc.png")
    Leftovers(RESULTS, [*outputs, "results/figures/x", "results/never_made.tsv"], []).save()

    leftovers = Leftovers(RESULTS, ["results/a.tsv"], [])
    assert leftovers.move_outdated([str(Path("results/read.tsv").resolve())])
    leftovers.save()
    moved = {"results/outdated/b/b.tsv", "results/outdated/figures/x/auc.png"}
    assert files() == {"results/a.tsv", "results/read.tsv", "resources/index", *others[:2], *moved}

    made("results/b/b.tsv", "results/never_made.tsv")
    assert not Leftovers(RESULTS, ["results/a.tsv"], []).move_outdated([])


@pytest.mark.parametrize(("remade", "report"), [("a.tsv", "report.previous.html"), ("extra.tsv", "report.html")])
def test_the_report_is_withdrawn_before_a_file_that_it_describes_changes(remade, report):
    Leftovers(RESULTS, made("results/a.tsv", "results/report.html"), []).save()
    Leftovers(RESULTS, [f"results/{remade}"], [f"results/{remade}"]).withdraw_report()
    assert files() == {"results/a.tsv", f"results/{report}"}


def test_half_a_file_is_cleared_away():
    Leftovers(RESULTS, ["results/tables/auc.tsv"], []).save()
    killed = atomic("results/tables/auc.tsv")
    killed.__enter__().write_text("half")
    hidden = made("results/tables/.notes")
    Leftovers(RESULTS, [], []).remove_partial_files()
    assert files() == set(hidden)


def test_results_are_refused_without_the_record_of_how_they_were_made():
    renew_pairing(RESULTS)
    shutil.copytree(RESULTS, "backup")
    renew_pairing(RESULTS)
    check_pairing(RESULTS)

    shutil.rmtree(RESULTS)
    check_pairing(RESULTS)
    shutil.move("backup", RESULTS)
    with pytest.raises(InputError, match="does not know how these results were made"):
        check_pairing(RESULTS)

    renew_pairing(RESULTS)
    shutil.rmtree(".snakemake")
    with pytest.raises(InputError, match="does not know how these results were made"):
        check_pairing(RESULTS)


def test_an_input_that_is_also_an_output_or_is_dated_in_the_future_stops_the_run():
    (genes,) = made("results/my genes.tsv")
    study = load_study({"reference": {"genes": str(Path(genes).resolve())}})
    check_before_run(study, ["results/other.tsv"])
    with pytest.raises(InputError, match="would write over this input"):
        check_before_run(study, [genes])
    os.utime(genes, (time.time() + 3600,) * 2)
    with pytest.raises(InputError, match=r"Type `touch '.*/my genes.tsv'`"):
        check_before_run(study, [])
