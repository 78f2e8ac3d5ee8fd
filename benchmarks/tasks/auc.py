"""The AUC's interval from 2,000 stratified bootstrap samples, beside pROC's `ci.auc`."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from annorisk.evaluation import auc_interval
from annorisk.evaluation.bootstrap import SAMPLES
from harness import Result, measure, run_command

ROWS = {"small": 3_000, "usual": 30_000, "tenfold": 300_000}

# Timed within R, so that neither side pays for starting up or for reading.
PROC = """
suppressMessages(library(pROC)); set.seed(1)
samples <- as.integer(commandArgs(TRUE))
rows <- read.table("scores.txt")
time <- system.time({
  curve <- roc(rows[[1]], rows[[2]], levels = 0:1, direction = "<")
  interval <- ci.auc(curve, method = "bootstrap", boot.n = samples, boot.stratified = TRUE, progress = "none")
})
cat(time[["user.self"]] + time[["sys.self"]], curve$auc, interval[c(1, 3)])
"""


def run(size: str, scratch: Path) -> Iterator[Result]:
    random = np.random.default_rng(1)
    labels = random.random(ROWS[size]) < 0.07
    scores = random.normal(size=len(labels)) + 0.66 * labels
    np.savetxt(scratch / "scores.txt", np.column_stack([labels, scores]))
    samples = SAMPLES // 4 if size == "tenfold" else SAMPLES
    peer = "pROC" if samples == SAMPLES else f"pROC, scaled from {samples} of {SAMPLES:,} samples"
    seconds, area, low, high = map(float, run_command("Rscript", "-e", PROC, str(samples), cwd=scratch).value.split())
    ours = measure(lambda: auc_interval(labels, scores), repeats=5)
    # From n samples, each end has a standard error of 0.68 / √n of the width.
    error = 0.68 * np.sqrt(1 / samples + 1 / SAMPLES) * (high - low)
    same_ends = np.allclose(ours.value[1:], (low, high), rtol=0, atol=3 * error)
    agrees = bool(same_ends and abs(ours.value[0] - area) < 1e-6)
    yield Result("auc_interval", size, peer, seconds * SAMPLES / samples, ours.seconds, ours.peak_mib, agrees)
