"""The published protocol (three rules, five splits of 200 replicates), beside a lasso on each of 50 replicates."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import io

from annorisk.config.cohorts import Analysis
from annorisk.risk.accuracy import accuracy_table
from annorisk.risk.covariates import Coding
from annorisk.risk.gene_scores import gene_scores
from annorisk.risk.protocols import run_protocol
from annorisk.simulate.cohort import plant_effects, simulate_exome, simulate_phenotypes
from harness import Result, measure, run_command

# People, variants and genes, and how many of the 50 lassos are timed to stand for all.
SIZES = {"small": (200, 5_000, 700, 5), "usual": (697, 24_487, 3_205, 10), "tenfold": (6_970, 24_487, 3_205, 2)}
LASSOS = 50

GLMNET = """
suppressMessages({library(glmnet); library(pROC)}); set.seed(1)
genes <- as(readMM("genes.mtx"), "CsparseMatrix")
rows <- as.matrix(read.table("replicates.txt")); n <- nrow(genes)
replicate <- function(r) rows[(r - 1) * n + 1:n, ]
x <- function(r) cbind(replicate(r)[, -1], genes)
timed <- seq_len(nrow(rows) / n - 1)
time <- system.time(fits <- lapply(timed, function(r) cv.glmnet(x(r), replicate(r)[, 1], family = "binomial")))
areas <- sapply(timed, function(r) {
  scores <- predict(fits[[r]], x(r + 1), s = "lambda.min")[, 1]
  auc(replicate(r + 1)[, 1], scores, levels = 0:1, direction = "<")
})
cat(time[["user.self"]] + time[["sys.self"]], mean(areas))
"""


def run(size: str, scratch: Path) -> Iterator[Result]:
    *shape, timed = SIZES[size]
    random = np.random.default_rng(1)
    exome = simulate_exome(random, shape[0], shape[1], shape[2])
    people = simulate_phenotypes(exome.variants, exome.calls, plant_effects(exome, random), random).people
    design = Coding.learn(people.covariates).design(people.covariates, len(people))
    io.mmwrite(scratch / "genes.mtx", gene_scores(people.variants, people.calls))
    np.savetxt(scratch / "replicates.txt", np.concatenate(np.dstack([people.status, design])[: timed + 1]))
    seconds, lasso_auc = map(float, run_command("Rscript", "-e", GLMNET, cwd=scratch).value.split())

    settings = Analysis.model_validate({"models": ["eb", "web", "jc"], "predict_with": "eb"})
    ours = measure(lambda: accuracy_table(run_protocol("replicates", people, settings, seed=1)))
    # The methods differ, so agreement is that none of the rules is clearly less accurate.
    agrees = bool(ours.value.query("features == 'both'")["auc"].min() > lasso_auc - 0.03)
    peer = f"cv.glmnet on {LASSOS} replicates, from {timed}"
    yield Result("risk_protocol", size, peer, seconds * LASSOS / timed, ours.seconds, ours.peak_mib, agrees)
