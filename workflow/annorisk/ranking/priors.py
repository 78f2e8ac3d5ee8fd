"""From a classifier's scores to relative weights for the variants of one locus or gene."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import log_expit, logit

from annorisk.risk.logistic import fit_logistic

# A trait's causal variants resemble the training hits only in part, and no held-out hit can show how far. So this
# share of them is taken to be like any other variant, and the odds of the rest are capped.
UNIFORM_SHARE = 0.5
HIGHEST_ODDS = 19.0
HIGHEST_WEIGHT = UNIFORM_SHARE + (1 - UNIFORM_SHARE) * HIGHEST_ODDS
_CHANCE_CHI_SQUARED = 4.0
_SUREST = 1e-6


def on_log_odds_scale(scores: np.ndarray, are_probabilities: bool) -> np.ndarray:
    return logit(np.clip(scores, _SUREST, 1 - _SUREST)) if are_probabilities else scores


@dataclass(frozen=True)
class Calibration:
    """The line from log odds or margins to the log of how much commoner such a score is in hits than in controls."""

    intercept: float = 0.0
    slope: float = 0.0

    @classmethod
    def of(cls, scores: np.ndarray, labels: np.ndarray) -> Self:
        """From held-out scores, so that a model is believed as far as it was right. A slope near chance becomes 0."""
        if np.ptp(scores) == 0:
            return cls()
        centre, spread, base = scores.mean(), scores.std(), logit(labels.mean())
        scaled = (scores - centre) / spread
        intercept, slope = fit_logistic(scaled[None, :, None], labels[None])
        chi_squared = 2 * (_log_likelihood(intercept + slope * scaled, labels) - _log_likelihood(base, labels))
        if slope <= 0 or chi_squared <= _CHANCE_CHI_SQUARED:
            return cls()
        slope *= 1 - _CHANCE_CHI_SQUARED / chi_squared
        (intercept,) = fit_logistic(np.empty((1, len(labels), 0)), labels[None], slope * scaled)
        return cls(float(intercept - base - slope * centre / spread), float(slope / spread))

    def weights(self, scores: np.ndarray) -> np.ndarray:
        """From `UNIFORM_SHARE` to `HIGHEST_WEIGHT`; 1 for a score as common in hits as in controls."""
        odds = np.exp(np.minimum(self.intercept + self.slope * scores, np.log(HIGHEST_ODDS)))
        return UNIFORM_SHARE + (1 - UNIFORM_SHARE) * odds


def _log_likelihood(log_odds: np.ndarray, labels: np.ndarray) -> float:
    return float(log_expit((2 * labels - 1) * log_odds).sum())
