"""The whole demo on two cores, beside one. This task alone counts elapsed time, and so needs an idle machine."""

import time
from collections.abc import Iterator
from pathlib import Path

from harness import ROOT, SNAKEMAKE, Result, run_command


def run(size: str, scratch: Path) -> Iterator[Result]:
    if size != "usual":
        return
    # Two cores go first, so that any kernel not yet compiled counts against them.
    (two, peak_mib, tables), (one, _, tables_of_one) = demo(2, scratch / "two"), demo(1, scratch / "one")
    yield Result("two_cores", size, "one core", one, two, peak_mib, bool(tables) and tables == tables_of_one)


def demo(cores: int, folder: Path) -> tuple[float, float, dict[str, str]]:
    """Elapsed seconds, the largest job's memory, and the tables."""
    folder.mkdir()
    start = time.perf_counter()
    done = run_command(*SNAKEMAKE, "--snakefile", ROOT / "Snakefile", "--cores", str(cores), "--quiet", cwd=folder)
    seconds = time.perf_counter() - start
    return seconds, done.peak_mib, {path.name: path.read_text() for path in folder.glob("results/demo/tables/*.tsv")}
