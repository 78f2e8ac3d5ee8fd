"""Models that version 0.1.0 saved from simulated rows, and the numbers that it gave. Never write these anew."""

from pathlib import Path

import numpy as np
import pandas as pd

from annorisk.evaluation.saved_models import load_model
from annorisk.formats.risk_model import read_risk_model
from annorisk.risk.prediction import predict

FORMAT_1 = Path(__file__).with_name("format_1")


def test_an_ensemble_of_every_algorithm_gives_the_scores_that_it_gave():
    model, rows = load_model(FORMAT_1 / "variant_model.npz"), pd.read_table(FORMAT_1 / "variant_scores.tsv")
    scores = model.score(rows, rows, common_scale=True).to_numpy()
    np.testing.assert_allclose(scores, rows["score"], atol=1e-6)
    np.testing.assert_allclose(model.percentile(rows["score"].to_numpy()), rows["percentile"], atol=1e-6)


def test_a_risk_model_gives_the_risks_that_it_gave():
    model = read_risk_model(FORMAT_1 / "risk_model.npz")
    people = predict(model, [FORMAT_1 / "people.vcf"], FORMAT_1 / "people.csv").people
    pd.testing.assert_frame_equal(people, pd.read_table(FORMAT_1 / "risks.tsv"), check_dtype=False, rtol=1e-9)
    assert model.variants["id"].isna().tolist() == [False, True, *[False] * 6]
