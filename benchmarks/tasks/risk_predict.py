"""Scores of people from a .bed file, beside PLINK 1.9 --score: by the library, and by `annorisk predict`.

PLINK finds variants by their ID and gives one sum. We match them by position and alleles, check the strand, and give
each person's risk, percentiles and coverage too; the command also writes what became of each variant.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from annorisk.formats.risk_model import RiskModel, read_risk_model, scoring_weights, write_risk_model
from annorisk.risk.prediction import predict
from harness import ANNORISK, Result, measure, run_command

PEOPLE = {"small": 500, "usual": 5_000, "tenfold": 50_000}
VARIANTS, MISSING_RATE = 200_000, 0.01
# Each variant is a copy of one of these, whose frequencies are spread evenly on a log scale.
FREQUENCIES = np.geomspace(1e-4, 0.4, 2_000)


def run(size: str, scratch: Path) -> Iterator[Result]:
    write_inputs(PEOPLE[size], scratch)
    options = "--bfile people --score weights.tsv 7 3 5 header sum --threads 1 --memory 2000 --out plink"
    peer = run_command("plink1.9", *options.split(), cwd=scratch)
    theirs = pd.read_csv(scratch / "plink.profile", sep=r"\s+")["SCORESUM"]

    def row(task: str, seconds: float, peak_mib: float, people: pd.DataFrame) -> Result:
        agrees = bool(np.allclose(people["listed_score"], theirs, rtol=1e-5, atol=1e-4))
        return Result(task, size, "PLINK 1.9 --score", peer.seconds, seconds, peak_mib, agrees)

    ours = measure(lambda: predict(read_risk_model(scratch / "model.npz"), [scratch / "people.bed"]).people, repeats=2)
    yield row("risk_predict", ours.seconds, ours.peak_mib, ours.value)
    command = run_command(*ANNORISK, "predict", "model.npz", "people.bed", cwd=scratch)
    yield row("risk_predict_command", command.seconds, command.peak_mib, pd.read_csv(scratch / "risk.tsv", sep="\t"))


def write_inputs(people: int, folder: Path) -> None:
    random = np.random.default_rng(1)
    packed, frequencies = zip(*(packed_calls(random, people, frequency) for frequency in FREQUENCIES), strict=True)
    source, number = random.integers(len(packed), size=VARIANTS), np.arange(VARIANTS)
    with (folder / "people.bed").open("wb") as bed:
        bed.writelines([b"\x6c\x1b\x01", *(packed[at] for at in source)])
    (folder / "people.fam").write_text("".join(f"0 person{at} 0 0 1 -9\n" for at in range(people)))

    sites = {"chrom": 1 + number * 22 // VARIANTS, "id": [f"rs{at}" for at in number], "cm": 0, "pos": 1 + 100 * number}
    variants = pd.DataFrame(sites | {"alt": random.choice(list("CGT"), VARIANTS), "ref": "A"}).astype({"chrom": "str"})
    variants.to_csv(folder / "people.bim", sep="\t", header=False, index=False)
    weights = random.normal(0, 0.01, VARIANTS)
    model = RiskModel(
        cohort="benchmark",
        rule="adjusted",
        build="GRCh37",
        simulated=True,
        people=people,
        case_share=0.5,
        prevalence=0.1,
        ref_is_reference=False,
        intercept=0,
        terms=[],
        levels={},
        ranges={},
        variants=variants.assign(
            frequency=np.array(frequencies)[source], risk=1.1 * weights, genetic=weights, beyond_ancestry=0.9 * weights
        ),
        unseen=pd.DataFrame({"gene": ["A"], "consequence": ["missense"], "weight": [0.1]}),
        reference=pd.DataFrame(dict.fromkeys(("log_odds", "genetic"), np.linspace(-3, 3, 101))),
    )
    write_risk_model(model, folder / "model.npz")
    scoring_weights(model).to_csv(folder / "weights.tsv", sep="\t", index=False)


def packed_calls(random: np.random.Generator, people: int, frequency: float) -> tuple[bytes, float]:
    """One variant's row of a .bed file, and its frequency among the people who are called."""
    counts, missing = random.binomial(2, frequency, people), random.random(people) < MISSING_RATE
    codes = np.where(missing, 0b01, np.array([0b11, 0b10, 0b00])[counts])
    return (codes.reshape(-1, 4) @ [1, 4, 16, 64]).astype(np.uint8).tobytes(), counts[~missing].mean() / 2
