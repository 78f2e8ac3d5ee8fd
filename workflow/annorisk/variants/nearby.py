"""Which variants lie near others, or in LD with them. Without genotypes, distance stands in for LD."""

from bisect import bisect, insort
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from annorisk.config.reference import Ld
from annorisk.variants.chromosomes import genome_position

if TYPE_CHECKING:
    from annorisk.variants.panel import Panel

# Fixed, as both move the AUC without improving any model.
PROXY_BP = 10_000
SIGNAL_BP = 100_000


def distance_to(variants: pd.DataFrame, others: pd.DataFrame) -> np.ndarray:
    """Bases to the nearest of the others; more than any chromosome's length where it holds none."""
    far = 10**12
    targets = np.concatenate([[-far], np.sort(genome_position(others)), [far]])
    positions = genome_position(variants)
    after = np.searchsorted(targets, positions)
    return np.minimum(targets[after] - positions, positions - targets[after - 1])


def clump(variants: pd.DataFrame, strength: pd.Series, panel: Panel | None, ld: Ld) -> pd.Series:
    """The index of each variant's lead: the strongest variant takes those in LD with it, then the next, and so on.

    Between a variant that the panel lacks and any other, being within `SIGNAL_BP` counts as LD.
    """
    positions = genome_position(variants)
    in_panel = np.zeros(len(variants), bool)
    partners = defaultdict(list)
    if panel:
        in_panel = variants.index.isin(panel.lookup(variants).index)
        pairs = panel.linked(variants, ld.signal_r2, ld.window_bp)
        for a, b in zip(
            *(variants.index.get_indexer(pairs[side]).tolist() for side in ("row_a", "row_b")), strict=True
        ):
            partners[a].append(b)
            partners[b].append(a)

    lead_of = np.full(len(variants), -1)
    all_leads: list[tuple[int, int]] = []
    leads_outside_panel: list[tuple[int, int]] = []
    for row in np.lexsort((positions, -strength.to_numpy())).tolist():
        if lead_of[row] >= 0:
            continue
        site = (int(positions[row]), row)
        leads = leads_outside_panel if in_panel[row] else all_leads
        at = bisect(leads, site)
        gap, nearest = min(
            ((abs(there - site[0]), lead) for there, lead in leads[max(at - 1, 0) : at + 1]), default=(np.inf, -1)
        )
        lead_of[row] = nearest if gap <= SIGNAL_BP else row
        if lead_of[row] == row:
            insort(all_leads, site)
            if not in_panel[row]:
                insort(leads_outside_panel, site)
            lead_of[[partner for partner in partners[row] if lead_of[partner] < 0]] = row
    return pd.Series(variants.index[lead_of], index=variants.index)


def open_panel(files: Sequence[str]) -> Panel | None:
    """The reference panel, if the study has one. Its kernels are slow to import, so only then are they loaded."""
    if not files:
        return None
    from annorisk.variants.panel import Panel

    return Panel({Path(file).stem: file for file in files})
