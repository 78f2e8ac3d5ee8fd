"""The model that is saved: one rule fitted to the whole cohort."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from annorisk.config.cohorts import Analysis
from annorisk.errors import CannotFit, InputError
from annorisk.formats.consequences import CONSEQUENCES
from annorisk.formats.risk_model import RiskModel
from annorisk.risk.fits import Predictor
from annorisk.risk.people import People
from annorisk.risk.protocols import MODELS
from annorisk.risk.training import Training

QUANTILES = np.linspace(0, 1, 201)


def fit_final_model(
    people: People,
    settings: Analysis,
    seed: int,
    *,
    cohort: str = "cohort",
    build: str | None = None,
    simulated: bool = False,
    ref_is_reference: bool = True,
) -> tuple[RiskModel, dict[str, Any]]:
    """The model, and facts about its fit."""
    training = Training(people, settings, seed)
    try:
        with threadpool_limits(1):
            predictor = MODELS[settings.predict_with](training).predictor
    except CannotFit as problem:
        raise InputError(f"{settings.predict_with} cannot be fitted to {cohort}. {problem}") from None
    assert predictor is not None

    table, risk = people.variants.table, predictor.risk
    sign = np.where(table["alt_is_minor"], 1.0, -1.0)
    variants = table.assign(
        frequency=np.where(sign > 0, training.frequency, 1 - training.frequency),
        risk=sign * risk.variants,
        genetic=sign * predictor.genetic,
        beyond_ancestry=sign * predictor.beyond_ancestry,
    )
    gene, consequence = np.nonzero(predictor.unseen)
    unseen = {
        "gene": people.variants.genes[gene],
        "consequence": pd.Index(CONSEQUENCES)[consequence],
        "weight": predictor.unseen[gene, consequence],
    }
    terms = zip(training.coding.terms, risk.covariates.tolist(), strict=True)
    model = RiskModel(
        cohort=cohort,
        rule=settings.predict_with,
        build=build,
        simulated=simulated,
        people=len(people),
        case_share=float(people.status.mean()),
        prevalence=settings.prevalence,
        ref_is_reference=ref_is_reference,
        intercept=float(risk.intercept),
        terms=[asdict(term) | {"weight": weight} for term, weight in terms],
        levels=training.coding.levels,
        ranges=training.coding.ranges,
        variants=variants,
        unseen=pd.DataFrame(unseen),
        reference=_reference(training, predictor, settings.prevalence or 0.0),
    )
    facts = {
        "rule": settings.predict_with,
        "prevalence": settings.prevalence,
        "unreliable": int((~training.reliable).sum()),
        "weighted": int(np.count_nonzero(predictor.genetic)),
        "genes_with_unseen": len(set(gene)),
    }
    return model, facts


def _reference(training: Training, predictor: Predictor, prevalence: float) -> pd.DataFrame:
    """Quantiles in a population with this prevalence, of scores from fits that had not seen the person."""
    risk, status = predictor.risk, training.status
    ancestry = risk.variants - predictor.beyond_ancestry
    others = training.design @ risk.covariates + training.dosage @ ancestry - 2 * training.frequency @ ancestry
    weights = np.where(status, prevalence / status.mean(), (1 - prevalence) / (1 - status.mean())).ravel()

    def quantiles(scores: np.ndarray) -> np.ndarray:
        values = np.broadcast_to(scores, status.shape).ravel()[weights > 0]
        order = np.argsort(values)
        mass = weights[weights > 0][order]
        return np.interp(QUANTILES, (np.cumsum(mass) - mass / 2) / mass.sum(), values[order])

    log_odds = risk.intercept + others + predictor.held_out
    return pd.DataFrame({"log_odds": quantiles(log_odds), "genetic": quantiles(predictor.held_out)})
