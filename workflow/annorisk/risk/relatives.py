"""Families from genotypes, so that nobody is tested on a model that learnt from their relatives."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import ndtri

from annorisk.risk.calls import Calls
from annorisk.risk.markers import choose_markers

SECOND_DEGREE = 2**-3.5
FIRST_DEGREE = 2**-2.5
FALSE_LINKS_A_PERSON = 0.01
MAX_RARE_CARRIERS = 20
MIN_SHARED_RARE = 10
ROWS_AT_ONCE = 1_024


def find_families(calls: Calls, table: pd.DataFrame, declared: np.ndarray) -> tuple[np.ndarray, bool]:
    """A family number for each person, and whether the genotypes suffice to find first-degree relatives.

    People are joined by a `declared` family (-1 for none), by their kinship at common markers, or by
    the rare alleles that they share.
    """
    people = calls.shape[0]
    common, threshold = _kin_by_markers(calls.of_variants(choose_markers(calls, table)))
    rare, rare_alleles = _kin_by_rare_alleles(calls)
    named = np.flatnonzero(declared >= 0)
    _, first, family = np.unique(declared[named], return_index=True, return_inverse=True)
    links = np.hstack([*common, *rare, np.array([named, named[first][family]])])
    graph = sparse.coo_array((np.ones(links.shape[1]), tuple(links)), shape=(people, people))
    _, families = connected_components(graph, directed=False)
    return families, threshold <= FIRST_DEGREE or rare_alleles >= 3 * MIN_SHARED_RARE


def _kin_by_markers(markers: Calls) -> tuple[list[np.ndarray], float]:
    """Pairs by the KING-robust kinship, which population structure does not raise, and the threshold used."""
    people, p = markers.shape[0], markers.frequency()
    if not len(p):
        return [], np.inf
    heterozygosity = 2 * p * (1 - p)
    noise = np.sqrt(12 * heterozygosity @ heterozygosity) / (4 * heterozygosity.sum())
    # A quarter more, for the LD that pruning leaves.
    threshold = max(SECOND_DEGREE, -1.25 * noise * ndtri(FALSE_LINKS_A_PERSON / people))
    counts = markers.dense()
    heterozygous = (counts == 1).sum(axis=1).astype(np.float32)
    centred = counts - (2 * p).astype(np.float32)
    centred[counts < 0] = 0
    squares = np.einsum("ij,ij->i", centred, centred)
    # Kinship is 1/2 − distance / (2 × the pair's heterozygous calls). Each person's part of the bound:
    bound = (squares - (1 - 2 * threshold) * heterozygous) / 2
    bound[heterozygous < heterozygosity.sum() / 4] = np.inf
    pairs = []
    for start in range(0, people, ROWS_AT_ONCE):
        rows = slice(start, start + ROWS_AT_ONCE)
        pairs.append(
            start + np.array(np.nonzero(centred[rows] @ centred[start:].T > bound[rows, None] + bound[start:]))
        )
    return pairs, threshold


def _kin_by_rare_alleles(calls: Calls) -> tuple[list[np.ndarray], float]:
    """The same kinship where nobody is homozygous, and the median number of such alleles a person."""
    people = calls.shape[0]
    rare = np.flatnonzero(np.diff(calls.minor.indptr) <= min(MAX_RARE_CARRIERS, people // 50))
    carries = (calls.minor[:, rare] > 0).astype(np.float32).tocsr()
    alleles, by_variant, pairs = np.diff(carries.indptr), carries.T.tocsr(), []
    for start in range(0, people, ROWS_AT_ONCE):
        shared = (carries[start : start + ROWS_AT_ONCE] @ by_variant).tocoo()
        pair = np.array([start + shared.row, shared.col])
        pairs.append(pair[:, shared.data >= np.maximum(MIN_SHARED_RARE, SECOND_DEGREE * alleles[pair].sum(axis=0))])
    return pairs, float(np.median(alleles))
