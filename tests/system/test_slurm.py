"""A study under a real Slurm, from an install by git URL."""

import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest

from installs import CLEAN, call, install, repository, start_study, tables
from support import needs

pytestmark = [needs("slurmd", "munged", "ip", "git"), pytest.mark.skipif(os.geteuid() != 0, reason="needs root")]

SLURM = ["--profile", "profiles/slurm", "--slurm-status-command", "squeue", "--slurm-no-account"]
SLURM += ["--slurm-init-seconds-before-status-checks", "1"]
SMALL_NODE = ["--cores", "2"]
PORT = 8000  # in the cluster's own network
CLASSIFIERS = {"gwas_catalogue": {"hits": f"http://127.0.0.1:{PORT}/catalog.tsv", "controls": "pool.tsv"}}
CONTROLS = "results/variants/gwas_catalogue/held_out.tsv.gz"


class Cluster:
    def __init__(self, pid):
        self.enter = ["nsenter", "--target", str(pid), "--net", "--mount", "--uts"]

    def call(self, *command, cwd="/", check=True):
        return call(*self.enter, f"--wd={cwd}", *command, check=check, no_proxy="127.0.0.1")

    def jobs(self, folder):
        """The submissions from a folder, in order."""
        listing = self.call("squeue", "--noheader", "--states", "all", "--sort", "i", "--format", "%i|%T|%m|%k|%j|%Z")
        rows = [line.split("|") for line in listing.splitlines()]
        jobs = pd.DataFrame(rows, columns=["id", "state", "memory", "comment", "name", "folder"], dtype=str)
        return jobs[jobs["folder"] == str(folder)]

    def run_and_kill(self, rule, *command, cwd):
        """Have Slurm kill the rule's first job as it runs. Returns that rule's submissions."""

        def attempts():
            jobs = self.jobs(cwd)
            return jobs[(jobs["comment"] + jobs["name"]).str.contains(rule)]

        with ThreadPoolExecutor() as pool:
            run = pool.submit(self.call, *command, cwd=cwd)
            while not run.done() and list(attempts()["state"]) != ["RUNNING"]:
                time.sleep(0.2)
            if not run.done():
                self.call("scancel", attempts()["id"].iloc[0])
            run.result()
        return attempts()


def megabytes(memory):
    return float(memory[:-1]) * {"M": 1, "G": 1024}[memory[-1]]


def assert_retried_with_more_memory(attempts):
    assert list(attempts["state"]) == ["CANCELLED", "COMPLETED"]
    first, second = map(megabytes, attempts["memory"])
    assert second == pytest.approx(2 * first, rel=0.01)


@pytest.fixture(scope="module")
def annorisk(tmp_path_factory):
    url = f"file://localhost{repository(tmp_path_factory.mktemp('source'))}"  # older pips want a host
    return install(sys.executable, f"annorisk[cluster] @ git+{url}", tmp_path_factory.mktemp("venv"))


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    script = Path(__file__).with_name("slurm.sh")
    command = ["unshare", "--net", "--mount", "--uts", "bash", script, tmp_path_factory.mktemp("slurm")]
    with subprocess.Popen(command, env=CLEAN, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as daemons:
        assert daemons.stdout.readline() == "ready\n"
        yield Cluster(daemons.pid)


@pytest.fixture(scope="module")
def local(annorisk, cluster, tmp_path_factory):
    """The study as run without Slurm. Its folder is served, so that the Catalog is a download."""
    folder = start_study(annorisk, tmp_path_factory.mktemp("local"), classifiers=CLASSIFIERS, score={})
    serve = [sys.executable, "-u", "-m", "http.server", "--bind", "127.0.0.1", "--directory", folder, str(PORT)]
    with subprocess.Popen([*cluster.enter, *serve], stdout=subprocess.PIPE) as server:
        try:
            server.stdout.readline()
            cluster.call(annorisk, "run", cwd=folder)
            yield folder
        finally:
            server.terminate()


@pytest.fixture
def study(annorisk, local, tmp_path):
    return start_study(annorisk, tmp_path / "study", classifiers=CLASSIFIERS, score={})


def test_slurm_gives_the_local_tables_though_a_job_is_killed(annorisk, cluster, local, study):
    attempts = cluster.run_and_kill("collect_variants", annorisk, "run", *SLURM, *SMALL_NODE, cwd=study)
    assert_retried_with_more_memory(attempts)
    assert "auc.tsv" in tables(local)
    assert tables(study) == tables(local)
    assert (study / "results/report.html").exists()

    submitted = cluster.jobs(study).query("state == 'COMPLETED'")["comment"]
    assert submitted.str.contains("index_track").sum() == 1  # for both tracks
    assert not submitted.str.contains("download").any()


def test_a_bad_input_is_submitted_once_even_in_a_group(annorisk, cluster, study):
    (study / "planted.bed").write_text("chr1\t10\t20\nchr1\tten\t20\n")
    output = cluster.call(annorisk, "run", *SLURM, *SMALL_NODE, "--until", "index_track", cwd=study, check=False)
    assert re.match(r"annorisk: planted.bed, line 2", output.splitlines()[-1]), output
    assert list(cluster.jobs(study)["state"]) == ["FAILED"]


def test_the_generic_profile_works_with_the_commands_that_it_suggests(annorisk, cluster, local, study):
    profile = study / "profiles/cluster/profile.yaml"
    profile.write_text(profile.read_text().replace("# cluster-generic-", "cluster-generic-"))
    options = ["--profile", "profiles/cluster", "--seconds-between-status-checks", "1", *SMALL_NODE]
    assert_retried_with_more_memory(cluster.run_and_kill("prune_ld", annorisk, "run", *options, CONTROLS, cwd=study))
    assert pd.read_table(study / CONTROLS).equals(pd.read_table(local / CONTROLS))
