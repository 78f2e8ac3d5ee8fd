import gzip
import os
import subprocess

import cyvcf2
import numpy as np
import pandas as pd
import pysam
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annorisk.errors import InputError
from annorisk.formats.genotypes import base, open_genotypes
from annorisk.formats.genotypes.vcf_calls import count_allele
from support import SHARED, needs, needs_shared

HEADER = """##fileformat=VCFv4.2
##contig=<ID=chr1>
##contig=<ID=chr2>
##INFO=<ID=AF,Number=A,Type=Float,Description="Frequency">
##INFO=<ID=CSQ,Number=.,Type=String,Description="Consequence, from VEP. Format: Allele|Gene">
##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">
##FORMAT=<ID=DP,Number=1,Type=Integer,Description="Depth">
#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\ta\tb\tc\td\te
"""
RECORDS = """\
chr1 10 rs1 A G . . AF=0.5;CSQ=G|ONE GT 0/0 0|1 1/1 ./. 1/0
chr1 20 . C A,T . . AF=0.25,0.125;CSQ=A|ONE,T|TWO GT 1/2 2/2 0/1 0/0 ./.
chr1 30 rs3 G GT . . . GT:DP 0/1:7 ./1:12 1/.:. 1/1 .:3
chr2 5 rs4 T C . . . GT 0 1 . 0/1 1|1
""".replace(" ", "\t")
CALLS = [[0, 1, 2, -1, 1], [1, 0, 1, 0, -1], [1, 2, 0, 0, -1], [1, -1, -1, 2, -1], [0, 2, -1, 1, 2]]
SITES = [
    ["1", 10, "rs1", "A", "G", 1],
    ["1", 20, "", "C", "A", 1],
    ["1", 20, "", "C", "T", 2],
    ["1", 30, "rs3", "G", "GT", 1],
    ["2", 5, "rs4", "T", "C", 1],
]


def read(path, chrom=None, **options):
    sites, calls = zip(*open_genotypes(path, **options).blocks(chrom), strict=True)
    return pd.concat(sites, ignore_index=True), np.concatenate(calls)


def plink2(source, *arguments):
    command = ["plink2", "--vcf", source, "--vcf-half-call", "m", "--out", source.with_suffix(""), *arguments]
    subprocess.run([*command, "--threads", "1", "--memory", "700"], check=True, capture_output=True)


def converted(vcf, form):
    if form == "gzip":
        vcf.with_suffix(".vcf.gz").write_bytes(gzip.compress(vcf.read_bytes()))
        return vcf.with_suffix(".vcf.gz")
    if form in ("tbi", "csi"):
        pysam.tabix_index(str(vcf), preset="vcf", csi=form == "csi")
        return vcf.with_suffix(".vcf.gz")
    if form.startswith("bcf"):
        import pysam.bcftools as bcftools

        bcftools.view("-Ob", "-o", str(vcf.with_suffix(".bcf")), str(vcf), catch_stdout=False)
        if form == "bcf+csi":
            bcftools.index(str(vcf.with_suffix(".bcf")))
        return vcf.with_suffix(".bcf")
    if form.startswith("pgen"):
        plink2(vcf, "--make-pgen", *["vzs"] * (form == "pgen+zst"))
        return vcf.with_suffix(".pgen")
    if form == "bed":
        plink2(vcf, "--make-bed", "--max-alleles", "2")
        return vcf.with_suffix(".bed")
    if form == "windows":
        vcf.write_bytes(b"\xef\xbb\xbf" + vcf.read_bytes().replace(b"\n", b"\r\n").rstrip())
    return vcf


@pytest.fixture
def vcf(tmp_path):
    (tmp_path / "people.vcf").write_text(HEADER + RECORDS)
    return tmp_path / "people.vcf"


def by_plink(*forms):
    return [pytest.param(form, marks=needs("plink2")) for form in forms]


FORMS = ["plain", "windows", "gzip", "tbi", "csi", "bcf", "bcf+csi", *by_plink("pgen", "pgen+zst")]


@pytest.mark.parametrize("form", FORMS)
def test_every_format_gives_the_calls_worked_out_on_paper(vcf, form, capfd):
    path = converted(vcf, form)
    sites, calls = read(path)
    assert sites.fillna("").to_numpy().tolist() == SITES
    assert calls.tolist() == CALLS and calls.dtype == np.int8
    assert open_genotypes(path).ref_is_reference
    for name in ("2", "chr2"):
        assert read(path, name, samples=["e", "b", "c"])[1].tolist() == [[2, 2, -1]]
    assert list(open_genotypes(path).blocks("3")) == []
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("form", ["plain", "bcf", *by_plink("pgen")])
def test_info_fields_follow_their_alleles(vcf, form):
    path = converted(vcf, form)
    sites, _ = read(path, info=["AF", "CSQ", "ANN"])
    assert sites["AF"].fillna("").tolist() == ["0.5", "0.25", "0.125", "", ""]
    assert sites["CSQ"].fillna("").tolist() == ["G|ONE", "A|ONE,T|TWO", "A|ONE,T|TWO", "", ""]
    assert sites["ANN"].isna().all()
    assert open_genotypes(path).info_descriptions["CSQ"] == "Consequence, from VEP. Format: Allele|Gene"


@needs("plink2")
def test_plink1_agrees_but_does_not_know_the_reference_allele(vcf):
    bed = converted(vcf, "bed")
    sites, calls = read(bed, samples=list("edcba"))
    assert sites.to_numpy().tolist() == [SITES[row] for row in (0, 3, 4)]
    assert calls[:, ::-1].tolist() == [CALLS[row] for row in (0, 3, 4)]
    stem = bed.with_suffix("")
    for output in (["--make-pgen"], ["--export", "vcf"]):
        subprocess.run(["plink2", "--bfile", stem, *output, "--out", stem], check=True, capture_output=True)
    assert not any(open_genotypes(path).ref_is_reference for path in (bed, vcf, bed.with_suffix(".pgen")))


