"""From lists to each protocol's rows, on inputs small enough to work out by hand."""

import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from annorisk.config.classifiers import Labelling
from annorisk.config.reference import Genome, Ld
from annorisk.errors import InputError
from annorisk.evaluation.protocols import chromosome_folds, draw
from annorisk.variants.candidates import Collector
from annorisk.variants.ledger import Ledger
from annorisk.variants.matching import matched
from annorisk.variants.nearby import SIGNAL_BP, clump
from annorisk.variants.pruning import prune

CATALOG = """DATE ADDED TO CATALOG	PUBMEDID	CHR_ID	CHR_POS	SNPS	P-VALUE
01/02/2010	1	1	1000000	rs1	5E-8
01/02/2010	1	1	1050000	rs2	1E-20
01/02/2011	2	1	1050000	rs2	1E-9
01/02/2010	1	1	2000000	rs3	6E-8
01/02/2010	1	1	3000000	rs4	1E-9
01/02/2010	1	6	30000000	rs5	1E-9
01/02/2010	1	X	1000000	rs6	1E-9
01/02/2010	1			rs7, rs8	1E-9
12/31/2015	9	2	1000000	rs9	1E-9
"""
POOL = """id	chrom	pos
rs1	chr1	1000000
rs2	chr1	1050000
rs3	chr1	2000000
rs5	chr6	30000000
rs7	chr1	4000000
rs9	chr2	1000000
near	chr1	3010000
beyond	chr1	3010001
"""
VCF = "##fileformat=VCFv4.1\n##source=ClinVar\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"


def labelled(folder, protocol="paper", seed=1, name="mine", **settings):
    """A protocol's variants, and the dropped rows."""
    for key in settings.keys() & {"hits", "controls", "labelled"}:
        (folder / key).write_text(settings[key])
        settings[key] = str(folder / key)
    labelling, dropped = Labelling(**settings), []
    ledgers = [Ledger(dropped.append, "") for _ in range(3)]
    candidates, significant = Collector(labelling, Genome(), None, ledgers[0]).collect(name)
    pruned = prune(candidates, significant, None, Ld(), ledgers[1])
    variants = draw(pruned, name, protocol, labelling.controls_per_hit, None, seed, ledgers[2])
    return variants, pd.concat(dropped) if dropped else None


def ids(variants, label):
    return variants.loc[variants["label"] == label, "id"].tolist()


def test_every_catalog_row_is_used_or_dropped_with_its_reason(tmp_path):
    variants, dropped = labelled(tmp_path, hits=CATALOG, controls=POOL, added_until=datetime.date(2014, 8, 7))
    assert (ids(variants, 1), ids(variants, 0)) == (["rs1", "rs2"], ["beyond", "rs9"])
    reasons = {label: dict(zip(rows["line"], rows["reason"], strict=True)) for label, rows in dropped.groupby("label")}
    assert reasons[1] == {
        4: "a repeat of another row's variant",
        5: "p above 5e-08",
        6: "a hit that is not in the control pool",
        7: "in the MHC",
        8: "not on the study's chromosomes",
        9: "several SNPs or an interaction",
        10: "added after 2014-08-07",
    }
    listed = "listed among the hits, at any p-value"
    assert reasons[0] == {2: listed, 3: listed, 4: listed, 5: "in the MHC", 6: listed, 8: "within 10 kb of a hit"}
    assert variants.attrs["steps"][-1] | {"step": ""} == {"step": "", "hits": 2, "controls": 2}


@pytest.mark.parametrize("cut", [{"pubmed_until": 8}, {"exclude_pubmed": 9}])
def test_a_cut_by_pubmed_id(tmp_path, cut):
    assert "rs9" in ids(labelled(tmp_path, hits=CATALOG, controls=POOL)[0], 1)
    assert "rs9" in ids(labelled(tmp_path, hits=CATALOG, controls=POOL, **cut)[0], 0)


def test_only_the_strongest_hit_of_a_signal_is_held_out(tmp_path):
    assert ids(labelled(tmp_path, "ranking", hits=CATALOG, controls=POOL)[0], 1) == ["rs2", "rs9"]


def test_clinvar_hits_are_whole_terms_and_controls_lie_nearby(tmp_path):
    grades = {
        "yes": "Pathogenic",
        "also": "Pathogenic|risk_factor",
        "both": "Pathogenic",
        "new": "Conflicting_classifications_of_pathogenicity",
        "old": "Conflicting_interpretations_of_pathogenicity",
        "likely": "Likely_pathogenic",
    }
    hits = VCF + "".join(
        f"1\t{10000 * at}\t{name}\tA\tG\t.\t.\tCLNSIGCONF=Pathogenic(1);CLNSIG={grade}\n"
        for at, (name, grade) in enumerate(grades.items(), 1)
    )
    hits += "1\t70000\tindel\tA\tAT\t.\t.\tCLNSIG=Pathogenic\n"
    pool = "id chrom pos ref alt\nin 1 11000 C T\nout 1 11001 C T\nother 1 20000 A T\nswapped 1 30000 g a\n"
    variants, _ = labelled(tmp_path, hits=hits, controls=pool, controls_within_bp=1000)
    assert (ids(variants, 1), ids(variants, 0)) == (["yes", "also"], ["in", "other"])
    assert variants.attrs["title"].startswith("ClinVar against")


