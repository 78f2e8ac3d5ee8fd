import gzip
import zipfile
from contextlib import nullcontext

import liftover
import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from annorisk.config.genome import MHC
from annorisk.config.reference import Genome
from annorisk.config.sources import Source
from annorisk.errors import InputError
from annorisk.formats.chain import read_chain
from annorisk.formats.variant_columns import PROPERTIES, SIGNIFICANCE
from annorisk.variants.liftover import lift
from annorisk.variants.reading import origin_of, read_variants
from annorisk.variants.same_build import check_same_build
from support import SHARED, needs_shared

DATA = SHARED / "variants"
VCF = "##fileformat=VCFv4.2\n{}#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
# Bases 101-110 go to 1001-1010, 111-115 are a gap, 116-120 go to 1011-1015; 201-210 go to chr2's 9700-9691.
CHAIN = """chain 9 chr1 248956422 + 100 120 chr1 249250621 + 1000 1015 1
10 5 0
5

chain 8 chr1 248956422 + 200 210 chr2 243199373 - 243189673 243189683 2
10
"""


def read(path, genome=None, **keys):
    wanted = (*SIGNIFICANCE, *PROPERTIES, "significance")
    return read_variants(Source(file=str(path), **keys), genome or Genome(), wanted)


def saved(folder, text, name="list.tsv"):
    (folder / name).write_text(text)
    return folder / name


def test_p_values_keep_their_order_however_small(tmp_path):
    rows = "".join(f"1\t{at}\t{p}\n" for at, p in enumerate(["1e-2134", "0", "5E-8", "NA", "2.5e-400", "1"], 1))
    found = read(saved(tmp_path, "chr\tbp\tP\n" + rows))["mlog10p"]
    np.testing.assert_allclose(found, [2134, np.inf, 7.30103, np.nan, 400 - np.log10(2.5), 0], rtol=1e-6)


def test_p_comes_from_its_logarithm_or_from_z(tmp_path):
    assert read(saved(tmp_path, "chr bp LOG10P\n1 5 9.5\n"))["mlog10p"][0] == 9.5
    assert read(saved(tmp_path, "chr bp z\n1 5 -3\n"))["mlog10p"][0] == pytest.approx(-np.log10(2 * norm.sf(3)))
    with pytest.raises(InputError, match=r"line 2: p '9.5' is no p-value"):
        read(saved(tmp_path, "chr bp p\n1 5 9.5\n"))


def test_a_line_with_two_alleles_is_two_variants_with_their_own_values(tmp_path):
    rows = "chr1\t10\ta\ta\tC,T\t.\t.\tEUR_AF=0.4,0.4;AF=0.1,0.8\n23\t20\tb\tG\tA\t.\t.\t.\n"
    found = read(saved(tmp_path, VCF.format("") + rows, "x.vcf"))
    assert found[["chrom", "pos", "ref", "alt", "line"]].values.tolist() == [
        ["1", 10, "A", "C", 3],
        ["1", 10, "A", "T", 3],
        ["X", 20, "G", "A", 4],
    ]
    np.testing.assert_allclose(found["maf"], [0.1, 0.2, np.nan])


def test_ucsc_arrays_and_bed_give_the_intervals_end(tmp_path):
    affy = saved(tmp_path, "585\tchr1\t99\t100\tSNP_A-1\t0\t+\tA/G\trs1\n", "affy.txt")
    illumina = saved(tmp_path, "585\tchr1\t99\t100\trs1\t0\t-\tA/G\n585\tchr1\t7\t8\tcnvi1\t0\t-\tN/A\n", "i.txt")
    bed = saved(tmp_path, "track name=x\nchr1\t99\t100\trs1\nchr1\t5\t9\tlong\n", "x.bed")
    for path in (affy, illumina, bed):
        found = read(path)
        assert found.loc[found["problem"].isna(), ["chrom", "pos", "id"]].values.tolist() == [["1", 100, "rs1"]]


def test_no_snp_of_a_catalog_row_gets_anothers_position(tmp_path):
    rows = [
        "1\t100\trs1 \t1E-9",
        "1;1\t200;300\trs2; rs3\t1E-9",
        "1 x 2\t400 x 500\trs4 x rs5\t1E-9",
        "1\t600\trs6, rs7\t1E-9",
        "\t\tchr1:700\t1E-9",
        "23\t800\trs8\tPending",
    ]
    found = read(saved(tmp_path, "CHR_ID\tCHR_POS\tSNPS\tP-VALUE\n" + "\n".join(rows)))
    assert found["pos"].tolist() == [100, 0, 0, 0, 0, 800]
    assert found["problem"].fillna("").tolist() == ["", *["several SNPs or an interaction"] * 3, "no position", ""]
    assert found["mlog10p"].isna().tolist() == [False] * 5 + [True]


