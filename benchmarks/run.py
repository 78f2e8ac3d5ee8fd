"""Time each stage beside its fastest peer, check that their answers agree, and write the table."""

import argparse
import csv
import importlib
import multiprocessing
import os
import sys
import tempfile
import traceback
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from harness import ROOT, SIZES, Result

COLUMNS = ("task", "size", "peer", "peer_seconds", "seconds", "ratio", "peak_mib", "agrees")
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
TASKS = sorted(path.stem for path in (Path(__file__).parent / "tasks").glob("[!_]*.py"))


def cells(result: Result) -> list[str]:
    figures = [f"{result.peer_seconds:.3f}", f"{result.seconds:.3f}", f"{result.ratio:.1f}"]
    return [result.task, result.size, result.peer, *figures, f"{result.peak_mib:.0f}", str(result.agrees)]


def run_task(task: str, size: str) -> list[Result]:
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        for result in importlib.import_module(f"tasks.{task}").run(size, Path(scratch)):
            print(*cells(result), sep="\t", flush=True)
            results.append(result)
    return results


def run_apart(task: str, size: str) -> list[Result]:
    """A process to itself keeps one task's memory out of the next one's peak."""
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        return pool.submit(run_task, task, size).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=TASKS)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=["usual"])
    parser.add_argument("--output", type=Path, default=ROOT / "results" / "benchmark.tsv")
    options = parser.parse_args()
    os.environ.update(dict.fromkeys(THREAD_LIMITS, "1"))
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # container images set it, and each start would compile anew

    faults = []
    print(*COLUMNS, sep="\t", flush=True)
    with options.output.open("w", newline="", buffering=1) as output:
        table = csv.writer(output, delimiter="\t", lineterminator="\n")
        table.writerow(COLUMNS)
        for size in options.sizes:
            for task in options.tasks:
                try:
                    results = run_apart(task, size)
                except Exception:  # a missing peer should not cost the other tasks their rows
                    traceback.print_exc()
                    faults.append(f"{task} ({size}) did not finish")
                    continue
                table.writerows(map(cells, results))
                faults += [f"{r.task} ({size}) disagrees with {r.peer}" for r in results if not r.agrees]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
