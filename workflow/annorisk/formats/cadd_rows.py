"""Which of its rows stands for a variant, where CADD prints one for each transcript and regulatory feature."""

import numpy as np
import pandas as pd

_TIERS = (
    "STOP_GAINED STOP_LOST FRAME_SHIFT INFRAME NON_SYNONYMOUS SYNONYMOUS CANONICAL_SPLICE SPLICE_SITE NONCODING_CHANGE",
    "REGULATORY 5PRIME_UTR 3PRIME_UTR",
    "INTRONIC UPSTREAM DOWNSTREAM",
)
_ABOVE_ANY_SCORE = 100


def row_preference(consequence: pd.Series, cons_score: pd.Series) -> pd.Series:
    """Lowest for the first tier and, within it, the highest `ConsScore`. The first `FeatureID` breaks ties."""
    tier = np.select([consequence.isin(names.split()) for names in _TIERS], range(len(_TIERS)), len(_TIERS))
    return tier * _ABOVE_ANY_SCORE - cons_score.fillna(-1)
