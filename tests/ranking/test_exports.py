"""From a user's file through a real model to each tool's files."""

import copy
import gzip
import subprocess

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from annorisk.config.sources import Source
from annorisk.errors import InputError
from annorisk.formats.ldsc import write_ldsc_annotation
from annorisk.formats.polyfun import write_polyfun
from annorisk.formats.regenie import write_regenie
from annorisk.formats.store import frame_writer, iter_frames
from annorisk.formats.susie import write_susie
from annorisk.formats.tabix_scores import write_tabix_scores
from annorisk.ranking.annotating import Annotations
from annorisk.ranking.gene_sets import gene_members
from annorisk.ranking.panel_scores import scored_sites
from annorisk.ranking.priors import HIGHEST_WEIGHT
from annorisk.ranking.scored_file import ScoredFile
from annorisk.ranking.scoring import SCORED, score_file
from annorisk.ranking.weighing import WEIGHTS, weigh
from annorisk.variants.panel import Panel
from annorisk.variants.panel_build import build_panel
from consumers import read_ldsc, read_polyfun, read_regenie, read_susie, tabix
from support import SHARED, needs, needs_shared

GWAS = """\
CHR,BP,SNP,A1,A2,BETA,SE,N,TEST
chr2,1000,planted,a,g,-0.3,0.1,900,ADD
chr2,1000,planted,a,g,0.9,0.1,1000,SEX
chr1,700,fewer_people,C,T,0.5,0.1,500,ADD
chr1,700,more_people,T,C,-0.2,0.1,1000,ADD
chr1,600,insertion,AT,A,0.1,0.1,1000,ADD
chr1,600,deletion,A,AT,0.1,0.1,NA,ADD
chr1,500,two words,G,T,0.4,0.1,1000,ADD
chr1,250,unannotated,G,T,0.1,0.1,1000,ADD
chr1,200,no_effect,G,T,NA,NA,1000,ADD
chrX,300,,G,C,0.2,0.1,1000,ADD
,,nowhere,G,T,0.1,0.1,1000,ADD
"""


def scored(folder, model, text=GWAS, **settings):
    (folder / "gwas.csv").write_text(text)
    return scored_source(folder, model, Source(file=[str(folder / "gwas.csv")], **settings))


def scored_source(folder, model, source):
    rows = ScoredFile(folder / "scores.parquet", folder / "weights.parquet")
    with frame_writer(rows.scores, SCORED) as write:
        for block in score_file(source, model, Annotations.of_model(model)):
            write(block)
    with frame_writer(rows.weights, WEIGHTS) as write:
        for block in weigh(iter_frames(rows.scores), model, "gwas", named=False):
            write(block)
    return rows


@pytest.fixture(scope="module")
def rows(model, tmp_path_factory):
    return scored(tmp_path_factory.mktemp("gwas"), model)


def gene_model(*parts):
    """From `chrom start end kind gene`, with one transcript for each gene and chromosome."""
    genes = pd.DataFrame(parts, columns=["chrom", "start", "end", "kind", "gene"])
    return genes.assign(strand="+", transcript=genes.groupby(["chrom", "gene"]).ngroup())


def regenie_files(rows, genes, folder):
    paths = (folder / f"regenie.{ending}" for ending in ("anno", "setlist", "masks"))
    write_regenie(gene_members(rows, genes), *paths, "gwas.csv")
    return read_regenie(folder)


def test_polyfun_gets_each_variant_once_with_its_own_sign(rows, tmp_path):
    counts = write_polyfun(rows, tmp_path / "polyfun.tsv.gz", "gwas.csv", None)
    table = read_polyfun(tmp_path / "polyfun.tsv.gz")
    assert table.drop(columns="SNPVAR").round(6).values.tolist() == [
        [2, "planted", 1000, "A", "G", -3, 900],
        [1, "more_people", 700, "T", "C", -2, 1000],
        [1, "insertion", 600, "AT", "A", 1, 1000],
        [1, "deletion", 600, "A", "AT", 1, 1000],
        [1, "two_words", 500, "G", "T", 4, 1000],
        [1, "unannotated", 250, "G", "T", 1, 1000],
        [23, "X:300:C:G", 300, "G", "C", 2, 1000],
    ]
    assert list(counts.values()) == [7, 3, 1]
    assert set(table.nlargest(2, "SNPVAR")["BP"]) == {500, 1000}