@pytest.mark.parametrize("form", ["plain", *by_plink("pgen")])
@pytest.mark.parametrize("sites_a_block", [1, 2, 3])
def test_the_size_of_blocks_changes_nothing(vcf, form, sites_a_block, monkeypatch):
    monkeypatch.setattr(base, "BLOCK_CALLS", 5 * sites_a_block)
    path = converted(vcf, form)
    assert max(len(calls) for _, calls in open_genotypes(path).blocks()) <= max(sites_a_block, 2)
    assert read(path)[1].tolist() == CALLS


@given(
    st.lists(st.lists(st.sampled_from([*".0011", "2", "11"]), min_size=1, max_size=2), min_size=1, max_size=70),
    st.sampled_from(["", ":3,4:0/1"]),
    st.sampled_from([1, 2, 11]),
)
def test_any_line_of_calls_is_counted(genotypes, other_fields, allele):
    for calls in (genotypes, [[call[0][0], call[-1][0]] for call in genotypes]):
        text = "\t".join("|".join(call) + other_fields for call in calls).encode()
        counts = np.empty(len(calls), np.int8)
        assert count_allele(text, allele, 11, counts) == len(calls)
        assert counts.tolist() == [-1 if "." in c else c.count(str(allele)) * 2 // len(c) for c in calls]


@needs_shared
def test_real_calls_agree_with_htslib():
    path = SHARED / "risk" / "exon_pilot.vcf.gz"
    theirs = np.array([record.gt_types.copy() for record in cyvcf2.VCF(path, gts012=True, strict_gt=True)])
    sites, calls = read(path)
    assert np.array_equal(calls, np.where(theirs == 3, -1, theirs))
    assert np.array_equal(read(path, "chr7")[1], calls[sites["chrom"] == "7"])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\td\te", "\td\ta", "more than one sample is named a"),
        ("\tFORMAT\ta\tb\tc\td\te", "", "no samples"),
        ("0|1\t1/1\t./.\t1/0", "0|1\t1/1\t./.", "line 9: at chr1:10, it has 4 calls for 5 samples"),
        ("./.\t1/0", "./.\t1/0\t0/0", "line 9: .*6 calls for 5 samples"),
        ("0|1", "0|2", "line 9: .*'0\\|2' of sample b"),
        ("0|1", "0/0/1", "line 9: .*'0/0/1' of sample b"),
        ("0|1", "A/G", "line 9: .*'A/G' of sample b"),
        ("GT:DP", "DP", "line 11: .*GT"),
        ("\t30\t", "\tthirty\t", "line 11: pos 'thirty'"),
        ("1|1\n", "1", "line 12: .*cut off"),
        ("\t0/1\t1|1\n", "\t0/1", "line 12: .*cut off"),
        ("#CHROM", "CHROM", "no VCF"),
        ("\t", " ", "tabs"),
        ("##fileformat=VCFv4.2", "<html>", "web page"),
    ],
)
def test_a_faulty_vcf_is_refused(vcf, old, new, message):
    vcf.write_text(vcf.read_text().replace(old, new))
    with pytest.raises(InputError, match=f"people.vcf.*{message}"):
        read(vcf)


@pytest.mark.parametrize("form", ["gzip", "tbi", "bcf", *by_plink("pgen", "bed")])
@pytest.mark.parametrize("lost", [1, 5, 28])
def test_a_file_that_is_cut_off_is_refused(vcf, form, lost, capfd):
    path = converted(vcf, form)
    path.write_bytes(path.read_bytes()[:-lost])
    with pytest.raises(InputError, match=path.name):
        read(path, "1")
    assert capfd.readouterr().err == ""


@needs("plink2")
@pytest.mark.parametrize(("form", "other"), [("bed", ".bim"), ("bed", ".fam"), ("pgen", ".pvar"), ("pgen", ".psam")])
def test_plink_files_must_belong_together(vcf, form, other):
    path = converted(vcf, form)
    lines = path.with_suffix(other).read_text().splitlines(keepends=True)
    path.with_suffix(other).write_text("".join(lines[:-1]))
    with pytest.raises(InputError, match=f"{path.name}.*people{other}"):
        open_genotypes(path)
    path.with_suffix(other).unlink()
    with pytest.raises(InputError, match="must lie beside it"):
        open_genotypes(path)


def test_chromosome_25_is_x_beyond_the_end_of_the_mitochondrion(vcf):
    vcf.write_text(HEADER + RECORDS.replace("chr1\t30", "25\t30").replace("chr2\t5", "25\t60001"))
    assert list(read(vcf)[0]["chrom"][-2:]) == ["MT", "X"]


def test_intervals_are_not_genotypes(tmp_path):
    (tmp_path / "peaks.bed").write_text("chr1\t1\t100\n")
    with pytest.raises(InputError, match="intervals"):
        open_genotypes(tmp_path / "peaks.bed")


def test_an_unknown_sample_is_named(vcf):
    with pytest.raises(InputError, match="no sample named z"):
        open_genotypes(vcf, ["a", "z"])


def test_an_index_older_than_its_file_is_not_trusted(vcf):
    vcf.write_text(HEADER + RECORDS.partition("chr2")[0])
    path = converted(vcf, "tbi")
    os.utime(f"{path}.tbi", (0, 0))
    vcf.write_text(HEADER + RECORDS)
    pysam.tabix_compress(str(vcf), str(path), force=True)
    assert read(path, "2")[1].tolist() == CALLS[4:]
