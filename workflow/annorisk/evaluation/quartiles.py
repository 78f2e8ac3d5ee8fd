"""The top and the bottom quartile of a score, and whether hits are commoner in one of them."""

import numpy as np
from scipy import stats

from annorisk.evaluation.bootstrap import Bootstrap, two_sided_p
from annorisk.evaluation.metrics import Estimate, Record, fit_names
from annorisk.evaluation.rows import ScoredRows

ALL_EQUAL = "All scores are equal, so there are no quartiles."


def outer_quartiles(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which rows form the top quartile, and which the bottom one.

    Equal scores stay together: each cut falls between two distinct scores, where it comes nearest to a
    quarter of the rows. The quartiles never overlap, and are empty only if all scores are equal.
    """
    _, level, sizes = np.unique(scores, return_inverse=True, return_counts=True)
    middle = sizes.cumsum() - sizes / 2
    top, bottom = middle > 0.75 * len(scores), middle < 0.25 * len(scores)
    if len(sizes) > 1:
        top[-1] = bottom[0] = True
    return top[level], bottom[level]


def quartile_tests(rows: ScoredRows) -> list[Record]:
    """Two-sided: by a bootstrap of loci if the rows have them as units, or else by chi-square."""
    records = []
    for part, _ in rows.by_coverage([(fit,) for fit in rows.scores]):
        if not part.has_both_classes:
            continue
        quartiles = [outer_quartiles(scores) for scores in part.scores.values()]
        cells = np.array([[top, top & part.is_hit, low, low & part.is_hit] for top, low in quartiles])
        bootstrap = part.bootstrap() if part.by_locus else None
        resampled = _resampled_gaps(bootstrap, cells) if bootstrap else np.empty((len(cells), 0))
        for fit, counts, samples in zip(part.scores, cells.sum(axis=2).tolist(), resampled, strict=True):
            records.append(fit_names(fit) | _compare(counts, samples, part.by_locus))
    return records


def _compare(counts: list[int], samples: np.ndarray, by_locus: bool) -> Record:
    top_n, top_hits, bottom_n, bottom_hits = counts
    record: Record = dict(zip(["top_n", "top_hits", "bottom_n", "bottom_hits"], counts, strict=True))
    if not top_n:
        return record | {"note": ALL_EQUAL}
    record |= {"top_share": top_hits / top_n, "bottom_share": bottom_hits / bottom_n}
    record |= Estimate(record["top_share"] - record["bottom_share"], samples).named("difference")
    if top_hits + bottom_hits in (0, top_n + bottom_n):
        return record | {"note": "Both quartiles hold one class alone, so there is nothing to compare."}
    if not by_locus:
        table = [[top_hits, top_n - top_hits], [bottom_hits, bottom_n - bottom_hits]]
        return record | {"test": "chi-square", "p": stats.chi2_contingency(table).pvalue}
    # A quartile of one or two loci is absent from many samples, and hardly varies in the others.
    if not len(samples) or np.isnan(samples).mean() > 0.01:
        return record | {"note": "The quartiles hold too few loci for a test."}
    return record | {"test": "bootstrap of loci", "p": two_sided_p(samples)}


def _resampled_gaps(bootstrap: Bootstrap, cells: np.ndarray) -> np.ndarray:
    """The top quartile's share of hits less the bottom one's (fits × samples)."""
    per_unit = np.array(
        [
            np.bincount(bootstrap.unit_of_row[cell], minlength=bootstrap.units)
            for cell in cells.reshape(-1, cells.shape[-1])
        ],
        dtype=np.float64,  # Sums of whole numbers are exact, however BLAS shares them among threads.
    )
    totals = bootstrap.measure(lambda counts: per_unit @ counts.astype(float)).reshape(len(cells), 4, -1)
    with np.errstate(invalid="ignore"):
        return totals[:, 1] / totals[:, 0] - totals[:, 3] / totals[:, 2]
