"""ROC and precision-recall curves, average precision, and the outline of a violin."""

import numpy as np
import pandas as pd

CURVE_POINTS = 400
VIOLIN_BINS = 100


def average_precision(is_hit: np.ndarray, scores: np.ndarray) -> float:
    """The area under the precision-recall steps. Tied scores make one step."""
    hits, controls = _passed(is_hit, scores)
    return float((np.diff(hits, prepend=0) * hits / (hits + controls)).sum() / hits[-1])


def curve_points(is_hit: np.ndarray, scores: np.ndarray) -> pd.DataFrame:
    """Both curves at falling thresholds, thinned to what a figure can show."""
    hits, controls = _passed(is_hit, scores)
    recall, false_positive_rate = hits / hits[-1], controls / controls[-1]
    stretch = np.floor((recall + false_positive_rate) * CURVE_POINTS / 2)
    changes = np.diff(stretch) > 0
    # Both ends of each stretch are kept, so that a long run of ties starts and ends where it should.
    kept = np.append(True, changes) | np.append(changes, True)
    points = {
        "false_positive_rate": false_positive_rate,
        "recall": recall,
        "precision": hits / (hits + controls),
    }
    return pd.DataFrame(points)[kept]


def violin_outline(is_hit: np.ndarray, scores: np.ndarray) -> pd.DataFrame:
    """Each class's smoothed density on one grid, which leaves out the outermost 0.1% of scores."""
    finite = scores[np.isfinite(scores)]
    low, high = np.quantile(finite, [0.001, 0.999], method="nearest") if len(finite) else (0, 0)
    if np.isclose(low, high, rtol=1e-9, atol=0):
        low, high = low - max(abs(low), 1), high + max(abs(high), 1)
    edges = np.linspace(low, high, VIOLIN_BINS + 1)
    outline = {"score": (edges[:-1] + edges[1:]) / 2}
    for name, values in (("hits", scores[is_hit]), ("controls", scores[~is_hit])):
        counts = np.histogram(values, edges)[0]
        scotts_width = np.clip(values, low, high).std() * len(values) ** -0.2
        distance = np.subtract.outer(outline["score"], outline["score"])
        kernel = np.exp(-0.5 * (distance / max(scotts_width, edges[1] - edges[0])) ** 2)
        outline[name] = (kernel / kernel.sum(axis=0) * counts).sum(axis=1) / len(values)
    return pd.DataFrame(outline)


def _passed(is_hit: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The hits and the controls at or above each distinct score, from the highest down."""
    distinct, level = np.unique(-scores, return_inverse=True)
    hits, controls = (np.bincount(level[rows], minlength=len(distinct)) for rows in (is_hit, ~is_hit))
    return hits.cumsum(), controls.cumsum()
