"""What tests share: real data, outside tools, and runs of the workflow."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared" / "data"

needs_shared = pytest.mark.skipif(not SHARED.exists(), reason="the real data are not beside the project")


def needs(*tools):
    absent = [tool for tool in tools if not shutil.which(tool)]
    return pytest.mark.skipif(bool(absent), reason=f"not installed: {', '.join(absent)}")


def workflow_call(folder, config, *arguments, root=ROOT):
    """What `subprocess` needs to start Snakemake in `folder`, on the demo where `config` is None."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    command = [
        sys.executable,
        "-m",
        "snakemake",
        "--snakefile",
        str(root / "Snakefile"),
        "--cores",
        "2",
        *arguments,
    ]
    if config is not None:
        text = config if isinstance(config, str) else yaml.safe_dump(config, sort_keys=False)
        Path(folder, "config.yaml").write_text(text)
        command += ["--configfile", "config.yaml"]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    output = {"text": True, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return {"args": command, "cwd": folder, "env": os.environ | {"PATH": path}, **output}


def run_workflow(folder, config, *arguments, check=True, root=ROOT):
    """Run Snakemake to its end. All output is in `.stdout`."""
    result = subprocess.run(**workflow_call(folder, config, *arguments, root=root))
    assert not check or result.returncode == 0, result.stdout[-6000:]
    return result


def planned_jobs(folder, config, **options):
    """How many jobs of each rule a run would start."""
    output = run_workflow(folder, config, "--dry-run", **options).stdout
    table = output.partition("Job stats:")[2].partition("\ntotal")[0]
    counts = {rule: int(count) for rule, count in re.findall(r"^(\w+) +(\d+)$", table, re.MULTILINE)}
    return {rule: count for rule, count in counts.items() if rule not in ("all", "default")}