def test_positions_on_a_chains_edges_are_as_worked_out_on_paper(tmp_path):
    genome = Genome(chains={"GRCh38": Source(file=str(saved(tmp_path, CHAIN, "c.chain")))})
    rows = "".join(f"1\t{pos}\tA\tC\n" for pos in (100, 101, 110, 111, 116, 120, 121, 201, 210))
    found = read(saved(tmp_path, "chrom\tpos\tref\talt\n" + rows), genome, build="GRCh38")
    assert found["pos"].tolist() == [0, 1001, 1010, 0, 1011, 1015, 0, 9700, 9691]
    assert found.iloc[-1][["chrom", "ref", "alt"]].tolist() == ["2", "T", "G"]
    assert found["problem"][3] == "no single place on GRCh37"


def test_a_chain_in_the_wrong_direction_or_cut_short_is_refused(tmp_path):
    path = saved(tmp_path, "chrom\tpos\n1\t101\n")
    genome = Genome(build="GRCh38", chains={"GRCh37": Source(file=str(saved(tmp_path, CHAIN, "c.chain")))})
    with pytest.raises(InputError, match="runs from GRCh38 to GRCh37"):
        read(path, genome, build="GRCh37")
    with pytest.raises(InputError, match="cut off"):
        read_chain(saved(tmp_path, CHAIN[: CHAIN.index("5\n\n")], "cut.chain"))
    with pytest.raises(InputError, match="line 2: the chain's blocks do not add up"):
        read_chain(saved(tmp_path, CHAIN.replace("10 5 0\n", ""), "holed.chain"))


def test_a_catalog_from_a_spreadsheet_keeps_its_pubmed_ids(tmp_path):
    text = "CHR_ID;CHR_POS;SNPS;P-VALUE;PUBMEDID\n1;1.500.000;rs1;2,5E-09;24.123.702\n"
    found = read(saved(tmp_path, text)).iloc[0]
    assert (found["pos"], found["pubmed"], 10 ** -found["mlog10p"]) == (1_500_000, 24_123_702, pytest.approx(2.5e-9))


def test_parquet_is_told_by_content(tmp_path):
    pd.DataFrame({"CHR": [1, 23], "BP": [5, 6], "P": [0.1, None]}).to_parquet(tmp_path / "list.pq")
    found = read(tmp_path / "list.pq")[["chrom", "pos", "mlog10p", "line"]].fillna(-1)
    assert found.values.tolist() == [["1", 5, 1, 1], ["X", 6, -1, 2]]


@pytest.mark.parametrize(
    "text",
    [
        "chrom\tpos\n17\t83000000\n",
        "chrom\tpos_hg38\n17\t5\n",
        "genome\tchrom\tpos\nhg38\t17\t5\n",
        "##CADD GRCh38-v1.7\n#Chrom\tPos\n17\t5\n",
        VCF.format("##reference=GRCh38\n") + "17\t5\t.\tA\tC\t.\t.\t.\n",
        VCF.format("##contig=<ID=chr1,length=248956422>\n") + "17\t5\t.\tA\tC\t.\t.\t.\n",
    ],
)
def test_a_file_on_another_build_names_the_likely_one(tmp_path, text):
    with pytest.raises(InputError, match=r"list.tsv.*build: GRCh38"):
        read(saved(tmp_path, text))


def test_shared_rsids_at_other_positions_reveal_a_wrong_build(tmp_path):
    ours, theirs = (
        read(
            saved(
                tmp_path, "id\tchrom\tpos\n" + "".join(f"rs{n}\t1\t{n + shift}\n" for n in range(1, 6)), f"{shift}.tsv"
            )
        )
        for shift in (0, 7)
    )
    check_same_build(ours, ours)
    with pytest.raises(InputError, match=r"0.tsv, line 2: rs1 .* 5 of 5 shared rsIDs"):
        check_same_build(ours, theirs)


def test_the_source_is_named_by_content_before_name(tmp_path):
    path = saved(tmp_path, VCF.format("##source=ClinVar\n"), "hgmd.vcf")
    assert origin_of(Source(file=str(path)), Genome()) == "ClinVar"