def test_the_order_of_rows_does_not_choose_among_repeats(model, rows, tmp_path):
    header, *lines = GWAS.splitlines(keepends=True)
    tables = []
    for each in (rows, scored(tmp_path, model, header + "".join(reversed(lines)))):
        write_polyfun(each, tmp_path / "polyfun.tsv.gz", "gwas.csv", 5000)
        tables.append(read_polyfun(tmp_path / "polyfun.tsv.gz"))
    assert tables[0].values.tolist() == tables[1].values.tolist()[::-1]
    assert set(tables[0]["N"]) == {5000}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("CHR,BP,A1,A2,P\n1,500,A,G,0.1\n", "a signed z"),
        ("CHR,BP,Z\n1,500,2\n", "an effect allele"),
        ("CHR,BP,A1,A2,Z\n1,500,A,G,2\n", "give `sample_size`"),
    ],
)
def test_polyfun_says_what_the_file_lacks(model, tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        write_polyfun(scored(tmp_path, model, text), tmp_path / "polyfun.tsv.gz", "gwas.csv", None)
    assert not (tmp_path / "polyfun.tsv.gz").exists()


def test_susie_gets_a_weight_for_every_row_in_order(rows, tmp_path):
    write_susie(rows, tmp_path / "weights.txt", tmp_path / "susie.tsv.gz")
    weights, table = read_susie(tmp_path / "weights.txt", 11), pd.read_table(tmp_path / "susie.tsv.gz")
    assert list(table["line"]) == list(range(2, 13))
    np.testing.assert_array_equal(table["prior_weight"], weights)
    assert list(np.flatnonzero(weights > 1.5)) == [0, 1, 6]
    assert list(table.query("not weighed == 1")["id"]) == ["unannotated", "nowhere"]
    np.testing.assert_allclose(weights[[7, 10]], np.delete(weights, [7, 10]).mean(), rtol=1e-6)


@needs("Rscript")
def test_susier_reads_the_weights_as_priors(rows, tmp_path):
    """Among perfect proxies the data say nothing, so the posterior is the prior."""
    write_susie(rows, tmp_path / "weights.txt", tmp_path / "susie.tsv.gz")
    script = """
    fit <- susieR::susie_rss(rep(7, 11), matrix(1, 11, 11), n = 1e4, L = 1, prior_weights = scan("weights.txt"))
    cat(fit$pip)
    """
    printed = subprocess.run(["Rscript", "-e", script], cwd=tmp_path, check=True, capture_output=True, text=True)
    expected = softmax(np.log(np.loadtxt(tmp_path / "weights.txt")))
    np.testing.assert_allclose(np.array(printed.stdout.split(), float), expected, rtol=1e-4)


@needs("tabix")
def test_tabix_finds_scores_by_their_one_based_position(rows, tmp_path):
    path = tmp_path / "scores.tsv.gz"
    counts = write_tabix_scores(ScoredFile(rows.scores), path, "GRCh37", simulated=True)
    assert list(counts.values()) == [8, 3]
    assert tabix(path, "--list-chroms") == [["1"], ["2"], ["X"]]
    assert [row[2] for row in tabix(path, "1:201-600")] == ["two_words", "insertion", "deletion"]
    assert tabix(path, "2:999-999", "2:1001-1001") == []
    build, simulated, header, found = tabix(path, "--print-header", "2:1000-1000")
    assert (build, simulated) == (["##reference=GRCh37"], ["##simulated=true"])
    found, first = dict(zip(header, found, strict=True)), pd.read_parquet(rows.scores).iloc[0]
    assert (found["effect_allele"], found["other_allele"], found["ref"]) == ("A", "G", ".")
    assert float(found["score"]) == pytest.approx(first["score"])
    assert float(found["percentile"]) == pytest.approx(first["percentile"], abs=1e-3)


def test_regenie_gets_each_genes_variants_with_their_region(rows, tmp_path):
    genes = gene_model(
        ("1", 199, 700, "transcript", "ONE"),
        ("1", 199, 300, "exon", "ONE"),
        ("1", 603, 700, "exon", "ONE"),
        ("1", 249, 300, "cds", "ONE"),
        ("1", 600, 900, "transcript", "BOTH"),
        ("2", 0, 2000, "transcript", "BOTH"),
    )
    table = regenie_files(rows, genes, tmp_path)
    assert sorted(table[["gene", "id", "category"]].values.tolist()) == [
        ["BOTH_chr1", "fewer_people", "intronic"],
        ["BOTH_chr1", "more_people", "intronic"],
        ["BOTH_chr2", "planted", "intronic"],
        ["ONE", "deletion", "splice"],
        ["ONE", "fewer_people", "utr"],
        ["ONE", "insertion", "splice"],
        ["ONE", "more_people", "utr"],
        ["ONE", "no_effect", "utr"],
        ["ONE", "unannotated", "coding"],
    ]
    assert table["weight"].max() == pytest.approx(pd.read_parquet(rows.weights)["weight"][0] / HIGHEST_WEIGHT)


def test_regenie_says_when_no_variant_is_in_a_gene(rows, tmp_path):
    with pytest.raises(InputError, match="lie in a gene"):
        regenie_files(rows, gene_model(("1", 5000, 6000, "transcript", "FAR")), tmp_path)
    assert not list(tmp_path.iterdir())


@given(
    st.lists(st.tuples(st.integers(0, 30), st.integers(1, 15), st.sampled_from("ABC")), min_size=1, max_size=5),
    st.lists(st.integers(1, 45), min_size=1, max_size=12),
)
def test_a_genes_members_are_the_variants_within_its_transcripts(spans, places):
    genes = gene_model(*[("1", start, start + length, "transcript", gene) for start, length, gene in spans])
    block = pd.DataFrame({"chrom": "1", "study_chrom": "1", "pos": places, "study_pos": places, "weight": 1.0})
    block = block.assign(id=block.index.astype("str"), additive=True)
    found = gene_members([block[:3], block[3:]], genes.assign(transcript=genes.index))
    expected = {
        (gene, str(row))
        for start, length, gene in spans
        for row, pos in enumerate(places)
        if start < pos <= start + length
    }
    assert sorted(pair for part in found for pair in zip(part["gene"], part["id"], strict=True)) == sorted(expected)


def test_a_file_on_another_build_keeps_its_own_positions_and_strand(model, tmp_path):
    (tmp_path / "reverse.chain").write_text("chain 1 chr1 9000 + 0 9000 chr1 9000 - 0 9000 1\n9000\n")
    model = copy.copy(model)
    model.about = model.about | {"chains": {"GRCh38": {"file": [str(tmp_path / "reverse.chain")]}}}
    text = "CHR,BP,SNP,A1,A2,Z,N\n1,8501,at500,A,G,2,99\n1,8401,at600,A,G,3,99\n1,9500,lost,A,G,4,99\n"
    rows = scored(tmp_path, model, text, build="GRCh38")
    write_polyfun(rows, tmp_path / "polyfun.tsv.gz", "gwas.csv", None)
    table = read_polyfun(tmp_path / "polyfun.tsv.gz")
    assert table[["BP", "A1", "A2"]].values.tolist() == [[pos, "A", "G"] for pos in (8501, 8401, 9500)]
    assert table["SNPVAR"][0] > table["SNPVAR"][2] > table["SNPVAR"][1]
    assert list(regenie_files(rows, gene_model(("1", 450, 550, "transcript", "G")), tmp_path)["id"]) == ["at500"]
    assert (tmp_path / "regenie.setlist").read_text() == "G\t1\t8501\tat500\n"
    write_tabix_scores(rows, tmp_path / "scores.tsv.gz", "GRCh38")
    with gzip.open(tmp_path / "scores.tsv.gz", "rt") as file:
        assert [line.split()[1] for line in file if line[0] != "#"] == ["8401", "8501"]


@needs("plink1.9")
@pytest.mark.parametrize("panel", ["panel.vcf", "panel.bed"])
def test_ldsc_gets_every_line_of_the_bim_file(model, tmp_path, panel):
    sites = [
        (100, "rs1", "A", "G", "0/1"),
        (250, "unannotated", "A", "G", "0/1"),
        (500, "constant", "A", "G", "0/0"),
        (600, ".", "A", "G,T", "1/2"),
        (1000, "rs2", "A", "G", "1/1"),
        (1000, "rs2", "A", "G", "0/1"),
    ]
    lines = [f"1 {pos} {name} {ref} {alt} . . . GT {call} 0/0 0/0 0/0" for pos, name, ref, alt, call in sites]
    lines = ["##fileformat=VCFv4.2", "#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT a b c d", *lines, ""]
    (tmp_path / "panel.vcf").write_text("\n".join(lines).replace(" ", "\t"))
    plink = ["plink1.9", "--vcf", "panel.vcf", "--make-bed", "--memory", "100", "--out", "panel"]
    subprocess.run(plink, cwd=tmp_path, check=True, capture_output=True)
    build_panel([tmp_path / panel], "1", tmp_path / "1.arrow")
    found = scored_sites(Panel({"1": tmp_path / "1.arrow"}), "1", model, Annotations.of_model(model))
    write_ldsc_annotation(found, tmp_path / "1.annot.gz")
    ranks = read_ldsc(tmp_path / "1.annot.gz", tmp_path / "panel.bim")["annorisk_rank"]
    assert ranks[1] == 0.5
    assert ranks[[2, 4, 5]].min() > 0.8 > ranks[[0, 3]].max()


@needs_shared
@pytest.mark.parametrize(
    ("file", "effect_allele"),
    [("plink2_example.PHENO.glm.linear.gz", "A1"), ("regenie_example.regenie.gz", "ALLELE1")],
)
def test_real_layouts_keep_their_effect_allele(model, tmp_path, file, effect_allele):
    path = SHARED / "variants/sumstats_formats" / file
    original = pd.read_csv(path, sep=r"\s+").query("TEST == 'ADD'").dropna(subset="BETA")
    sites = original.iloc[:, :2].set_axis(["chrom", "pos"], axis=1).drop_duplicates().assign(planted=1)
    sites.to_csv(tmp_path / "sites.tsv", sep="\t", index=False)
    model = copy.copy(model)
    model.about = model.about | {"sets": {"planted": {"table": {"file": [str(tmp_path / "sites.tsv")]}}}}
    write_polyfun(scored_source(tmp_path, model, Source(file=[str(path)])), tmp_path / "polyfun.tsv.gz", file, None)
    table = read_polyfun(tmp_path / "polyfun.tsv.gz")
    assert list(table["A1"]) == list(original[effect_allele].astype(str))
    np.testing.assert_allclose(table["Z"], original["BETA"] / original["SE"])
