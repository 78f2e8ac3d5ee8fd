"""Apply a saved model to new people. Nothing here is estimated from them, so each scores the same alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from annorisk.errors import InputError
from annorisk.formats.genotypes.base import CALL_OF_CODE, Genotypes
from annorisk.formats.phenotypes import read_covariates
from annorisk.formats.risk_model import RiskModel
from annorisk.formats.variant_genes import read_variant_genes
from annorisk.progress import with_progress
from annorisk.risk.call_sums import WIDTH, CallSums
from annorisk.risk.covariates import Coding, Term
from annorisk.risk.matching import OUTCOMES, match_sites
from annorisk.risk.sites import SITE, annotated_sites, open_annotated, with_genes
from annorisk.variants.lookup import at_sites_of

Absent = Literal["reference", "average"] | None

# How much of the score may be absent from the file before the user has to say what absence means.
MAX_ABSENT_SHARE = 0.05
# A file of carried variants alone must hold this share of those expected, or it is on another build.
MIN_SHARE_OF_CARRIED = 0.3
MIN_COVERAGE = 0.5
WEIGHTS = ["risk", "beyond_ancestry", "genetic"]
SUMS = ["risk", "beyond_ancestry", "listed_score", "coverage"]


@dataclass(frozen=True)
class Prediction:
    people: pd.DataFrame
    variants: pd.DataFrame  # the model's weighted variants with their `outcome`, and the file's other ones
    notes: list[str]


def predict(
    model: RiskModel,
    genotypes: Sequence[str | Path],
    covariates: str | Path | None = None,
    variants: str | Path | None = None,
    absent: Absent = None,
    sample_column: str | None = None,
) -> Prediction:
    files: list[Genotypes] = []
    blocks: list[pd.DataFrame] = []
    for path in genotypes:
        files.append(open_annotated(path, files[0].samples if files else None, variants is None))
        blocks += annotated_sites(files[-1])
    samples = files[0].samples
    if not blocks:
        raise InputError("it holds no variants", genotypes[0])
    sites = pd.concat(blocks, ignore_index=True)
    if variants:
        sites = with_genes(sites, read_variant_genes(variants, {}), variants)

    own = model.variants.join(match_sites(model.variants, sites))
    slope, level = _linear_forms(own)
    weighted = own[WEIGHTS].to_numpy().any(axis=1)
    assumed = _taken_as_reference(own, level[:, SUMS.index("coverage")], model, absent, genotypes[0])
    is_new = np.ones(len(sites), bool)
    is_new[own["row"][own["row"] >= 0]] = False
    others = sites[is_new]
    unseen = _unseen_weights(others, sites, own, model)

    scored = weighted & (own["row"] >= 0).to_numpy()
    sums = _sum_over_files(files, len(sites), own.loc[scored, ["row", "swapped"]], slope[scored], level[scored], unseen)
    sums[SUMS] += level[assumed].sum(axis=0)
    # The other sums are centred, so that a missing call adds nothing. This one counts it as 2p.
    sums["listed_score"] += _mean_listed_score(own)
    if not level[:, SUMS.index("coverage")].any():
        sums["coverage"] = 1.0
    genetic = {
        "genetic_score": sums["listed_score"] + sums["unseen_score"],
        "genetic_percentile": percentile(sums["beyond_ancestry"] + sums["unseen_score"], model.reference["genetic"]),
        "listed_score": sums["listed_score"],
        "unseen_score": sums["unseen_score"],
    }
    risks, notes = _risks(model, (sums["risk"] + sums["unseen_score"]).to_numpy(), samples, covariates, sample_column)
    people = pd.DataFrame({**risks, **genetic})
    if (thin := (sums["coverage"] < MIN_COVERAGE) & (absent != "average")).any():
        people = people.mask(thin, axis=0)
        notes.append(
            f"{thin.sum():,} people have calls for under half of the score, and get none (--absent average gives one)."
        )
    people.insert(0, "sample", samples)
    people["variants_missing"] = np.count_nonzero(weighted & ~scored & ~assumed) + sums["missing"]
    people["coverage"] = sums["coverage"].clip(0, 1).round(6)

    outcomes = [*OUTCOMES, *(f"{name}, taken as reference" for name in OUTCOMES)]
    own["outcome"] = _named(outcomes, own["outcome"].cat.codes + len(OUTCOMES) * assumed)
    others = others.assign(outcome=_named(["new, not used", "new, weighted by gene"], others.index.isin(unseen.index)))
    columns = ["chrom", "pos", "id", "ref", "alt", "outcome"]
    account = pd.concat([own.loc[weighted, columns], others[columns]], ignore_index=True)
    if len(model.unseen) and len(others) and sites["gene"].isna().all():
        notes.append("The file's new variants have no genes, so they do not count. Annotate it, or give --variants.")
    return Prediction(people, account, notes)


def percentile(scores: pd.Series | np.ndarray, quantiles: pd.Series) -> np.ndarray:
    """Of scores among evenly spaced quantiles. A tie with several is in their middle."""
    values = pd.Series(np.linspace(0, 100, len(quantiles))).groupby(quantiles.round(9).to_numpy()).mean()
    return np.interp(scores, values.index, values)


def _named(names: list[str], places: pd.Series | np.ndarray) -> pd.api.extensions.ExtensionArray:
    return pd.array(names, dtype="str").take(np.asarray(places, int))


def _linear_forms(own: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """A called variant adds alt count × slope + level to each of `SUMS`."""
    weights, p = own[WEIGHTS].to_numpy(), own["frequency"].to_numpy()
    variance = (weights[:, 0] ** 2 + weights[:, 1] ** 2) * 2 * p * (1 - p)
    share = variance / (variance.sum() or 1)
    return np.column_stack([weights, np.zeros(len(own))]), np.column_stack([-2 * p[:, None] * weights, share])


def _mean_listed_score(own: pd.DataFrame) -> float:
    """Counted by minor alleles, as in the scoring file."""
    return float(own["genetic"] @ (2 * own["frequency"] - 2 * (own["frequency"] > 0.5)))


def _taken_as_reference(
    own: pd.DataFrame, share: np.ndarray, model: RiskModel, absent: Absent, path: str | Path
) -> np.ndarray:
    """Which variants count as homozygous reference, though the file has no call for them."""
    found = (own["row"] >= 0).to_numpy()
    build = f"Check that the file is on the model's build ({model.build or 'not stated'})"
    if absent is None and share[~found].sum() > MAX_ABSENT_SHARE:
        raise InputError(
            f"{np.count_nonzero(share[~found]):,} of the model's variants, with {share[~found].sum():.0%} of the "
            f"score, are not in it or cannot be matched. {build}. If it lists only variants that somebody carries, "
            "and was sequenced everywhere, give --absent reference. If they were not typed, give --absent average",
            path,
        )
    if share.any() and not found.any():
        raise InputError(f"none of the model's variants is in it. {build}", path)
    if absent != "reference":
        return np.zeros(len(own), bool)
    if not model.ref_is_reference:
        cause = (
            "the model was trained on a file that does not tell reference alleles, so --absent reference cannot work"
        )
        raise InputError(cause, path)
    carried = 1 - (1 - own["frequency"]) ** 2
    # By chromosome, since a file cut short would otherwise make everybody reference on the rest.
    counts = pd.DataFrame({"expected": carried, "found": found}).groupby(own["chrom"]).sum()
    if len(short := counts[(counts["expected"] >= 30) & (counts["found"] < MIN_SHARE_OF_CARRIED * counts["expected"])]):
        expected, seen = short.iloc[0]
        cause = f"it has {seen:.0f} of the model's variants on chromosome {short.index[0]}, where one person carries"
        raise InputError(f"{cause} about {expected:.0f}. {build}, and is complete", path)
    return own["outcome"].isin(["absent", "other alleles"]).to_numpy()


def _unseen_weights(others: pd.DataFrame, sites: pd.DataFrame, own: pd.DataFrame, model: RiskModel) -> pd.Series:
    """Of those `others` that have a weight, by their row in `sites`."""
    weights = others[["gene", "consequence"]].merge(model.unseen, how="left")["weight"].fillna(0).set_axis(others.index)
    if weights.any():
        unclear = at_sites_of(others, own[own["outcome"] == "strand unclear"])
        weights = weights[~unclear & ~sites.duplicated(SITE)[others.index]]
    return weights[weights != 0]


def _sum_over_files(
    files: list[Genotypes], sites: int, found: pd.DataFrame, slope: np.ndarray, level: np.ndarray, unseen: pd.Series
) -> pd.DataFrame:
    """Each person's `SUMS` and `missing` calls at the variants that were found, and their `unseen_score`."""
    people, swapped = len(files[0].samples), found["swapped"].to_numpy()
    level[swapped] += 2 * slope[swapped]
    slope[swapped] *= -1
    listed = CallSums(people, found["row"].to_numpy(), CALL_OF_CODE, slope, level)
    # Only heterozygotes: a homozygote for an allele that training never saw has the common one.
    weights = np.outer(unseen, np.arange(WIDTH) == 0)
    new = CallSums(people, unseen.index.to_numpy(), CALL_OF_CODE == 1, weights, np.zeros_like(weights))
    blocks = (packed for file in files for packed in file.packed_calls())
    for packed in with_progress(blocks, "Scoring", "sites", sites, len):
        listed.add(packed)
        new.add(packed)
    return pd.DataFrame(listed.totals(), columns=SUMS).assign(missing=listed.missing(), unseen_score=new.totals()[:, 0])


