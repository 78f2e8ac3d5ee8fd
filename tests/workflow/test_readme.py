"""The README's own commands."""

import re
import subprocess
import sys
from pathlib import Path

import yaml

from support import ROOT
from tiny_study import write_tiny_study

FIRST_STEPS, OWN_STUDY = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)


def test_its_make_targets_run_the_demo_and_the_tests():
    """These tests are the one target, and test_demo.py runs the other's command."""
    planned = subprocess.check_output(FIRST_STEPS.replace("make ", "make --dry-run "), shell=True, cwd=ROOT, text=True)
    assert re.search(r"^snakemake --cores \w+$", planned, re.MULTILINE)
    assert re.search(r"^pytest ", planned, re.MULTILINE)


def test_a_study_of_ones_own_is_checked_and_run(tmp_path):
    (tmp_path / "my.yaml").write_text(yaml.safe_dump(write_tiny_study(tmp_path) | {"score": {}}))
    (tmp_path / ".venv").symlink_to(Path(sys.executable).parents[1])
    for name in ("Snakefile", "workflow", "profiles"):
        (tmp_path / name).symlink_to(ROOT / name)
    ran = subprocess.run(["sh", "-ec", OWN_STUDY], cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr[-4000:]
    assert "Elastic net on mine" in (tmp_path / "results/report.html").read_text()
