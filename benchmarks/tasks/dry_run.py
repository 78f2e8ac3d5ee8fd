"""A dry run of the demo's 27 models and all its other jobs, beside that of a Snakefile with one rule."""

from collections.abc import Iterator
from pathlib import Path

from harness import ROOT, SNAKEMAKE, Measured, Result, run_command


def run(size: str, scratch: Path) -> Iterator[Result]:
    if size != "usual":
        return
    (scratch / "one.smk").write_text('rule one:\n    output: "one"\n    shell: "touch one"\n')

    def dry_run(snakefile: Path) -> Measured[str]:
        runs = (run_command(*SNAKEMAKE, "--dry-run", "--snakefile", snakefile, cwd=scratch) for _ in range(3))
        return min(runs, key=lambda each: each.seconds)

    peer, ours = dry_run(scratch / "one.smk"), dry_run(ROOT / "Snakefile")
    planned = "rule fit_model" in ours.value
    yield Result("dry_run", size, "Snakemake with one rule", peer.seconds, ours.seconds, ours.peak_mib, planned)
