"""Common variants in little LD with each other, from which ancestry and kinship are read."""

import numpy as np
import pandas as pd

from annorisk.risk.calls import Calls

MIN_FREQUENCY = 0.02
MIN_CALL_RATE = 0.9
MAX_CANDIDATES = 8_000
MAX_MARKERS = 4_096
MAX_R2 = 0.2
WINDOW = 128
PEOPLE_FOR_LD = 1_000


def choose_markers(calls: Calls, table: pd.DataFrame, allowed: np.ndarray | bool = True) -> np.ndarray:
    """Column numbers of autosomal markers, spread along the genome."""
    frequency, people = calls.frequency(), calls.shape[0]
    common = np.minimum(frequency, 1 - frequency) >= max(MIN_FREQUENCY, 3 / people)
    autosomal = ~table["chrom"].isin(["X", "Y", "XY", "MT"]).to_numpy()
    candidates = np.flatnonzero(common & autosomal & allowed & (calls.called() >= MIN_CALL_RATE * people))
    candidates = evenly(candidates, MAX_CANDIDATES)
    sample = calls.of_variants(candidates).of_people(evenly(np.arange(people), PEOPLE_FOR_LD))
    dosage = sample.dosage(frequency[candidates]).T.toarray()
    dosage -= dosage.mean(axis=1, keepdims=True)
    dosage /= np.maximum(np.linalg.norm(dosage, axis=1, keepdims=True), 1e-9)

    kept = np.ones(len(candidates), bool)
    for start in range(0, len(candidates), WINDOW):
        linked = (dosage[start : start + WINDOW] @ dosage[start : start + 2 * WINDOW].T) ** 2 > MAX_R2
        linked = np.triu(linked, 1)
        for row in np.flatnonzero(linked.any(axis=1)):
            if kept[start + row]:
                kept[start : start + 2 * WINDOW] &= ~linked[row]
    return evenly(candidates[kept], MAX_MARKERS)


def evenly(items: np.ndarray, most: int) -> np.ndarray:
    return items if len(items) <= most else items[np.arange(most) * len(items) // most]
