"""Whether borrowing helped a trait: its model against each of the two that could stand in its place."""

import numpy as np
import pandas as pd

from annorisk.evaluation.baselines import with_ranking_features
from annorisk.evaluation.borrowing import trait_only
from annorisk.evaluation.fitted import FittedModel
from annorisk.evaluation.metrics import Record, auc_estimates
from annorisk.evaluation.rows import align_scores
from annorisk.models.blend import Blend

RIVALS = ("trait_only", "all_trait")
ESTIMATES = ("borrowed", *RIVALS, *(f"over_{rival}" for rival in RIVALS))
COLUMNS = [
    *("classifier", "annotations", "model", "protocol", "hits", "controls", "borrowed_share"),
    *(name + end for name in ESTIMATES for end in ("", "_low", "_high")),
]


def borrowing_gain(
    variants: pd.DataFrame, features: pd.DataFrame, borrowed: FittedModel, all_trait: FittedModel, seed: int
) -> Record:
    """The three AUCs on the trait's rows, and the paired gain over each rival. No fit scores a chromosome it saw."""
    if borrowed.about["protocol"] == "ranking":
        features = with_ranking_features(features, variants)
    models = {"borrowed": borrowed, "trait_only": trait_only(borrowed), "all_trait": all_trait}
    scores = {
        (name, "trained"): model.score(features.reindex(columns=model.features), variants)
        for name, model in models.items()
    }
    rows = align_scores(variants, scores, by_locus=True, seed=seed)
    estimates = {name: estimate for (name, _), estimate in auc_estimates(rows).items()}
    estimates |= {f"over_{rival}": estimates["borrowed"] - estimates[rival] for rival in RIVALS}
    shares = [fit.estimator.share_ if isinstance(fit.estimator, Blend) else 0 for fit in borrowed.folds.values()]
    record: Record = rows.counts | {"borrowed_share": np.mean(shares)}
    for name, estimate in estimates.items():
        record |= estimate.named(name)
    return record
