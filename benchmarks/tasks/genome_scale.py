"""A study of a real one's size, from an empty folder to its report and every export. It has no peer.

It agrees if no job passes 4 GiB or the memory that it declared. What each rule took goes to standard error.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from genome_inputs import write_study
from harness import ROOT, SNAKEMAKE, Result, run_command

SCALE = {"small": 0.1, "usual": 1}
MOST_MIB = 4096
_USAGE = re.compile(r"(?P<rule>\w+) took (?P<seconds>\S+) CPU seconds and (?P<mb>\d+) MB of the (?P<declared>\d+) MB")


def run(size: str, scratch: Path) -> Iterator[Result]:
    if size not in SCALE:
        return
    (scratch / "study.yaml").write_text(yaml.safe_dump(write_study(SCALE[size], scratch), sort_keys=False))
    options = ["--configfile", "study.yaml", "--cores", "1", "--quiet"]
    whole = run_command(*SNAKEMAKE, "--snakefile", ROOT / "Snakefile", *options, cwd=scratch)

    jobs = usage_of_jobs(scratch / "results" / "logs")
    by_rule = jobs.groupby("rule").agg(
        jobs=("mb", "size"), longest=("seconds", "max"), mb=("mb", "max"), declared=("declared", "max")
    )
    over = jobs[jobs["mb"] > jobs["declared"]]
    print(by_rule.to_string(), *([f"Over what they declared:\n{over}"] if len(over) else []), sep="\n", file=sys.stderr)
    peak_mib = max(jobs["mb"].max() * 1e6 / 2**20, whole.peak_mib)
    agrees = bool(over.empty and peak_mib <= MOST_MIB)
    yield Result("genome_scale", size, "none; under 4 GiB and as declared", np.nan, whole.seconds, peak_mib, agrees)


def usage_of_jobs(logs: Path) -> pd.DataFrame:
    """From the last line of each log. One that does not tell is an error, so that no job goes unchecked."""
    jobs = {}
    for log in logs.rglob("*.log"):
        if not (usage := _USAGE.search(log.read_text())):
            raise ValueError(f"{log} does not say what its job took")
        jobs[str(log.relative_to(logs))] = usage.groupdict()
    return pd.DataFrame(jobs).T.astype({"seconds": float, "mb": int, "declared": int})