def _risks(
    model: RiskModel, genetic: np.ndarray, samples: list[str], path: str | Path | None, sample_column: str | None
) -> tuple[dict[str, np.ndarray], list[str]]:
    log_odds, notes, counts = model.intercept + genetic, [], {}
    if model.terms:
        if path is None:
            needed = ", ".join(dict.fromkeys(term["covariate"] for term in model.terms))
            return {}, [f"Only genetic scores are given. For risks, give --covariates with the columns {needed}."]
        names, covariates = read_covariates(path, model.ranges, model.levels, sample_column)
        rows = names.get_indexer(samples)
        if (rows < 0).all():
            raise InputError(f"none of its samples is in the genotypes: {names[0]} here, {samples[0]} there", path)
        terms = [Term(term["covariate"], term["level"], term["mean"], term["scale"]) for term in model.terms]
        design = Coding(terms, model.levels, model.ranges).design(covariates, len(names))[0]
        unknown = sum(
            np.isnan(values[0]) if values.dtype.kind == "f" else values[0] == "" for values in covariates.values()
        )
        log_odds = log_odds + np.r_[design @ [term["weight"] for term in model.terms], np.nan][rows]
        counts = {"covariates_missing": np.r_[unknown, len(covariates)][rows]}
        if (rows < 0).any():
            notes.append(f"{(rows < 0).sum():,} people have no row of covariates, and so get no risk.")

    # Taking out the sample's share of cases leaves the likelihood ratio, which holds in any population.
    evidence = log_odds - logit(model.case_share)
    risks = {"relative_risk": np.exp(evidence), "percentile": percentile(log_odds, model.reference["log_odds"])}
    if model.prevalence:
        absolute = expit(evidence + logit(model.prevalence))
        risks |= {"relative_risk": absolute / model.prevalence, "absolute_risk": absolute}
    else:
        notes.append("The model has no prevalence: there is no absolute risk, and relative_risk is a ratio of odds.")
    return risks | {"log_odds_ratio": evidence} | counts, notes
