"""A cohort's files as people save them."""

import gzip
import subprocess

import numpy as np
import pandas as pd
import pytest
from pydantic import ValidationError

from annorisk.config.cohorts import Cohort
from annorisk.errors import InputError
from annorisk.formats.consequences import CONSEQUENCES, annotated_genes, severity
from annorisk.formats.phenotypes import read_phenotypes
from annorisk.risk.cohort_store import read_people, write_people
from annorisk.risk.loading import load_cohort
from annorisk.simulate.cohort_files import write_cohort
from support import SHARED, needs, needs_shared

CLEAN = "sample\tstatus\tage\tsex\nb\t1\t40.5\tM\na\t0\tNA\tF\nc\t0\t61\tF\nd\t1\t30\tM\n"


def phenotypes(tmp_path, *texts, **keys):
    for number, text in enumerate(texts):
        (tmp_path / f"{number}.txt").write_text(text, newline="")
    files = [str(tmp_path / f"{number}.txt") for number in range(len(texts))]
    return read_phenotypes(Cohort(genotypes="none.vcf", phenotypes=files, **{"covariates": ["age", "sex"]} | keys))


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        (CLEAN, {}),
        (
            "\ufeffOur cohort\r\n\r\nIID;Status;AGE;Sex\r\nb;Case;40,5;m\r\n"
            "a;control;;F\r\n;;;\r\nc;Control;61;f\r\nd;case;30;M\r\n",
            {},
        ),
        ("#FID IID status age sex\n0 b 2 40.5 M\n0 a 1 -9 F\n0 c 1 61 F\n0 d 2 30 M\n", {}),
        ("id,group,age,sex\nd,ill,30,M\nc,well,61,F\nb,ill,40.5,M\na,well,,F\n", {"status": "group", "case": "Ill"}),
        (CLEAN.replace("\t1\t", "\t1.0\t").replace("\t0\t", "\t0.0\t"), {}),
    ],
)
def test_usual_variations_read_alike(tmp_path, text, keys):
    found = phenotypes(tmp_path, text, **keys)
    assert list(found.samples) == list("abcd") and found.status.tolist() == [[0, 1, 0, 1]]
    np.testing.assert_array_equal(found.covariates["age"], [[np.nan, 40.5, 61, 30]])
    assert found.covariates["sex"].tolist() == [list("fmfm")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "e\t2\t20\tF\n", "line 6: status '2' is neither a case nor a control"),
        (CLEAN + "a\t1\t20\tF\n", "line 6: sample 'a' is listed twice"),
        (CLEAN + "e\t1\t4o\tF\n", "line 6: covariate age '4o' is not a number"),
        (CLEAN.replace("age", "years"), "no column for covariate age"),
        (CLEAN + "NA\t1\t20\tF\n", "line 6: this row names no sample"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        phenotypes(tmp_path, text)


@pytest.mark.parametrize(
    ("texts", "keys"),
    [
        (["sample y_2 y_1 age\na 1 0 5\nb 0 1 6\n"], {"status": "y_*"}),
        (["sample y_2 y_1 age\na 1 0 5\nb 0 1 6\n"], {"status": ["y_1", "y_2"]}),
        (["sample run status age\nb 2 0 6\na 1 0 5\na 2 1 5\nb 1 1 6\n"], {"replicate": "run"}),
        (["sample status age\na 0 5\nb 1 6\n", "status sample age\n0 b 6\n1 a 5\n"], {}),
    ],
)
def test_replicates_as_columns_rows_or_files(tmp_path, texts, keys):
    found = phenotypes(tmp_path, *texts, covariates="age", **keys)
    assert found.status.tolist() == [[0, 1], [1, 0]] and found.covariates["age"].tolist() == [[5, 6]]


def test_the_status_cannot_be_a_covariate(tmp_path):
    with pytest.raises(ValidationError, match="cannot also be a covariate"):
        phenotypes(tmp_path, CLEAN, covariates="Status")
    with pytest.raises(InputError, match="cannot also be a covariate"):
        phenotypes(tmp_path, CLEAN, status="s*")


@pytest.mark.parametrize(
    ("terms", "expected"),
    [
        ("splice_region_variant&missense_variant", "nonsynonymous"),
        ("Non-synonymous SNV", "nonsynonymous"),
        ("nonframeshift deletion", "nonsynonymous"),
        ("synonymous SNV", "synonymous"),
        ("stopgain", "lof"),
        ("splice_donor_variant", "lof"),
        ("splice_donor_5th_base_variant&intron_variant", "unknown"),
    ],
)
def test_consequences(terms, expected):
    assert CONSEQUENCES[severity(terms)] == expected


@pytest.mark.parametrize(
    ("field", "description", "text"),
    [
        (
            "CSQ",
            "Consequence annotations from Ensembl VEP. Format: Allele|Consequence|IMPACT|SYMBOL|Gene",
            "-|upstream_gene_variant|MODIFIER|A1|E1,-|frameshift_variant|HIGH|B|E2,G|intron_variant|MODIFIER|A1|E1,"
            "G|synonymous_variant|LOW||E3,C|downstream_gene_variant|MODIFIER|B|E2",
        ),
        (
            "ANN",
            "Functional annotations: 'Allele | Annotation | Annotation_Impact | Gene_Name | Gene_ID' ",
            "A|frameshift_variant|HIGH|B|E2,AG|synonymous_variant|LOW||E3,AC|intergenic_region|MODIFIER|A1-B|E1-E2",
        ),
    ],
)
def test_each_allele_gets_its_own_annotation(field, description, text):
    sites = pd.DataFrame({"ref": "AT", "alt": ["A", "AG", "AC"], "allele": [1, 2, 3], field: text})
    found = annotated_genes(sites, field, description, "x.vcf").fillna("")
    assert found.to_numpy().tolist() == [["B", "lof"], ["E3", "synonymous"], ["", "unknown"]]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cohort")
    write_cohort(folder, 1, people=80, variants=600, genes=60, replicates=2, share=0.2)
    return folder


def load(folder, build=None, **keys):
    files = {"genotypes": "genotypes.vcf.gz", "phenotypes": "phenotypes.tsv.gz"} | keys
    paths = {key: str(folder / name) for key, name in files.items()}
    return load_cohort(Cohort(**paths, replicate="replicate", covariates=["age", "sex", "smoke"]), build=build)


def assert_same(a, b):
    np.testing.assert_array_equal(a.calls.dense(), b.calls.dense())
    np.testing.assert_equal((a.status, a.covariates, a.family), (b.status, b.covariates, b.family))
    pd.testing.assert_frame_equal(a.variants.table, b.variants.table)


def test_order_and_chromosome_names_do_not_matter(folder):
    lines = gzip.decompress((folder / "genotypes.vcf.gz").read_bytes()).decode().splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("##")]
    turned = ["\t".join(row[:9] + row[:8:-1]) for row in rows]
    shuffled = [line for line in lines if line.startswith("##")] + turned[:1] + [f"chr{line}" for line in turned[:0:-1]]
    (folder / "turned.vcf").write_text("\n".join([*shuffled, shuffled[-1], ""]))
    people, facts = load(folder, genotypes="turned.vcf")
    assert_same(people, load(folder)[0])
    assert "1 variants are listed more than once" in facts["notes"][0]
    write_people(people, facts, folder / "people.npz")
    assert_same(people, read_people(folder / "people.npz")[0])


