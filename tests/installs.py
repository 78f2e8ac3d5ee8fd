"""annorisk installed as a user would, in a clean environment outside the checkout."""

import os
import shutil
import subprocess
from pathlib import Path

import yaml

from support import ROOT
from tiny_study import write_tiny_study

CLEAN = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "NUMBA_CACHE_DIR")}


def call(*command, cwd=None, check=True, **variables):
    """A command's output."""
    ran = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=CLEAN | {name: str(value) for name, value in variables.items()},
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=1200,
    )
    assert not check or ran.returncode == 0, ran.stdout[-6000:]
    return ran.stdout


def repository(folder):
    """A git repository of the work tree as it is now."""
    for name in ("workflow", "config", "envs"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder)
    call("git", "init", cwd=folder)
    call("git", "add", ".", cwd=folder)
    call("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "All", cwd=folder)
    return folder


def install(python, requirement, folder):
    """Returns the `annorisk` command of a new environment."""
    call(python, "-m", "venv", folder)
    call(folder / "bin/pip", "install", "--constraint", ROOT / "envs/requirements-cluster.txt", requirement)
    return folder / "bin/annorisk"


def start_study(annorisk, folder, **changes):
    """`annorisk init`, and then the tiny study in the demo's place."""
    call(annorisk, "init", folder)
    config = write_tiny_study(folder) | changes
    (folder / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    return folder


def tables(folder):
    return {path.name: path.read_bytes() for path in Path(folder, "results/tables").iterdir()}
