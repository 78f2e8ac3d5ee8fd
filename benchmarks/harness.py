"""What a benchmark task reports, and the clocks it uses.

A task is a module in `tasks/` with `run(size, scratch) -> Iterator[Result]`. Both sides get one thread
and are timed in CPU seconds, which other work on the machine disturbs less than it does elapsed time.
"""

import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

ROOT = Path(__file__).resolve().parents[1]
SIZES = ("small", "usual", "tenfold")
ANNORISK = (sys.executable, "-c", "from annorisk.cli import main; main()")
SNAKEMAKE = (sys.executable, "-m", "snakemake")
SHARED = ROOT.parent / "shared"
# Peers that could hold our libraries back have an environment of their own.
PEER_PYTHON = ROOT / "benchmarks" / ".venv" / "bin" / "python"

# A program's peak memory counts that of the process that started it, so a small one does.
_LAUNCHER = """
import os, sys
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as file:
    print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=file)
sys.exit(os.waitstatus_to_exitcode(status))
"""


@dataclass(frozen=True)
class Result:
    task: str
    size: str
    peer: str
    peer_seconds: float
    seconds: float
    peak_mib: float
    agrees: bool

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.seconds


@dataclass(frozen=True)
class Measured[T]:
    value: T
    seconds: float
    peak_mib: float


def measure[T](work: Callable[[], T], repeats: int = 1) -> Measured[T]:
    """Call `work`: its value, least CPU time (with subprocesses) and this process's peak memory."""
    process, done = psutil.Process(), threading.Event()
    resident = [process.memory_info().rss]

    def watch() -> None:
        while not done.wait(0.02):
            resident.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    times = []
    try:
        for _ in range(repeats):
            start = _cpu_seconds()
            value = work()
            times.append(_cpu_seconds() - start)
    finally:
        done.set()
    return Measured(value, min(times), max(*resident, process.memory_info().rss) / 2**20)


def run_command(*command: str | Path, **options: Any) -> Measured[str]:
    """What a program printed, its CPU time and the peak of its largest process. `options` go to `subprocess.run`."""
    options.setdefault("stdout", subprocess.PIPE)
    with tempfile.NamedTemporaryFile("r") as usage:
        launcher = [sys.executable, "-S", "-c", _LAUNCHER, usage.name]
        printed = subprocess.run([*launcher, *command], check=True, text=True, **options).stdout
        seconds, peak = map(float, usage.read().split())
    return Measured(printed, seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))


def _cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime
