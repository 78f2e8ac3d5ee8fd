"""The area under the ROC curve. A higher score always means a hit, and a tie counts a half."""

import numpy as np
from numpy.typing import ArrayLike

from annorisk.evaluation.bootstrap import SAMPLES, Bootstrap, percentile_interval


def auc(labels: ArrayLike, scores: ArrayLike) -> float:
    """The chance that a hit (label 1) scores above a control (label 0)."""
    is_hit, values = _checked(labels, scores)
    hits, controls = np.sort(values[is_hit]), np.sort(values[~is_hit])
    pairs = np.searchsorted(controls, hits, "left").sum() + np.searchsorted(controls, hits, "right").sum()
    return float(pairs / (2 * len(hits) * len(controls)))


def auc_interval(
    labels: ArrayLike,
    scores: ArrayLike,
    *,
    clusters: ArrayLike | None = None,
    samples: int = SAMPLES,
    seed: int = 0,
) -> tuple[float, float, float]:
    """The AUC and its 95% percentile interval from a stratified bootstrap, of whole `clusters` if given."""
    area = auc(labels, scores)
    columns = np.asarray(scores)[:, None]
    resampled = bootstrap_aucs(labels, columns, clusters=clusters, samples=samples, seed=seed)
    return area, *percentile_interval(resampled[:, 0])


def bootstrap_aucs(
    labels: ArrayLike,
    scores: ArrayLike,
    *,
    clusters: ArrayLike | None = None,
    samples: int = SAMPLES,
    seed: int = 0,
    threads: int = 1,
) -> np.ndarray:
    """AUCs (samples × models) of the columns of `scores` (rows × models), all on the same samples.

    The difference of two columns is therefore paired. The order of the rows does not matter.
    """
    columns = np.asarray(scores, dtype=float).T
    for column in columns:
        is_hit, _ = _checked(labels, column)
    if clusters is None:
        clusters = np.argsort(np.lexsort(columns))
    elif np.shape(clusters) != is_hit.shape:
        raise ValueError("There must be one cluster name for each label.")
    return resampled_aucs(Bootstrap(is_hit, clusters, samples, seed, threads), is_hit, list(columns)).T


def resampled_aucs(bootstrap: Bootstrap, is_hit: np.ndarray, columns: list[np.ndarray]) -> np.ndarray:
    """AUCs (columns × samples), each on the rows where its score is not NaN; NaN where a class is absent."""
    from annorisk.evaluation.kernels import count_pairs

    walks = [_walk(is_hit, column) for column in columns]
    steps = [(bootstrap.unit_of_row[rows], is_hit[rows]) for rows in walks]

    def areas(counts: np.ndarray) -> np.ndarray:
        totals = np.zeros((len(steps), 3, counts.shape[1]), np.int64)
        for (units, at_hit), total in zip(steps, totals, strict=True):
            count_pairs(counts, units, at_hit, total)
        with np.errstate(invalid="ignore"):
            return totals[:, 2] / (totals[:, 0] * totals[:, 1])

    return bootstrap.measure(areas)


def _walk(is_hit: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Rows by rising score. A hit comes twice, before and after the controls that it ties with."""
    scored = ~np.isnan(scores)
    hits = np.flatnonzero(scored & is_hit)
    rows = np.concatenate([hits, np.flatnonzero(scored & ~is_hit), hits])
    return rows[np.argsort(scores[rows], kind="stable")]


def _checked(labels: ArrayLike, scores: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    classes, values = np.asarray(labels), np.asarray(scores, dtype=float)
    if classes.ndim != 1 or classes.shape != values.shape:
        raise ValueError(f"Expected one score for each label, got shapes {values.shape} and {classes.shape}.")
    is_hit = classes == 1
    if not (is_hit | (classes == 0)).all():
        raise ValueError("Labels must be 1 for a hit and 0 for a control.")
    if is_hit.all() or not is_hit.any():
        raise ValueError("An AUC needs at least one hit and one control.")
    if np.isnan(values).any():
        raise ValueError(f"{np.isnan(values).sum()} of the scores are missing.")
    return is_hit, values
