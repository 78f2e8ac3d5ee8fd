"""Principal components of ancestry, learnt on training people and linear in anybody's genotypes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse.linalg import svds

from annorisk.risk.calls import Calls
from annorisk.risk.markers import choose_markers, evenly

# With fewer, the components would be the candidate variants themselves.
MIN_MARKERS = 200
MAX_PEOPLE = 4_000
# How far above the largest eigenvalue of pure noise a component must lie.
MARGIN = 1.1


@dataclass(frozen=True)
class Ancestry:
    """A new person's components are (dosages − 2p) at `markers`, times `loadings`."""

    markers: np.ndarray
    loadings: np.ndarray
    components: np.ndarray  # of the training people, on the scale that new people's have

    def variant_weights(self, coefficients: np.ndarray, variants: int) -> np.ndarray:
        """The weights an allele that have the effect of these coefficients on the components."""
        weights = np.zeros(variants)
        weights[self.markers] = self.loadings @ coefficients
        return weights


def learn_ancestry(calls: Calls, table: pd.DataFrame, allowed: np.ndarray, most: int) -> Ancestry:
    people = calls.shape[0]
    markers = choose_markers(calls, table, allowed) if most else np.zeros(0, int)
    if len(markers) < MIN_MARKERS:
        return Ancestry(markers, np.zeros((len(markers), 0)), np.zeros((people, 0)))
    calls = calls.of_variants(markers)
    p = calls.frequency()
    fitted = evenly(np.arange(people), MAX_PEOPLE)
    standard = calls.of_people(fitted).dosage(p).toarray() - 2 * p
    spread = np.maximum(standard.std(axis=0), 1e-6)
    standard /= spread
    _, singular, directions = svds(standard, min(most, min(standard.shape) - 2), tol=1e-4, random_state=0)

    ratio = len(markers) / len(fitted)
    eigenvalues = singular**2 / len(fitted)
    real = [at for at in np.argsort(-eigenvalues) if eigenvalues[at] > MARGIN * (1 + np.sqrt(ratio)) ** 2]
    # People who shaped a component lie further out on it than others do. The spiked covariance model says
    # by how much, from the population's eigenvalue.
    half = (eigenvalues[real] + 1 - ratio) / 2
    population = half + np.sqrt(half**2 - eigenvalues[real])
    shrinkage = (population - 1) / (population - 1 + ratio)

    loadings = directions[real].T / spread[:, None] / (shrinkage * np.sqrt(eigenvalues[real]))
    blocks = np.array_split(np.arange(people), -(-people // MAX_PEOPLE))
    components = np.vstack([calls.of_people(rows).dosage(p) @ loadings for rows in blocks]) - 2 * p @ loadings
    components[fitted] *= shrinkage
    return Ancestry(markers, loadings, components)
