"""A prior weight for each row of a scored file."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
import pyarrow as pa

from annorisk.config.scoring import PRIOR_MODEL_HINT
from annorisk.errors import InputError
from annorisk.evaluation.fitted import FittedModel
from annorisk.progress import with_progress
from annorisk.ranking.annotating import Annotations
from annorisk.ranking.priors import Calibration, on_log_odds_scale

WEIGHTS = pa.schema({"weight": pa.float32()})


def scores_of(variants: pd.DataFrame, model: FittedModel, annotations: Annotations) -> np.ndarray:
    """In the variants' order, and NaN for those without a place or annotations."""
    placed = variants[variants["pos"] > 0]
    scores = pd.Series(np.nan, index=variants.index)
    for features in annotations.blocks(placed) if len(placed) else ():
        scores.loc[features.index] = model.score(features, placed, common_scale=True)
    return scores.to_numpy()


def weights_of(scores: np.ndarray, model: FittedModel) -> np.ndarray:
    return Calibration(**model.about["calibration"]).weights(on_log_odds_scale(scores, model.overall.gives_probability))


def weigh(blocks: Iterable[pd.DataFrame], model: FittedModel, name: str, named: bool) -> Iterator[pd.DataFrame]:
    """The `weight` of each row, NaN where there is none. The Catalog's model serves only if the config `named` it."""
    classifier = model.about["classifier"]
    if model.about["from_catalog"] and not named:
        raise InputError(
            f"score.{name}: the hits of classifier {classifier} are the GWAS Catalog's. {PRIOR_MODEL_HINT}"
        )
    annotations, weighed = Annotations.of_model(model), 0
    for block in with_progress(blocks, "Weighing", "variants", size=len):
        weights = pd.DataFrame({"weight": weights_of(scores_of(block, model, annotations), model)}, dtype=np.float32)
        weighed += weights["weight"].count()
        yield weights
    if not weighed:
        sets = ", ".join(model.about["parts"])
        raise InputError(f"score.{name}: {sets} annotates none of its variants. Name another set in `prior_model`")