def test_where_hits_have_no_alleles_controls_lose_theirs(tmp_path):
    hits = "Variant name,Chromosome/scaffold name,Chromosome/scaffold position start (bp)\n"
    hits += "CM000001,1,100\nCD000002,1,150\n"
    pool = "id chrom pos ref alt\na 1 200 C T\nb 1 200 C G\n"
    variants, _ = labelled(tmp_path, hits=hits, controls=pool, controls_within_bp=1000)
    assert variants["pos"].tolist() == [100, 200]
    assert variants["alt"].isna().all()


@pytest.mark.parametrize(
    ("columns", "strong", "weak"),
    [
        ("p", "4e-8", "6e-8"),
        ("z", "-5.5", "5.4"),
        ("beta se", "0.55 0.1", "-0.54 0.1"),
        ("OR SE", "1.8 0.1", "1.7 0.1"),
    ],
)
def test_a_list_is_cut_at_significance_however_it_gives_that(tmp_path, columns, strong, weak):
    hits = f"id chrom pos {columns}\nstrong 1 100 {strong}\nweak 1 900000 {weak}\n"  # 5e-8 is a z of 5.45
    variants, _ = labelled(tmp_path, hits=hits, controls="id chrom pos\na 2 200\n")
    assert ids(variants, 1) == ["strong"]


def test_a_table_with_its_own_groups_is_used_whole(tmp_path):
    rows = "".join(f"{1 + n // 20},{30_000_000 + n},{n % 20 == 0},g{n // 20}\n" for n in range(140))
    variants, dropped = labelled(tmp_path, "held_out", labelled="chrom,pos,label,match_group\n" + rows)
    assert dropped is None
    assert variants.groupby("match_group")["label"].agg(["sum", "size"]).drop_duplicates().values.tolist() == [[1, 20]]


def test_no_hits_left_is_explained_by_the_counts(tmp_path):
    with pytest.raises(InputError, match=r"no hits left.*p above 1e-30: 0"):
        labelled(tmp_path, hits=CATALOG, controls=POOL, p_max=1e-30)


@pytest.mark.parametrize("protocol", ["paper", "held_out"])
def test_the_order_of_rows_changes_nothing_and_the_seed_does(tmp_path, protocol):
    rng = np.random.default_rng(0)
    pool = pd.DataFrame(
        {"chrom": rng.integers(1, 6, 3000), "pos": rng.integers(1, 10**8, 3000), "maf": rng.random(3000)}
    )
    pool = pd.concat([pool.assign(id="b"), pool.assign(id="a")[::7]])
    hits = pool[:60].assign(p=1e-9)

    def run(order, seed):
        lists = {"hits": hits, "controls": pool}
        texts = {key: rows.sample(frac=1, random_state=order).to_csv(index=False) for key, rows in lists.items()}
        return labelled(tmp_path, protocol, seed, "gwas_catalogue", **texts)[0].drop(columns="line")

    pd.testing.assert_frame_equal(run(1, 1), run(2, 1))
    assert not run(1, 1).equals(run(1, 2))
    if protocol == "paper":
        assert run(1, 1).groupby("label")["fold"].agg(["sum", "size"]).values.tolist() == [[240, 600], [24, 60]]


@pytest.mark.parametrize("share", [0.01, 0.9])
def test_matching_removes_a_planted_confounder(share):
    rng = np.random.default_rng(2)
    label = rng.random(60_000) < share
    variants = pd.DataFrame(
        {
            "chrom": rng.choice(["1", "2", "3"], len(label)),
            "label": label.astype(int),
            "maf": rng.normal(0.8 * label),
            "consequence": np.where(rng.random(len(label)) < 0.2 + 0.5 * label, "missense", "synonymous"),
        }
    )
    chosen = variants[matched(variants, ["chrom", "maf", "consequence"], 10, rng)]
    assert roc_auc_score(variants["label"], variants["maf"]) > 0.7
    assert roc_auc_score(chosen["label"], chosen["maf"]) == pytest.approx(0.5, abs=0.015)
    assert chosen.groupby(["chrom", "consequence"])["label"].mean().round(9).nunique() == 1
    assert chosen["label"].value_counts().min() > 0.7 * variants["label"].value_counts().min()


@given(st.lists(st.tuples(st.sampled_from("12"), st.integers(1, 600_000)), min_size=1, max_size=30, unique=True))
def test_clumps_by_distance_are_those_of_the_plain_greedy_rule(sites):
    variants = pd.DataFrame(sites, columns=["chrom", "pos"]).set_axis(range(100, 100 + len(sites)))
    leads = []
    for row, (chrom, pos) in zip(variants.index, sites, strict=True):
        if all(chrom != sites[lead - 100][0] or abs(pos - sites[lead - 100][1]) > SIGNAL_BP for lead in leads):
            leads.append(row)
    assert sorted(set(clump(variants, -variants.index.to_series(), None, Ld()))) == leads


@given(st.lists(st.tuples(st.integers(1, 22).map(str), st.integers(0, 1)), min_size=1, max_size=80))
def test_folds_are_whole_chromosomes_and_each_has_hits(rows):
    variants = pd.DataFrame([("1", 1), *rows], columns=["chrom", "label"])
    folds = chromosome_folds(variants)
    assert (folds.groupby(variants["chrom"]).nunique() == 1).all()
    assert (variants["label"].groupby(folds).sum() > 0).all()
    assert folds.nunique() == min(5, variants.loc[variants["label"] == 1, "chrom"].nunique())
