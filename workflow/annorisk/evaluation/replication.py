"""Do the variants that a model ranks highest replicate more often in a later GWAS?"""

from functools import reduce

import numpy as np
import pandas as pd
from scipy import stats

from annorisk.evaluation.metrics import Record, fit_names
from annorisk.evaluation.quartiles import ALL_EQUAL, outer_quartiles
from annorisk.evaluation.rows import Fit
from annorisk.evaluation.tables import as_table
from annorisk.formats.result_columns import REPLICATION_TABLES

FEWEST_VARIANTS = 12  # With three variants a quartile, p can just reach 0.05.
VARIANTS_A_STRATUM = 10
MOST_QUANTILES = 200


def evaluate_replication(
    name: str, variants: pd.DataFrame, scores: pd.DataFrame, fits: dict[str, list[Fit]], replicated_p: float
) -> dict[str, pd.DataFrame]:
    """`scores` has row, annotations, model, protocol and score. Each of `fits` gets a row, scores or not."""
    # A p-value exactly at the threshold counts, whichever way its logarithm was rounded.
    variants = variants.assign(replicated=variants["mlog10p_later"] >= -np.log10(replicated_p) - 1e-9)
    records: dict[str, list[Record]] = {table: [] for table in REPLICATION_TABLES}
    for protocol, listed in fits.items():
        own = scores[scores["protocol"] == protocol].dropna(subset="score")
        for table, found in _protocol_records(variants, own, listed, adjusted=protocol != "paper").items():
            records[table] += [{"study": name, "protocol": protocol} | record for record in found]
    return {table: as_table(records[table], columns) for table, columns in REPLICATION_TABLES.items()}


def _protocol_records(
    variants: pd.DataFrame, scores: pd.DataFrame, listed: list[Fit], adjusted: bool
) -> dict[str, list[Record]]:
    eligible = variants[variants["lead"]] if adjusted else variants
    by_fit = dict(list(scores.groupby(["annotations", "model"], observed=True)))
    tests, points = [], []
    for fit in dict.fromkeys([*listed, *by_fit]):
        scored = eligible.join(by_fit.get(fit, scores[:0]).set_index("row")["score"], how="inner")
        top, bottom = (scored[rows] for rows in outer_quartiles(scored["score"].to_numpy()))
        tests.append(fit_names(fit) | _compare(eligible, scored, top, bottom, adjusted))
        for quartile, rows in (("top", top), ("bottom", bottom)):
            points += [fit_names(fit) | {"quartile": quartile} | pair for pair in _quantile_pairs(rows)]
    made = [test for test in tests if "p" in test]
    for test in made:
        test["p_bonferroni"] = min(1.0, test["p"] * len(made))
    window = {"variants": len(eligible), "replicated": int(eligible["replicated"].sum())}
    return {"replication": tests, "quantile_pairs": points, "window": [window]}


def exact_stratified_test(is_top: np.ndarray, replicated: np.ndarray, stratum: np.ndarray) -> Record:
    """The chance of so many replications in the top quartile, given each stratum's totals.

    This is the one-sided exact Cochran-Mantel-Haenszel test, and with one stratum Fisher's. It fits no
    model, so small counts and complete separation need no special care. The odds ratio is
    Mantel and Haenszel's, and missing where it would be infinite.
    """
    size, top, successes, both = (
        np.bincount(stratum, weights).astype(int)[np.unique(stratum)]
        for weights in (None, is_top, replicated, is_top & replicated)
    )
    if not ((top % size > 0) & (successes % size > 0)).any():
        return {}
    chances = [
        stats.hypergeom.pmf(np.arange(drawn + 1), total, marked, drawn)
        for total, marked, drawn in zip(size, successes, top, strict=True)
    ]
    concordant = (both * (size - top - successes + both) / size).sum()
    discordant = ((top - both) * (successes - both) / size).sum()
    return {
        "p": min(1.0, reduce(np.convolve, chances)[both.sum() :].sum()),
        "odds_ratio": concordant / discordant if discordant else np.nan,
    }


def earlier_p_strata(mlog10p: pd.Series) -> np.ndarray:
    """Two or more bands of neighbouring p-values. Equal p-values share a band."""
    bands = max(2, len(mlog10p) // VARIANTS_A_STRATUM)
    return ((mlog10p.rank() - 0.5) * bands // len(mlog10p)).to_numpy(int)


def _compare(
    eligible: pd.DataFrame, scored: pd.DataFrame, top: pd.DataFrame, bottom: pd.DataFrame, adjusted: bool
) -> Record:
    record: Record = {"scored": len(scored)}
    for quartile, rows in (("top", top), ("bottom", bottom)):
        record |= {f"{quartile}_n": len(rows), f"{quartile}_replicated": int(rows["replicated"].sum())}
    outer = pd.concat([top, bottom])
    if obstacle := _obstacle(eligible, scored, outer):
        return record | {"note": obstacle}
    stratum = earlier_p_strata(outer["mlog10p_earlier"]) if adjusted else np.zeros(len(outer), int)
    result = exact_stratified_test(np.arange(len(outer)) < len(top), outer["replicated"].to_numpy(), stratum)
    if not result:
        return record | {"note": "Among variants of similar earlier p, quartile or outcome never varies."}
    return record | result | {"test": "exact, adjusted for the earlier p" if adjusted else "Fisher's exact"}


def _obstacle(eligible: pd.DataFrame, scored: pd.DataFrame, outer: pd.DataFrame) -> str | None:
    """Why there is nothing to compare, if so."""
    if eligible["replicated"].nunique() == 1:
        return f"{'Every' if eligible['replicated'].all() else 'No'} variant in the window replicates."
    if len(eligible) < FEWEST_VARIANTS:
        return f"The window holds too few variants: {len(eligible)}, where a test needs {FEWEST_VARIANTS}."
    if len(scored) < FEWEST_VARIANTS:
        return f"The model scored {len(scored)} variants, where a test needs {FEWEST_VARIANTS}."
    if outer.empty:
        return ALL_EQUAL
    if outer["replicated"].nunique() == 1:
        return f"{'Every' if outer['replicated'].all() else 'No'} variant in the two quartiles replicates."
    return None


def _quantile_pairs(rows: pd.DataFrame) -> list[Record]:
    """Earlier and later -log10 p, each sorted on its own. A p-value of 0 stays infinite."""
    places = np.linspace(0, len(rows) - 1, min(len(rows), MOST_QUANTILES)).round().astype(int)
    earlier, later = (np.sort(rows[column])[places] for column in ("mlog10p_earlier", "mlog10p_later"))
    return [{"earlier": x, "later": y} for x, y in zip(earlier.tolist(), later.tolist(), strict=True)]
