"""A small version of benchmarks/validate_discovery.py, and checks of its instruments."""

import runpy

import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtri

from annorisk.simulate.scans import BLOCK, FalseLoci, LdBlocks
from support import ROOT, SHARED, needs_shared


@pytest.fixture(scope="module")
def triples():
    """Independent SNPs, each with two perfect proxies or, in every other block, none."""
    rng = np.random.default_rng(1)
    calls = rng.binomial(2, 0.3, (8, BLOCK, 400)).astype(np.int8)
    calls[::2] = calls[::2, np.arange(BLOCK) // 3]
    sites = pd.DataFrame({"chrom": "1", "pos": np.arange(1, 8 * BLOCK + 1)})
    return LdBlocks.of([(sites, calls.reshape(-1, 400))])


def test_false_loci_are_counted_once_for_each_set_of_proxies(triples):
    expected = FalseLoci(triples, np.random.default_rng(2), BLOCK).at(np.full(8 * BLOCK, 1e-8))
    assert expected == pytest.approx(4 * (BLOCK + 167) * 1e-8, rel=0.002)


def test_z_scores_are_standard_and_carry_the_planted_effect(triples):
    rng = np.random.default_rng(3)
    z = triples.z_scores([triples.trait(rng, np.array([3]), np.array([6.0])) for _ in range(200)])
    np.testing.assert_allclose(z[:, 3:6].mean(axis=0), 6, atol=0.25)
    assert np.mean(abs(z[:, BLOCK:]) > -ndtri(0.025)) == pytest.approx(0.05, abs=0.002)


@needs_shared
def test_on_real_ld_the_error_holds_and_useful_scores_gain():
    script = runpy.run_path(str(ROOT / "benchmarks" / "validate_discovery.py"))
    panel = SHARED / "variants/genotypes_1000g_eur/1000G.EUR.{chrom}.bed"
    trials = script["Trials"](LdBlocks.of(script["chromosomes_of"](str(panel))), seed=7)
    useless, useful, low_ld = (
        script["summary"](pd.DataFrame(trials.of(script["SCENARIOS"][name], runs)))
        for name, runs in {"useless": 12, "enrichment 1.0": 60, "low LD favoured": 12}.items()
    )
    assert useless["gain"] > -0.02
    assert useful["share_of_true"] > 0.7
    assert max(each["error"] for each in (useless, useful, low_ld)) < 0.0505
    assert low_ld["error_ignoring_ld"] > 0.053
