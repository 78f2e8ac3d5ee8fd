"""Borrowing on a planted truth: all traits' hits are high in one column, and the trait's may be in another too."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.metrics import roc_auc_score

from annorisk.config.algorithms import ALGORITHMS, Algorithm
from annorisk.evaluation.borrowing import Borrowing, trait_only
from annorisk.evaluation.borrowing_gain import borrowing_gain
from annorisk.evaluation.crossvalidation import CrossValidation, plan_of
from annorisk.evaluation.protocols import chromosome_folds
from annorisk.evaluation.saved_models import load_model, save_model
from annorisk.report.borrowing import borrowing_section

RIDGE = Algorithm("Ridge", "elastic_net.ElasticNet", {"alphas": (0.0,), "folds": 3})
COLUMNS = 60
SHARED = np.r_[np.full(COLUMNS - 1, 0.12), 0]
OWN = np.r_[np.zeros(COLUMNS - 1), 1.0]


def rows(size, effects, seed, chromosomes=10):
    rng = np.random.default_rng(seed)
    variants = pd.DataFrame({"chrom": rng.integers(1, chromosomes + 1, size).astype(str)})
    variants = variants.assign(pos=rng.integers(10**9, size=size), label=(rng.random(size) < 0.25) * 1)
    variants = variants.assign(fold=chromosome_folds(variants), locus=range(size), id=None, ref=None, alt=None)
    values = rng.normal(size=(size, COLUMNS)) + np.outer(variants["label"], effects)
    features = pd.DataFrame(values, columns=[f"x{number}" for number in range(COLUMNS)], dtype="float32")
    features.iloc[::50, 0] = np.nan
    return features.set_axis(variants.index * 3), variants.set_axis(variants.index * 3)


def borrow(trait, lender, algorithm=RIDGE, chooser=None):
    return Borrowing(*trait, "held_out", lender=lender).run(plan_of(algorithm, chooser))


def gain(trait, lender):
    borrowed, all_trait = borrow(trait, lender).model, CrossValidation(*lender, "held_out").run(plan_of(RIDGE)).model
    borrowed.about = {"annotations": "mine", "model": "elastic_net", "protocol": "held_out"}
    record = borrowed.about | borrowing_gain(trait[1], trait[0], borrowed, all_trait, seed=1)
    return record, borrowing_section("height", "all", pd.DataFrame([record])).answer


@pytest.fixture(scope="module")
def lender():
    return rows(6000, SHARED, seed=1, chromosomes=12)


def test_a_trait_with_both_kinds_of_signal_beats_either_model_alone(lender):
    record, answer = gain(rows(600, SHARED + OWN, seed=2), lender)
    best = norm.cdf(np.linalg.norm(SHARED + OWN) / np.sqrt(2))
    assert record["borrowed"] == pytest.approx(best, abs=0.06)
    assert record["over_all_trait_low"] > 0
    assert record["over_trait_only"] > 0
    assert answer[1].startswith("It beats the all-trait model")


def test_a_small_trait_like_the_others_is_helped(lender):
    record, answer = gain(rows(200, SHARED, seed=3), lender)
    assert record["over_trait_only_low"] > 0
    assert record["borrowed_share"] > 0.5
    assert answer[0].startswith("Borrowing helped")


def test_a_trait_unlike_the_others_borrows_nothing_and_loses_nothing(lender):
    record, answer = gain(rows(1200, -SHARED, seed=4), lender)
    assert record["all_trait"] < 0.35
    assert record["borrowed_share"] < 0.05
    assert record["borrowed"] == pytest.approx(record["trait_only"], abs=0.015)
    assert not answer[0].startswith("Borrowing hurt")


def test_no_fit_learns_from_its_test_chromosomes_through_either_classifier(lender):
    features, variants = rows(600, SHARED + OWN, seed=2)
    before = borrow((features, variants), lender)
    tested = variants.index[variants["fold"] == 1]
    theirs = lender[1]["chrom"].isin(variants["chrom"][tested])
    assert lender[1]["fold"][theirs].nunique() > 1

    variants.loc[tested, "label"] = 1 - variants.loc[tested, "label"]
    features.loc[tested[20:]] *= 100
    spoilt = lender[0].mask(theirs, lender[0] * -100, axis=0), lender[1]
    after = borrow((features, variants), spoilt)
    pd.testing.assert_series_equal(after.scores[tested[:20]], before.scores[tested[:20]])
    # The trait has no rows on 11 and 12, which the lender trains on.
    assert {"11", "12"} <= set(before.model.overall.chromosomes)
    assert all(str(chrom) not in before.model.fit_for(str(chrom)).chromosomes for chrom in range(1, 13))


def test_a_lender_that_memorises_the_traits_hits_earns_no_weight_by_it():
    features, variants = rows(2000, np.zeros(COLUMNS), seed=5)
    trait = variants.index[:400]
    features.loc[trait, "x59"] += 2 * variants["label"][trait].astype("float32")
    forest = Algorithm("Forest", "forest.BalancedForest", {"min_split_share": 0})
    fits = borrow((features.loc[trait], variants.loc[trait]), (features, variants), forest).tested
    assert np.mean([fit.estimator.tuned()["borrowed_share"] for fit in fits]) < 0.35


@pytest.mark.parametrize("name", ["random_forest", "svm"])
def test_a_saved_model_gives_the_test_scores_and_holds_the_trait_only_model(tmp_path, lender, name):
    trait, few = rows(400, 2 * OWN, seed=6), tuple(table.iloc[:800] for table in lender)
    chooser = trait_only(borrow(trait, few).model) if name == "svm" else None
    validated = borrow(trait, few, ALGORITHMS[name], chooser)
    save_model(validated.model, tmp_path / "model.npz")
    loaded = load_model(tmp_path / "model.npz")
    np.testing.assert_allclose(loaded.score(*trait), validated.scores)
    alone = CrossValidation(*trait, "held_out").run(plan_of(ALGORITHMS[name], chooser))
    np.testing.assert_allclose(trait_only(loaded).score(*trait), alone.scores)
    with_lender, without = (roc_auc_score(trait[1]["label"], each.scores) for each in (validated, alone))
    assert with_lender == pytest.approx(without, abs=0.015)  # it knows nothing of this trait's column
