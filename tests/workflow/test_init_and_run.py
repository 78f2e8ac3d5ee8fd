"""`annorisk init` and `annorisk run` choose the right config. tests/system runs them from real installs."""

import subprocess
import sys

import yaml
from click.testing import CliRunner

from annorisk.cli import main
from support import ROOT
from tiny_study import write_tiny_study


def init(*arguments):
    return CliRunner().invoke(main, ["init", *map(str, arguments)])


def dry_run(folder, *options):
    command = [sys.executable, "-c", "from annorisk.cli import main; main()", "run", "-n", *options]
    return subprocess.run(command, cwd=folder, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def test_init_copies_an_example_and_the_profiles(tmp_path):
    assert init(tmp_path / "new/study", "--example", "rank").exit_code == 0
    assert (tmp_path / "new/study/config.yaml").read_text() == (ROOT / "config/rank.yaml").read_text()
    assert {path.parent.name for path in tmp_path.glob("new/study/profiles/*/profile.yaml")} == {"slurm", "cluster"}


def test_init_overwrites_nothing(tmp_path):
    (tmp_path / "config.yaml").write_text("seed: 2")
    assert "would be overwritten" in init(tmp_path).output
    assert [path.read_text() for path in tmp_path.iterdir()] == ["seed: 2"]


def test_run_takes_the_config_of_the_folder_that_it_runs_in(tmp_path):
    init(tmp_path)
    (study := tmp_path / "my study").mkdir()
    (study / "config.yaml").write_text(yaml.safe_dump(write_tiny_study(study)))
    ran = dry_run(tmp_path, "--directory", "my study", "results/tables/auc.tsv")
    assert ran.returncode == 0, ran.stdout
    assert "planted.bed" in ran.stdout
    assert "resources/demo" not in ran.stdout
    assert "score_variants" not in ran.stdout


def test_a_named_config_stands_alone(tmp_path):
    init(tmp_path)
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump(write_tiny_study(tmp_path)))
    ran = dry_run(tmp_path, "--configfile=mine.yaml")
    assert ran.returncode == 0, ran.stdout
    assert "planted.bed" in ran.stdout
    assert "resources/demo" not in ran.stdout


def test_a_wrong_option_gets_snakemakes_message(tmp_path):
    ran = dry_run(tmp_path, "--no-such-option")
    assert ran.returncode == 2
    assert "unrecognized arguments: --no-such-option" in ran.stdout
