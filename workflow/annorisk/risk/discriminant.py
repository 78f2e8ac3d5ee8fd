"""Diagonal linear discriminant analysis: each feature's contrast of cases and controls, and how many to use."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import ndtr, ndtri, stdtr

from annorisk.evaluation.auc import auc

MAX_FEATURES = 500
EFRON_ERROR = 0.025
EFRON_MAX_FEATURES = 200


@dataclass(frozen=True)
class Contrast:
    """`t` is replicates × features; the rest are means over replicates. A feature that does not vary has t = 0."""

    t: np.ndarray
    midpoint: np.ndarray
    sd: np.ndarray
    varies: np.ndarray
    people: int
    d0: float
    log_odds: float

    def z(self) -> np.ndarray:
        """The normal deviates with the same tail areas as `t`, of the features that vary."""
        t, df = self.t[:, self.varies], self.people - 2
        z = -ndtri(stdtr(df, -np.abs(t)))
        far = np.isinf(z)  # The tail area is below the smallest float.
        z[far] = np.sqrt((df - 0.5) * np.log1p(t[far] ** 2 / df))
        return np.sign(t) * z

    def spread_out(self, of_varying: np.ndarray) -> np.ndarray:
        values = np.zeros(len(self.varies))
        values[self.varies] = of_varying
        return values

    def coefficients(self, delta: np.ndarray) -> np.ndarray:
        """What multiplies each feature's distance from its midpoint."""
        return delta / np.where(self.varies, self.d0 * self.sd, np.inf)


def contrast(features: np.ndarray | sparse.sparray, status: np.ndarray) -> Contrast:
    """`features` is people × features, or dense with replicates first. `status` is replicates × people."""
    y = status.astype(float)
    people, cases = y.shape[1], y.sum(axis=1, keepdims=True)
    controls = people - cases
    if sparse.issparse(features):
        origin, in_cases = np.zeros(features.shape[1]), y @ features
        total, squares = features.sum(axis=0), (features * features).sum(axis=0)
    else:
        origin = features.mean(axis=tuple(range(features.ndim - 1)))
        centred = features - origin
        in_cases, total, squares = (y[:, None] @ centred)[:, 0], centred.sum(axis=-2), (centred**2).sum(axis=-2)
    case_mean, control_mean = in_cases / cases, (total - in_cases) / controls
    within = squares - cases * case_mean**2 - controls * control_mean**2
    varies = (within > 1e-10 * squares).all(axis=0)
    sd = np.sqrt(np.where(varies, within, 1) / max(people - 2, 1))
    d0 = np.sqrt(cases * controls / people)
    return Contrast(
        t=varies * d0 * (case_mean - control_mean) / sd,
        midpoint=origin + (case_mean + control_mean).mean(axis=0) / 2,
        sd=sd.mean(axis=0),
        varies=varies,
        people=people,
        d0=float(d0.mean()),
        log_odds=float(np.log(cases / controls).mean()),
    )


def joint_weights(first: np.ndarray, second: np.ndarray, r: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The discriminant's weights for two standardised features with these effects and correlation."""
    return (first - r * second) / (1 - r**2), (second - r * first) / (1 - r**2)


def strongest(separation: np.ndarray) -> np.ndarray:
    """Features by falling `separation`, which is δ², without those that have none."""
    order = np.argsort(-separation, kind="stable")
    return order[separation[order] > 0]


def efron_count(separation: np.ndarray, d0: float) -> int:
    """The fewest features whose expected error is 0.025, or `EFRON_MAX_FEATURES` if that is never reached."""
    error = ndtr(-np.sqrt(np.cumsum(separation[strongest(separation)])) / (2 * d0))
    return int(min((error > EFRON_ERROR).sum() + 1, len(error), EFRON_MAX_FEATURES))


def running_sums(terms: np.ndarray, most: int) -> np.ndarray:
    """People × (most + 1): the sum of the first 0, 1, 2 … terms, staying level once they run out."""
    return np.cumsum(np.pad(terms, [(0, 0), (1, most - terms.shape[1])]), axis=1)


def best_count(held_out: Iterable[tuple[np.ndarray, np.ndarray, np.ndarray]], criterion: str, least: int) -> int:
    """The number of features with the best held-out `error` or `auc`, the smallest of equals.

    Each held-out set gives its status, its score without features, and `running_sums`.
    """
    loss = np.zeros(1)
    for status, start, sums in held_out:
        for y, offset in zip(status, np.broadcast_to(start, status.shape), strict=True):
            if criterion == "error":
                loss = loss + ((sums > -offset[:, None]) != y[:, None]).sum(axis=0)
            elif 0 < y.sum() < len(y):
                loss = loss - len(y) * np.array([auc(y, offset + column) for column in sums.T])
    return least + int(np.argmin(loss[least:])) if len(loss) > least else 0
