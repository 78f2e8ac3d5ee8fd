"""The simulation holds what its truth table says."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.stats import kstest, norm

from annorisk.simulate.gwas_files import earlier_z, later_z
from annorisk.simulate.population import european_haplotypes
from annorisk.simulate.truth import TRUTH, draw
from annorisk.simulate.world import simulate


@pytest.fixture(scope="module")
def world():
    return simulate(1)


def test_a_draw_follows_its_weights():
    rng = np.random.default_rng(0)
    weights, groups = pd.Series([1.0, 2.0, 7.0]), pd.Series([0, 1, 2])
    drawn = [draw(rng, np.log(weights), groups, 1)[0] for _ in range(1000)]
    assert np.bincount(drawn) / 1000 == pytest.approx([0.1, 0.2, 0.7], abs=0.04)


def test_regression_finds_the_planted_effects_and_no_other(world):
    snps = world.sites.assign(log_proxies=np.log(world.sites.groupby("branch")["at"].transform("size")))
    snps = snps[snps["on_array"]].assign(
        log_maf=np.log(np.minimum(snps["af"], 1 - snps["af"]).clip(1e-3)),
        log_tss_distance=np.log(snps["tss_distance"] + 1000),
    )
    planted = TRUTH[TRUTH["labels"] == "gwas"].set_index("property")["effect"]
    expected = pd.concat([planted, pd.Series({"phylop": 0.0, "gtex_eqtl": 0.0})])
    fit = sm.Logit(snps["role"] == "signal", sm.add_constant(snps[expected.index].astype(float))).fit(disp=0)
    assert ((fit.params[expected.index] - expected).abs() < 3 * fit.bse[expected.index]).all()
    assert (fit.tvalues[planted.index].abs() > 3).all()


def test_disease_variants_differ_from_their_neighbours_as_planted(world):
    disease, neighbours = world.of_kind("disease"), world.of_kind("neighbour")
    gaps = np.abs(neighbours["at"].to_numpy()[:, None] - disease["at"].to_numpy()).min(axis=1)
    assert gaps.max() <= 1000
    assert not world.haplotypes[disease.index].any()
    assert disease["phylop"].mean() - neighbours["phylop"].mean() == pytest.approx(1.3, abs=0.25)
    for name in ("dnase", "nonsynonymous"):
        assert disease[name].mean() > 1.5 * neighbours[name].mean()


def test_europeans_have_ld_within_blocks_and_none_between(world):
    snps = world.of_kind("common").iloc[:1500]
    haplotypes = world.haplotypes[snps.index]
    r2 = np.corrcoef(haplotypes[:, european_haplotypes()]) ** 2
    same_block, same_branch = (np.equal.outer(*[snps[key].to_numpy()] * 2) for key in ("block", "branch"))
    proxies = same_branch & ~np.eye(len(snps), dtype=bool)
    assert (r2[proxies] > 0.8).mean() > 0.95
    assert r2[~same_block].mean() == pytest.approx(1 / european_haplotypes().sum(), rel=0.1)


def test_the_window_holds_independent_leads_of_which_the_causal_replicate(world):
    earlier, later = (pd.Series(2 * norm.sf(z.abs()), z.index) for z in (earlier_z(world), later_z(world)))
    leads = world.sites[world.sites["role"].isin(["true_lead", "false_lead"])]
    assert leads["block"].nunique() == len(leads) == 300
    assert earlier[leads.index].between(5e-8, 1e-6, inclusive="neither").all()
    strongest = earlier.groupby(world.sites["block"]).min()
    assert strongest[leads["block"]].to_numpy() == pytest.approx(earlier[leads.index].to_numpy(), rel=1e-9)
    replicated = (later[leads.index] <= 5e-8).groupby(leads["role"]).mean()
    assert replicated["true_lead"] == pytest.approx(norm.sf(5.451, 7, 1.2), abs=0.07)
    assert replicated["false_lead"] < 0.02


def test_z_is_standard_normal_where_nothing_is_planted(world):
    common = world.of_kind("common")
    quiet = common[~common["block"].isin(common.loc[common["role"] != "", "block"])].drop_duplicates("block")
    assert kstest(later_z(world)[quiet.index], "norm").pvalue > 0.01
