"""Locks that end with their process, where Snakemake's own would outlive a killed run."""

import atexit
import fcntl
import os
import shlex
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from annorisk.errors import InputError
from annorisk.formats.atomic import atomic

STATE = ".run"  # the folder, within the results, of what one run leaves for the next

_JOBS_LOCK = "ANNORISK_JOBS_LOCK"  # the environment variable that tells jobs which file to lock


def claim_results(results: Path, *, on_cluster: bool) -> None:
    """Keep other runs out until this process ends. A killed run's claim lapses if it is provably dead."""
    state = results / STATE
    state.mkdir(parents=True, exist_ok=True)
    owner, here = state / "owner", f"on {socket.gethostname()}"
    run, jobs = _opened(state / "run.lock"), _opened(state / "jobs.lock")
    try:
        if not _take(run):
            raise InputError("another run is using this folder. Wait for it, or set `pathvars.results`", results)
        if not _take(jobs):
            raise InputError("jobs of a stopped run are still writing here. Run again when they have ended", results)
        dead_owners = [here]
    except OSError:  # a file system without locks
        dead_owners = []
    finally:
        os.close(jobs)
    # A lock may not reach other machines, and a job in a cluster's queue holds none yet.
    if owner.exists() and (last := owner.read_text()) not in dead_owners:
        raise InputError(
            f"a run {last} has not ended, or was killed. Once it and its jobs are gone, "
            f"type `rm {shlex.quote(str(owner))}` and run again",
            results,
        )
    with atomic(owner) as partial:
        partial.write_text(f"{here}, with jobs on a cluster," if on_cluster else here)
    atexit.register(owner.unlink, missing_ok=True)
    os.environ[_JOBS_LOCK] = str((state / "jobs.lock").resolve())


def join_run() -> None:
    """Called by each job, so that one that outlives its run still keeps the next run out."""
    if path := os.environ.get(_JOBS_LOCK):
        with suppress(OSError):
            fcntl.flock(_opened(Path(path)), fcntl.LOCK_SH)


class ResourcesTurn:
    """One run at a time plans and builds in `resources`, so that the next finds the files and leaves them alone."""

    def __init__(self, resources: Path, say: Callable[[str], None]) -> None:
        self._lock = None
        with suppress(OSError):  # nothing is built in a folder that is read-only
            resources.mkdir(parents=True, exist_ok=True)
            self._lock = _opened(resources / ".lock")
            if not _take(self._lock):
                say(f"Waiting while another run builds files in {resources}")
                fcntl.flock(self._lock, fcntl.LOCK_EX)

    def end_when(self, all_built: Callable[[], bool]) -> None:
        def watch(lock: int) -> None:
            while not all_built():
                time.sleep(0.2)
            os.close(lock)

        if self._lock is not None:
            threading.Thread(target=watch, args=(self._lock,), daemon=True).start()


def _opened(path: Path) -> int:
    return os.open(path, os.O_RDWR | os.O_CREAT, 0o666)


def _take(lock: int) -> bool:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
