from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from annorisk.config.algorithms import ALGORITHMS
from annorisk.evaluation.crossvalidation import CrossValidation, plan_of
from annorisk.ranking.scoring import score_variants


@pytest.mark.parametrize("columns", [3, 24, 25])
def test_equal_rows_scored_once_get_what_each_would_alone(columns):
    random = np.random.default_rng(columns)
    features = pd.DataFrame((random.random((600, columns)) < 0.6).astype(np.float32)).add_prefix("track")
    label = random.random(600) < expit(3 * features["track0"] - 2 * features.iloc[:, -1] - 1)
    variants = pd.DataFrame({"chrom": random.choice(["1", "2"], 600), "label": label.astype(int), "fold": [0, 1] * 300})
    model = CrossValidation(features, variants, "paper").run(plan_of(ALGORITHMS["random_forest"])).model
    annotations = SimpleNamespace(blocks=lambda _: [features], groups={name: name for name in features})

    scored = score_variants(variants, model, annotations).sort_index()
    expected = model.on_common_scale(model.overall, model.overall.score(features.to_numpy()))
    np.testing.assert_array_equal(scored["score"], expected)
    np.testing.assert_array_equal(scored["percentile"], model.percentile(expected))
    assert (scored["drivers"].str.contains("track0:up") == (features["track0"] == 1)).all()
