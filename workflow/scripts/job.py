"""What every script shares. Each imports this before the library."""

import gc
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

# Jobs must run the library that the Snakefile took its digests of, whatever else is installed.
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
# Collecting during the heavy imports that follow only costs time.
gc.disable()

from annorisk.problems import saving_problem

Job = Any  # Snakemake's `snakemake` object


def run(main: Callable[[Job], None]) -> None:
    """Call a script's `main`, if Snakemake is running that script."""
    gc.freeze()
    gc.enable()
    if main.__module__ != "__main__":
        return
    job = sys.modules["__main__"].snakemake
    log = Path(job.log[0])
    log.write_text("")
    with saving_problem(log):
        try:
            main(job)
        except Exception:
            log.write_text(traceback.format_exc())
            raise
