"""Needs root, to mount a small file system."""

import subprocess

import pytest

from rerun_support import tables_in, write_study
from support import run_workflow

STEP_KIB = 350


@pytest.fixture
def disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", folder], check=True)
    yield folder
    subprocess.run(["umount", folder], check=True)


def test_a_study_that_fills_its_disk_again_and_again_ends_with_the_tables_of_a_clean_run(tmp_path, disk):
    """The results, the resources and Snakemake's own records are all on the disk, which grows after each failure."""
    config = write_study(tmp_path / "inputs")
    del config["classifiers"]["other"]
    run_workflow(tmp_path / "clean", config)

    failures = []
    for size_kib in range(STEP_KIB, 20_000, STEP_KIB):
        subprocess.run(["mount", "-o", f"remount,size={size_kib}k", disk], check=True)
        run = run_workflow(disk, config, check=False)
        if run.returncode == 0:
            break
        failures.append(run.stdout)
        assert "No space left on device" in run.stdout, run.stdout[-3000:]
    assert len(failures) >= 4
    assert any(output.endswith("Free some space and run again: finished jobs are kept\n") for output in failures)
    assert tables_in(disk / "results") == tables_in(tmp_path / "clean/results")