@needs_shared
def test_liftover_agrees_with_the_liftover_package():
    path = DATA / "liftover/hg38ToHg19.over.chain.gz"
    rng = np.random.default_rng(1)
    points = pd.DataFrame({"chrom": rng.choice(["1", "9", "22", "X"], 5000), "pos": rng.integers(1, 50_000_000, 5000)})
    chain, peer = read_chain(path), liftover.ChainFile(str(path), one_based=True)
    ours = {row: (chrom, pos) for row, chrom, pos in lift(points, chain).itertuples()}
    answers = {row: peer[chrom][pos] for row, chrom, pos in points.itertuples()}
    theirs = {row: (found[0][0], found[0][1]) for row, found in answers.items() if len(found) == 1}
    assert {row: (f"chr{chrom}".replace("chrchr", "chr"), pos) for row, (chrom, pos) in ours.items()} == theirs
    assert tuple(lift(pd.DataFrame({"chrom": "6", "pos": MHC["GRCh38"]}), chain)["pos"]) == MHC["GRCh37"]


@needs_shared
def test_the_real_catalog_reads_alike_plain_gzipped_and_zipped(tmp_path):
    path = DATA / "gwas_catalog/gwascatalog_2014-09-08.tsv.gz"
    genome = Genome(chains={"GRCh38": Source(file=str(DATA / "liftover/hg38ToHg19.over.chain.gz"))})
    text = gzip.decompress(path.read_bytes())
    (tmp_path / "c.tsv").write_bytes(text)
    with zipfile.ZipFile(tmp_path / "c.zip", "w") as archive:
        archive.writestr("c.tsv", text)
    found = read(path, genome, build="GRCh38").drop(columns="source")
    for copy in ("c.tsv", "c.zip"):
        pd.testing.assert_frame_equal(read(tmp_path / copy, genome, build="GRCh38").drop(columns="source"), found)
    assert (found["mlog10p"] >= -np.log10(5e-8) - 1e-9).sum() == 7444
    assert set(found.loc[found["id"] == "rs7903146", "pos"]) == {114_758_349}
    with pytest.raises(InputError, match="build: GRCh38"):
        read(path)
    (tmp_path / "cut.tsv").write_bytes(text[:1_000_000])
    with pytest.raises(InputError, match="cut off"):
        read(tmp_path / "cut.tsv", genome, build="GRCh38")


@needs_shared
@pytest.mark.parametrize(
    ("name", "build", "rows", "first"),
    [
        ("gwas_catalog/gwascatalog_2012-03-20.txt.gz", "GRCh37", 7556, ("rs505922", 136149229, 1e-10)),
        ("gwas_catalog/gwas_catalog_ebi_2022-11-29_excerpt.tsv.gz", "GRCh38", 19, ("rs28383314", 32619436, 7e-27)),
    ],
)
def test_the_catalogs_other_layouts_are_read(name, build, rows, first):
    found = read(DATA / name, Genome(build=build))
    assert len(found) == rows
    assert (found["id"][0], found["pos"][0], 10 ** -found["mlog10p"][0]) == (
        *first[:2],
        pytest.approx(first[2], rel=1e-6, abs=0),
    )


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("chain 9 ", "chains 9 ", 2, "not a line of a chain file"),
        ("chain 9 ", "chain x ", 2, "not a line of a chain file"),
        ("1000 + 0 30", "1000 - 0 30", 2, "not a line of a chain file"),
        ("1000 + 0 30", "20 + 0 30", 2, "not a line of a chain file"),
        ("10 5 0", "10 -5 0", 3, "not a line of a chain file"),
        ("10 5 0", "10 5", 3, "not a line of a chain file"),
        ("10 5 0", "10 5 1", 5, "do not add up"),
        ("\n15\n", "\n", 3, "has no end"),
    ],
)
def test_a_chains_fault_is_named_with_its_line(tmp_path, old, new, line, cause):
    text, path = "# made by hand\nchain 9 chr1 1000 + 0 30 chr2 100 - 10 35 1\n10 5 0\n\n15\n", tmp_path / "a.chain"
    path.write_text(text)
    assert read_chain(path).values.tolist() == [["1", 0, 10, "2", 89, -1, 9], ["1", 15, 30, "2", 79, -1, 9]]
    path.write_text(text.replace(old, new))
    with pytest.raises(InputError, match=f"line {line}: .*{cause}"):
        read_chain(path)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("right", "is_refused"), [(2, True), (3, False)])
def test_every_row_counts_towards_the_check_of_the_build_in_any_order(order, right, is_refused):
    pool = pd.DataFrame({"id": ["rs1", "rs2", "rs3"], "chrom": "1", "pos": [100, 200, 300], "source": "a", "line": 2})
    listed = pd.concat([pool.assign(pos=pool["pos"] + 1), pool.head(right)], ignore_index=True)[::order]
    with pytest.raises(InputError, match="3 of 5 shared") if is_refused else nullcontext():
        check_same_build(listed, pool)
