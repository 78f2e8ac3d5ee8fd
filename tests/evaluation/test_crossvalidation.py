import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score

from annorisk.config.algorithms import ALGORITHMS, Algorithm
from annorisk.errors import CannotFit, InputError
from annorisk.evaluation import fitted
from annorisk.evaluation.crossvalidation import CrossValidation, plan_of
from annorisk.evaluation.fit_results import result_of
from annorisk.evaluation.protocols import chromosome_folds
from annorisk.evaluation.saved_models import load_model, save_failure, save_model
from annorisk.models import base


def rows(size=1500, effect=1.0, seed=0):
    rng = np.random.default_rng(seed)
    variants = pd.DataFrame({"chrom": rng.integers(1, 11, size).astype(str), "label": (rng.random(size) < 0.25) * 1})
    variants = variants.assign(fold=chromosome_folds(variants)).set_axis(np.arange(size) * 3)
    features = pd.DataFrame(rng.normal(size=(size, 4)), index=variants.index, columns=list("abcd"), dtype="float32")
    features["a"] += np.float32(effect) * variants["label"].astype("float32")
    features.loc[features.index[::10], "b"] = np.nan
    return features, variants


def validate(model, features, variants, protocol="held_out"):
    chooser = ALGORITHMS[model].columns_from
    choosing = validate(chooser, features, variants, protocol).model if chooser else None
    return CrossValidation(features, variants, protocol).run(plan_of(ALGORITHMS[model], choosing))


@pytest.mark.parametrize("model", ["elastic_net", "random_forest", "random_forest_full", "svm"])
def test_shuffled_labels_score_a_half(model):
    features, variants = rows(6000)
    variants["label"] = np.random.default_rng(1).permutation(variants["label"])
    scores = validate(model, features, variants).scores
    assert roc_auc_score(variants["label"], scores) == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("model", ["elastic_net", "random_forest", "svm"])
def test_nothing_is_learnt_from_test_rows(model):
    features, variants = rows(5000)
    before = validate(model, features, variants)
    # A unit shift between normal classes has the AUC Φ(1/√2).
    assert roc_auc_score(variants["label"], before.scores) == pytest.approx(0.76, abs=0.04)

    tested = variants.index[variants["fold"] == 1]
    variants.loc[tested, "label"] = 1 - variants.loc[tested, "label"]
    features.loc[tested[50:]] *= 100
    after = validate(model, features, variants)
    pd.testing.assert_series_equal(after.scores[tested[:50]], before.scores[tested[:50]])


def test_a_saved_model_scores_each_chromosome_by_the_fit_that_never_saw_it(tmp_path):
    features, variants = rows()
    validated = validate("elastic_net", features, variants)
    save_model(validated.model, tmp_path / "m.npz")
    model = load_model(tmp_path / "m.npz")

    reordered = features[list("dcba")].assign(more=1.0)
    pd.testing.assert_series_equal(model.score(reordered, variants), validated.scores)
    assert all(chrom not in model.fit_for(chrom).chromosomes for chrom in variants["chrom"].unique())
    assert model.fit_for("X") is model.overall
    with pytest.raises(InputError, match="missing: a"):
        model.score(features.drop(columns="a"), variants)


def test_a_forests_plane_is_the_ridge_regression_of_its_scores(monkeypatch):
    monkeypatch.setattr(fitted, "_BLOCK_ROWS", 400)
    features, variants = rows()
    fit = validate("random_forest", features, variants).model.overall
    inputs = fit.inputs(features.to_numpy()).astype(float)
    ridge = Ridge(alpha=1e-3 * len(inputs)).fit(inputs / inputs.std(axis=0), fit.score(features.to_numpy()))
    np.testing.assert_allclose(fit.slopes, ridge.coef_ / inputs.std(axis=0), rtol=1e-9)


def test_a_model_that_cannot_be_fitted_has_that_as_its_result(tmp_path):
    features, variants = rows()
    names = {"annotations": "set", "model": "elastic_net"}
    for columns, labelled, cause in [
        (features, variants.assign(fold=1), "one chromosome"),
        (features * 0, variants, "No column varies"),
        (features[:0], variants, "covers none"),
    ]:
        result = result_of(lambda: validate("elastic_net", columns, labelled), names, [])  # noqa: B023
        assert result.scores.empty
        assert cause in result.scores.attrs["problem"]
    save_failure(names, "Too few hits.", tmp_path / "m.npz")
    with pytest.raises(CannotFit, match="Too few hits"):
        load_model(tmp_path / "m.npz")


def test_an_svm_left_without_columns_scores_all_alike_and_says_so():
    # Every row once as a hit and once as a control.
    features, variants = (pd.concat([table, table], ignore_index=True) for table in rows(300))
    variants["label"] = np.repeat([1, 0], 300)
    result = result_of(lambda: validate("svm", features, variants), {"annotations": "set", "model": "svm"}, [])
    assert result.scores["score"].nunique() == 1
    assert "no column of set in 5 of 5 fits" in result.scores.attrs["notes"][0]


def test_a_file_that_is_no_model_is_refused(tmp_path):
    np.savez(tmp_path / "m.npz", description=np.array([print], dtype=object))
    with pytest.raises(InputError, match="not a saved annorisk model"):
        load_model(tmp_path / "m.npz")


def test_a_new_algorithm_needs_only_to_fit_and_to_score(monkeypatch):
    class FirstColumn(base.HitClassifier):
        def __init__(self, random_state=0, n_jobs=1):
            self.random_state, self.n_jobs = random_state, n_jobs

        def fit(self, X, y, groups=None):
            self._training_rows(X, y)
            return self

        def decision_function(self, X):
            return self._rows_to_score(X)[:, 0]

    monkeypatch.setattr(base, "FirstColumn", FirstColumn, raising=False)
    features, variants = rows()
    plan = plan_of(Algorithm("First column", "base.FirstColumn"))
    result = result_of(lambda: CrossValidation(features, variants, "held_out").run(plan), {}, [])
    assert list(result.scores["score"]) == list(features["a"])
    assert result.importance.empty
