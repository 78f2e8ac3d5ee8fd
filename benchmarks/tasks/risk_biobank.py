"""A biobank's rare variants: the memory from a .pgen file to a saved model."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pgenlib

from annorisk.formats.risk_model import read_risk_model
from annorisk.formats.store import write_table
from annorisk.simulate.cohort import plant_effects, simulate_exome, simulate_phenotypes
from harness import Result, run_command

SIZES = {"small": (5_000, 20_000), "usual": (50_000, 200_000)}
MISSING_RATE = 0.01
MOST_MIB = 4_096

# In a process of its own, so that the peak is its own. The chain is short: its length takes no memory.
FIT = """
from annorisk.config.cohorts import Cohort
from annorisk.formats.risk_model import write_risk_model, write_scoring_file
from annorisk.risk.final_model import fit_final_model
from annorisk.risk.gene_scores import gene_scores
from annorisk.risk.loading import load_cohort

files = {"genotypes": "all.pgen", "variants": "genes.tsv", "phenotypes": "people.tsv"}
cohort = Cohort(**files, covariates=["age", "smoke"], sweeps=60)
people, _ = load_cohort(cohort)
gene_scores(people.variants, people.calls)
model, _ = fit_final_model(people, cohort, seed=1)
write_risk_model(model, "model.npz")
write_scoring_file(model, "weights.txt")
"""


def run(size: str, scratch: Path) -> Iterator[Result]:
    if size not in SIZES:
        return
    _write_cohort(*SIZES[size], scratch)
    fit = run_command(sys.executable, "-c", FIT, cwd=scratch)
    peak, model = fit.peak_mib, read_risk_model(scratch / "model.npz")
    sound = bool(peak < MOST_MIB and model.variants["genetic"].any())
    yield Result("risk_biobank_fit", size, "none; under 4 GiB", np.nan, fit.seconds, peak, sound)


def _write_cohort(people: int, variants: int, folder: Path) -> None:
    random = np.random.default_rng(1)
    exome = simulate_exome(random, people, variants, variants // 12, rare_only=True)
    cohort = simulate_phenotypes(exome.variants, exome.calls, plant_effects(exome, random, 10), random, 1).people
    names, table, minor = [f"person{number}" for number in range(people)], exome.variants.table, exome.calls.minor
    with pgenlib.PgenWriter(bytes(folder / "all.pgen"), people, variant_ct=variants, nonref_flags=False) as writer:
        for start, end in zip(minor.indptr[:-1], minor.indptr[1:], strict=True):
            calls = np.zeros(people, np.int8)
            calls[minor.indices[start:end]] = minor.data[start:end]
            calls[random.integers(people, size=int(MISSING_RATE * people))] = -9
            writer.append_biallelic(calls)
    write_table(
        table[["chrom", "pos", "id", "ref", "alt"]].set_axis(["#CHROM", "POS", "ID", "REF", "ALT"], axis=1),
        folder / "all.pvar",
    )
    write_table(pd.DataFrame({"#IID": names, "SEX": 1}), folder / "all.psam")
    write_table(table, folder / "genes.tsv")
    covariates = {name: values[0] for name, values in cohort.covariates.items()}
    write_table(pd.DataFrame({"sample": names, "status": cohort.status[0], **covariates}), folder / "people.tsv")
