import pandas as pd
import pytest

from annorisk.config.classifiers import Labelling
from annorisk.config.loading import load_study
from annorisk.config.reference import Genome
from annorisk.errors import InputError
from annorisk.variants.candidates import Collector
from annorisk.variants.ledger import Ledger

CATALOG = """DISEASE/TRAIT	MAPPED_TRAIT	CHR_ID	CHR_POS	SNPS	P-VALUE
Height	body height	1	1000000	rs1	1E-9
Stature	body height	1	2000000	rs2	1E-9
Crohn’s disease		1	2000000	rs2	1E-30
Heightened arousal	arousal	1	3000000	rs3	1E-9
Type 2 diabetes	type 2 diabetes mellitus	1	4000000	rs4	1E-9
Type 1 diabetes (stage 2)	type 1 diabetes mellitus	1	5000000	rs5	1E-9
Sjögren's syndrome		1	6000000	rs6	1E-9
Gout	gout	1	7000000	rs7	1E-6
"""


@pytest.fixture
def lists(tmp_path):
    (tmp_path / "catalog.tsv").write_text(CATALOG, encoding="utf-8")
    pool = pd.DataFrame({"chrom": 1, "pos": range(1_000_000, 9_000_000, 1_000_000)})
    pool.assign(id=[f"rs{number}" for number in range(1, 9)]).to_csv(tmp_path / "pool.csv", index=False)
    return {"hits": str(tmp_path / "catalog.tsv"), "controls": str(tmp_path / "pool.csv")}


def collect(lists, trait):
    return Collector(Labelling(**lists, trait=trait), Genome(), None, Ledger(lambda _: None, "")).collect("mine")


@pytest.mark.parametrize(
    ("trait", "hits"),
    [
        ("HEIGHT", ["rs1", "rs2"]),
        ("Crohn's disease", ["rs2"]),
        ("crohn", ["rs2"]),
        (["type-2 diabetes", "sjogrens"], ["rs4", "rs6"]),
    ],
)
def test_phrases_choose_the_hits_and_no_listed_variant_is_a_control(lists, trait, hits):
    candidates, significant = collect(lists, trait)
    assert candidates.groupby("label")["id"].agg(list).to_dict() == {0: ["rs8"], 1: hits}
    assert significant["pos"].nunique() == 6
    assert candidates.attrs["published"] is None


def test_the_names_that_were_taken_in_are_noted(lists):
    assert collect(lists, "height")[0].attrs["notes"][0].endswith("Height (1); Stature (1).")


@pytest.mark.parametrize(
    ("trait", "message"),
    [
        (["gout", "hieght"], 'no row has the trait "hieght"; did you mean "Height"'),
        ("?", 'no row has the trait "[?]"'),
        ("gout", "has no hits left"),
    ],
)
def test_a_trait_without_hits_is_refused(lists, trait, message):
    with pytest.raises(InputError, match=message):
        collect(lists, trait)


def test_a_list_without_traits_is_refused(lists):
    with pytest.raises(InputError, match="needs the GWAS Catalog's column"):
        collect(lists | {"hits": lists["controls"]}, "height")


def test_a_trait_takes_its_labels_from_the_all_trait_classifier(lists):
    classifiers = {"height": {"trait": "height", "p_max": 1e-9}, "all": lists | {"p_max": 1e-8, "pubmed_until": 5}}
    study = load_study(
        {
            "classifiers": classifiers | {"alone": {"trait": "gout", "borrow": False}},
            "annotations": {"mine": {"table": lists["controls"]}},
            "score": {"any": lists["controls"], "tall": {"file": lists["controls"], "model": "height"}},
        }
    )
    height = study.classifiers["height"]
    assert (height.hits.file, height.p_max, height.pubmed_until) == ([lists["hits"]], 1e-9, 5)
    assert [study.lender("height"), study.lender("height", "paper"), study.lender("alone")] == ["all", None, None]
    assert study.scoring_model("any").classifier == "all"
    assert study.scoring_model("tall") == ("height", "mine", "elastic_net", "ranking")


@pytest.mark.parametrize(
    ("others", "settings", "message"),
    [
        ([], {"trait": "height"}, "give `hits` and `controls`"),
        (["one", "two"], {"trait": "height"}, "name the all-trait classifier"),
        (["every"], {"trait": "height", "borrow_from": "evry"}, "did you mean every"),
        (["every"], {"borrow_from": "every"}, "needs a `trait`"),
    ],
)
def test_a_trait_without_one_lender_is_refused(lists, others, settings, message):
    with pytest.raises(InputError, match=message):
        load_study({"classifiers": dict.fromkeys(others, lists) | {"mine": settings}})
