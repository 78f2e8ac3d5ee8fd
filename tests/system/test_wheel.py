"""A wheel, in a read-only install, and with `--sdm conda`."""

import os
import platform
import re
import sys
from collections import Counter

import pandas as pd
import pytest

from installs import call, install, repository, start_study
from support import ROOT, needs

pytestmark = [needs("git"), pytest.mark.skipif(os.geteuid() != 0, reason="needs root")]

# Root ignores file modes, but not a mount's.
READ_ONLY = ["unshare", "--mount", "sh", "-c", 'mount --bind -o ro "$0" "$0" && exec "$@"']
IMPORT_ALL = """
import annorisk, pkgutil
for module in pkgutil.walk_packages(annorisk.__path__, "annorisk."):
    __import__(module.name)
"""


@pytest.fixture(scope="module")
def conda(tmp_path_factory):
    """A folder with the command `conda`."""
    prefix = tmp_path_factory.mktemp("conda") / "base"
    call("micromamba", "create", "--yes", "--prefix", prefix, "--channel", "conda-forge", "conda")
    return prefix / "bin"


@pytest.fixture(scope="module")
def annorisk(tmp_path_factory):
    source = repository(tmp_path_factory.mktemp("source"))
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", ".", cwd=source)
    return install(sys.executable, next(source.glob("*.whl")), tmp_path_factory.mktemp("venv"))


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


def run(annorisk, cache, folder, *options, **variables):
    command = [*READ_ONLY, annorisk.parents[1], annorisk, "run", "--cores", "1", *options]
    return call(*command, cwd=folder, XDG_CACHE_HOME=cache, **variables)


def assert_planted_auc(folder):
    auc = pd.read_table(folder / "results/tables/auc.tsv").set_index("annotations")["auc"]
    # Two thirds of hits and a fifth of controls are in the track.
    assert auc["mine"] == pytest.approx(0.5 + (2 / 3 - 0.2) / 2, abs=0.05)


def test_a_read_only_install_gives_the_report_and_compiles_each_kernel_once(annorisk, cache, tmp_path):
    output = run(annorisk, cache, start_study(annorisk, tmp_path), NUMBA_DEBUG_CACHE=1)
    assert_planted_auc(tmp_path)
    assert platform.python_version() in (tmp_path / "results/report.html").read_text()

    saved, loaded = (Counter(re.findall(f"data {verb} '(.*)'", output)) for verb in ("saved to", "loaded from"))
    assert set(saved.values()) == {1}
    assert loaded
    assert all(path.startswith(str(cache)) for path in saved)


def test_the_demo_is_bundled(annorisk, cache, tmp_path):
    call(annorisk, "init", tmp_path)
    assert "results/demo/report.html" in run(annorisk, cache, tmp_path, "--dry-run")


@needs("micromamba")
def test_jobs_run_in_the_conda_environment(annorisk, cache, conda, tmp_path):
    variables = {"PATH": f"{os.environ['PATH']}:{conda}", "CONDA_CHANNELS": "conda-forge"}
    start_study(annorisk, tmp_path, score={})
    output = run(annorisk, cache, tmp_path, "--sdm", "conda", **variables)
    assert "Activating conda environment" in output
    assert_planted_auc(tmp_path)

    # Jobs can fall back on Snakemake's libraries, which would hide one that the environment lacks.
    (python,) = tmp_path.glob(".snakemake/conda/*/bin/python")
    call(python, "-c", IMPORT_ALL, PYTHONPATH=ROOT / "workflow")
