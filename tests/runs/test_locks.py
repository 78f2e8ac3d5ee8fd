import errno
import os
import shlex
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

from annorisk.errors import InputError
from annorisk.runs import locks
from support import run_workflow


def script(*statements):
    return [sys.executable, "-c", "\n".join(["from annorisk.runs.locks import *", *statements])]


def claim(results, on_cluster=False):
    return f"claim_results(Path({str(results)!r}), on_cluster={on_cluster})"


@contextmanager
def alive(*statements, **options):
    """A process that has run these statements, and is killed at the end."""
    command = script(*statements, "print(os.environ['ANNORISK_JOBS_LOCK'], flush=True)", "input()")
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield {"ANNORISK_JOBS_LOCK": process.stdout.readline().strip()}
        finally:
            process.kill()


def refusal(results):
    """Empty if another process can claim the folder."""
    return subprocess.run(script(claim(results)), capture_output=True, text=True).stderr


def test_a_second_run_is_refused_and_touches_nothing_until_the_first_is_killed(tmp_path):
    results = tmp_path / "results"
    with alive(claim(results)):
        (results / "report.html").write_text("of the first run")
        second = run_workflow(tmp_path, {"seed": 1}, "--forceall", check=False)
    assert second.returncode
    assert second.stdout.splitlines()[-1].startswith("annorisk: results: another run is using this folder")
    assert (results / "report.html").read_text() == "of the first run"
    assert refusal(results) == ""


def test_a_job_that_outlives_its_run_keeps_the_next_run_out(tmp_path):
    with alive(claim(tmp_path)) as environment:
        pass
    with alive("join_run()", env=os.environ | environment):
        assert "jobs of a stopped run are still writing here" in refusal(tmp_path)
    assert refusal(tmp_path) == ""


@pytest.mark.parametrize(
    ("host", "on_cluster"), [("another", False), (socket.gethostname(), True)], ids=["far", "queue"]
)
def test_a_killed_run_that_may_have_left_jobs_elsewhere_needs_the_users_word(tmp_path, host, on_cluster):
    results = tmp_path / "my results"
    with alive(f"socket.gethostname = lambda: {host!r}", claim(results, on_cluster)):
        pass
    message = refusal(results).splitlines()[-1]
    assert f"a run on {host}" in message
    subprocess.run(shlex.split(message.split("`")[1]), check=True)
    subprocess.run(script(claim(results, on_cluster)), check=True)
    assert refusal(results) == ""


def test_without_locks_a_run_on_this_machine_is_not_taken_for_dead(tmp_path, monkeypatch):
    def unsupported(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(locks.fcntl, "flock", unsupported)
    with alive(claim(tmp_path)), pytest.raises(InputError, match="has not ended, or was killed"):
        locks.claim_results(tmp_path, on_cluster=False)


def test_a_run_waits_for_resources_just_until_the_other_has_built_its_files(tmp_path):
    built, said = threading.Event(), []
    locks.ResourcesTurn(tmp_path, said.append).end_when(built.is_set)
    assert not said
    locks.ResourcesTurn(tmp_path, lambda message: (said.append(message), built.set())).end_when(built.is_set)
    assert said == [f"Waiting while another run builds files in {tmp_path}"]
