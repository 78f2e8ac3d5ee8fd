"""What every script shares. Each imports this before the library."""

import gc
import os
import resource
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

# Jobs must run the library that the Snakefile took its digests of, whatever else is installed.
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
# Collecting during the heavy imports that follow only costs time.
gc.disable()
# BLAS rounds differently with the number of its threads, so a job's threads go to our own kernels alone.
os.environ.update(dict.fromkeys(("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"))

from annorisk.problems import saving_problem
from annorisk.progress import never_silent
from annorisk.runs.locks import join_run

join_run()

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
    with saving_problem(log), never_silent(" ".join([job.rule, *job.wildcards])):
        try:
            main(job)
        except Exception:
            log.write_text(traceback.format_exc())
            raise
    with log.open("a") as file:
        print(_usage(job), file=file)
    # Every output is closed, and taking the interpreter apart would add a tenth to a short job.
    sys.stdout.flush()
    os._exit(0)


def _usage(job: Job) -> str:
    """What a user needs in order to set the rule's resources."""
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    input_mb = sum(Path(file).stat().st_size for file in job.input) / 1e6
    return (
        f"{job.rule} took {time.process_time():.1f} CPU seconds and {peak_mb:.0f} MB "
        f"of the {job.resources.get('mem_mb')} MB declared, for {input_mb:.1f} MB of input."
    )
