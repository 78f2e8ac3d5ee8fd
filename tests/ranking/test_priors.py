import runpy

import numpy as np
import pandas as pd
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from annorisk.config.loading import load_study
from annorisk.config.scoring import ModelName
from annorisk.errors import InputError
from annorisk.ranking.prior_model import at_own_position
from annorisk.ranking.priors import HIGHEST_WEIGHT, UNIFORM_SHARE, Calibration
from annorisk.ranking.weighing import weigh
from annorisk.report.exports import exports_section
from support import ROOT, SHARED, needs_shared

VARIANTS = pd.DataFrame({"chrom": "1", "pos": [500, 600], "id": "rs1", "ref": "A", "alt": "G"})


def weights(model, variants=VARIANTS, named=False):
    return pd.concat(weigh([variants], model, "gwas", named))["weight"]


def warnings(model, weights):
    section = exports_section("gwas", {"susie": {"written": 2}}, ModelName("mine"), model.about, weights)
    return " ".join(block["text"] for block in section.blocks if block["kind"] == "warning")


def test_calibration_finds_the_likelihood_ratio_of_two_normals():
    """With hits at N(1, 1) and controls at N(0, 1), its log is x - 1/2, whatever the scale and the class sizes."""
    labels = np.repeat([1, 0], [5_000, 40_000])
    found = Calibration.of(4 * np.random.default_rng(0).normal(labels), labels)
    assert (found.intercept, 4 * found.slope) == pytest.approx((-0.5, 1), abs=0.03)


@pytest.mark.parametrize("shift", [0, -1])
def test_scores_no_better_than_chance_give_equal_weights(shift):
    labels = np.repeat([1, 0], [200, 2_000])
    scores = np.random.default_rng(0).normal(shift * labels)
    assert (Calibration.of(scores, labels).weights(scores) == 1).all()


@given(st.floats(-50, 50), st.floats(0, 50), st.lists(st.floats(-1e3, 1e3), min_size=1))
def test_weights_are_bounded_and_follow_the_score(intercept, slope, scores):
    found = Calibration(intercept, slope).weights(np.sort(scores))
    assert UNIFORM_SHARE <= found[0] <= found[-1] <= HIGHEST_WEIGHT + 1e-9
    assert (np.diff(found) >= 0).all()


def test_weights_are_half_the_planted_enrichment(model):
    """The track holds 60% of the hits and 14.5% of the controls."""
    np.testing.assert_allclose(weights(model), 0.5 + 0.5 * np.array([0.6 / 0.145, 0.4 / 0.855]), rtol=0.12)
    assert not warnings(model, weights(model))


def test_inner_folds_choose_the_set_that_knows_the_hits(fit, model):
    chosen = fit(["noise", "planted"])
    assert chosen.about["parts"] == ["planted"]
    np.testing.assert_allclose(weights(chosen), weights(model), rtol=0.02)


def test_priors_use_neither_proxies_nor_context():
    declaration = {"sets": {"a": {"tracks": {}, "proxies": True, "context": True}}, "panel": {}}
    assert at_own_position(declaration) == {"sets": {"a": {"tracks": {}, "proxies": False, "context": False}}}


def test_a_set_that_annotates_few_rows_is_warned_of_and_none_refused(model):
    assert "2 of 3 rows have no place or annotations" in warnings(model, pd.Series([1, np.nan, np.nan]))
    with pytest.raises(InputError, match="planted annotates none"):
        weights(model, VARIANTS.assign(pos=[1, 2]))


@pytest.mark.parametrize(
    ("title", "kind"), [("mine.tsv against ESP", "catalogue"), ("ClinVar, GWAS Catalog against ESP", "disease")]
)
def test_the_catalogs_hits_under_any_name_give_priors_only_on_request(fit, title, kind):
    model = fit(title=title, kind=kind)
    assert model.features == ["planted"]
    with pytest.raises(InputError, match="are the GWAS Catalog's"):
        weights(model)
    assert "learnt from the GWAS Catalog" in warnings(model, weights(model, named=True))


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.bed").write_text("x")

    def load(classifiers, **score):
        config = {
            "classifiers": {name: {"hits": "a.bed", "controls": "a.bed"} for name in classifiers},
            "annotations": {"mine": {"tracks": {"a": "a.bed"}}},
            "score": {"gwas": {"file": "a.bed", **score}},
        }
        (tmp_path / "c.yaml").write_text(yaml.safe_dump(config))
        return load_study(config, ["c.yaml"])

    return load


def test_priors_come_from_the_one_classifier_that_is_not_the_catalogs(load):
    study = load(["gwas_catalogue", "clinvar"], exports="susie")
    assert (study.scoring_model("gwas")[0], study.prior_model("gwas")[0]) == ("gwas_catalogue", "clinvar")
    assert load(["gwas_catalogue"], exports="tabix").prior_model("gwas") is None


@pytest.mark.parametrize(
    ("classifiers", "score", "cause"),
    [
        (["gwas_catalogue"], {"exports": "polyfun"}, "no classifier but the Catalog's"),
        (["gwas_catalogue", "a", "b"], {"exports": "susie"}, "one of a, b"),
        (["clinvar"], {"exports": "susie", "prior_model": "clinvar/mien/svm"}, "did you mean mine"),
        (["clinvar"], {"exports": "regenie"}, "needs `reference.genes`"),
        (["clinvar"], {"exports": "ldsc"}, "needs `reference.genotypes`"),
    ],
)
def test_exports_that_cannot_be_made_are_refused_before_any_job(load, classifiers, score, cause):
    with pytest.raises(InputError, match=cause):
        load(classifiers, **score)


@needs_shared
def test_on_real_ld_priors_shrink_credible_sets_and_keep_their_coverage():
    script = runpy.run_path(str(ROOT / "benchmarks" / "validate_priors.py"))
    genotypes = script["standardised_genotypes"]([SHARED / "variants/genotypes_1000g_eur/1000G.EUR.22.bed"])
    table = script["validate"](genotypes, 600).set_index(["prior", "scenario"])
    uniform, exported = table.loc["uniform"], table.loc["exported"]
    assert exported["coverage"].min() >= 0.95
    shrunk = exported["size"] / uniform["size"]
    assert shrunk["very useful"] < shrunk["useful"] < 0.97
    assert shrunk["useless"] == 1
    assert table.loc[("raw odds", "sure, but useless for the trait"), "coverage"] < 0.95