@needs("plink2")
@pytest.mark.parametrize(
    ("flag", "name", "keys"), [("--make-bed", "p.bed", ["id"]), ("--make-pgen", "p.pgen", ["chrom", "pos"])]
)
def test_plink_files_and_a_table_equal_the_annotated_vcf(folder, flag, name, keys):
    people, _ = load(folder)
    subprocess.run(
        ["plink2", "--vcf", "genotypes.vcf.gz", flag, "--out", "p"], cwd=folder, check=True, capture_output=True
    )
    people.variants.table[[*keys, "gene", "consequence"]][::-1].to_csv(folder / "genes.csv", index=False)
    assert_same(load(folder, genotypes=name, variants="genes.csv")[0], people)


def test_variant_weights_are_matched_by_position(folder):
    table = load(folder)[0].variants.table
    table[["chrom", "pos"]].assign(score=table.index)[100::2].to_csv(folder / "weights.csv", index=False)
    prior = load(folder, variant_weights="weights.csv")[0].variants.table["prior"].dropna()
    assert list(prior) == list(prior.index) == list(range(100, 600, 2))


def test_a_reversed_chain_for_the_weights_is_refused(folder):
    (folder / "weights.csv").write_text("chrom,pos,score\n22,100,1\n")
    (folder / "chain").write_text("chain 1 chr22 51304566 + 0 3000 chr22 50818468 + 10 3010 1\n3000\n")
    cohort = Cohort(
        genotypes=str(folder / "genotypes.vcf.gz"),
        phenotypes=str(folder / "phenotypes.tsv.gz"),
        replicate="replicate",
        variant_weights={"file": str(folder / "weights.csv"), "build": "GRCh38"},
    )
    with pytest.raises(InputError, match="runs from GRCh37 to GRCh38, not from GRCh38 to GRCh37"):
        load_cohort(cohort, build="GRCh37", chains={"GRCh38": str(folder / "chain")})


def test_files_that_do_not_belong_together(folder):
    (folder / "other.csv").write_text("chrom,pos,gene\n1,5,A\n")
    with pytest.raises(InputError, match="only 0 of its variants are in the genotypes"):
        load(folder, variants="other.csv")
    table = pd.read_csv(folder / "phenotypes.tsv.gz", sep="\t")
    table.assign(sample="x" + table["sample"]).to_csv(folder / "strangers.csv", index=False)
    with pytest.raises(InputError, match="xperson00001 here, person00001 there"):
        load(folder, phenotypes="strangers.csv")
    table[5:].to_csv(folder / "fewer.csv", index=False)
    assert "Left out: 5 people who lack a status in some replicate." in load(folder, phenotypes="fewer.csv")[1]["notes"]


@needs_shared
def test_the_exon_pilot_has_its_documented_counts():
    from annorisk.simulate.cohort_files import real_exome

    exome = real_exome(SHARED / "risk" / "exon_pilot.vcf.gz", SHARED / "risk" / "exon_pilot_variants.tsv.gz")
    assert np.bincount(np.digitize(exome.calls.frequency(), [1e-9, 0.01, 0.05])).tolist() == [29, 3413, 1812, 1700]
    assert (~exome.variants.table["alt_is_minor"]).sum() == 402
    assert (len(exome.variants.genes), exome.variants.changes_protein.sum()) == (863, 3653)
