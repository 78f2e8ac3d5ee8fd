"""Good files, damaged at random. A parser gives a result or an InputError, and nothing else."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pysam
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annorisk.annotations.track_indexing import build_index
from annorisk.config.cohorts import Cohort
from annorisk.config.reference import Genome
from annorisk.config.sources import Source
from annorisk.config.track_indexes import Reading
from annorisk.config.tracks import Track
from annorisk.errors import InputError
from annorisk.formats.chain import read_chain
from annorisk.formats.gene_model import read_gene_model
from annorisk.formats.genotypes import open_genotypes
from annorisk.formats.genotypes.vcf_calls import count_allele
from annorisk.formats.phenotypes import read_phenotypes
from annorisk.formats.samples import listed_samples
from annorisk.formats.tabix import LocalTabix
from annorisk.formats.table import read_table
from annorisk.formats.variant_columns import ASSOCIATION, PROPERTIES
from annorisk.variants.reading import read_variants
from fuzzing import damaged_bytes, damaged_text

VCF = "##fileformat=VCFv4.2\n##contig=<ID=1,length=9>\n#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT a b\n"
VCF += "1 5 rs1 A C,G . . AF=0.1,0.2;CLNSIG=Benign GT 0|1 2/2\n2 7 . G T . . AF=0.5 GT:DP ./.:3 1\n"


def variants(path):
    return read_variants(Source(file=path), Genome(), (*ASSOCIATION, *PROPERTIES, "label", "significance"))


def track(**keys):
    return lambda path: build_index(Reading.of(Track(file=path, **keys), Genome()), f"{path}.index") or path


PARSERS = {
    "gwas": (variants, "chr bp a1 a2 beta se p maf\n1 1500 A C 0.1 0.2 1e-400 0.3\nX 77 G T -1 2 0.5 0.7\n"),
    "csv": (variants, 'Title\nid,ref,alt,z,label\n"1:5",A,"C,G",1.5,1\n2:7,G,T,NA,0\n'),
    "catalog": (variants, "CHR_ID CHR_POS SNPS P-VALUE PUBMEDID\n1 100 rs1 1E-9 12\n1;1 2;3 rs2;rs3 2E-400 13\n"),
    "sites": (variants, VCF),
    "genotypes": (lambda path: list(open_genotypes(path, info=["AF"]).blocks()), VCF),
    "bed": (track(measure="value"), "track\nchr1 10 12 0.5\nchr2 0 1500 7\n"),
    "positions": (track(), "variant_id gene\n1_11_C_T_b37 g\n2_12_C_T_b37 h\n"),
    "gtf": (track(feature="tss"), '1 x exon 5 9 . + . transcript_id~"t";\n1 x CDS 6 8 . + . transcript_id~"t";\n'),
    "genes": (lambda path: read_gene_model([path], "GRCh37"), "t chr1 + 1 90 5 80 2 1,50, 20,90,\n" * 2),
    "wiggle": (track(format="wig"), "fixedStep chrom=1 start=5 step=2\n0.5\n1\nvariableStep chrom=2 span=2\n10 7\n"),
    "chain": (read_chain, "chain 9 chr1 99 + 0 20 chr2 99 - 5 20 1\n10 5 0\n5\n\n"),
    "samples": (lambda path: listed_samples([path], ["EUR"], ["a", "b"]), "sample pop\na EUR\nb AFR\n"),
    "phenotypes": (
        lambda path: read_phenotypes(Cohort(genotypes="none", phenotypes=path, covariates="age")),
        "sample status age\na 1 40.5\nb 0 NA\nc 0 61\n",
    ),
}


@pytest.mark.parametrize("name", PARSERS)
def test_damaged_text(tmp_path, name):
    read, clean = PARSERS[name]
    clean, file = clean.replace(" ", "\t").replace("~", " "), tmp_path / "file"
    file.write_text(clean)
    assert read(str(file)) is not None

    @given(damaged_text(clean))
    def survives(text):
        file.write_bytes(text.encode())
        with suppress(InputError):
            read(str(file))

    survives()


def zipped(data):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("a.tsv"), data)
    return packed.getvalue()


@pytest.mark.parametrize("pack", [lambda data: gzip.compress(data, mtime=0), bz2.compress, lzma.compress, zipped])
def test_a_damaged_archive_never_gives_other_rows(tmp_path, pack):
    @given(damaged_bytes(pack(b"chrom\tpos\n" + b"".join(b"1\t%d\n" % pos for pos in range(300)))))
    def survives(data):
        (tmp_path / "file").write_bytes(data)
        with suppress(InputError):
            assert read_table(tmp_path / "file", {"pos": ["pos"]})["pos"].tolist() == list(map(str, range(300)))

    survives()


@given(damaged_text("0|1\t1/1\t./.\t2|0") | st.text("012./|:\t", max_size=16), st.integers(1, 2))
def test_the_call_kernel_takes_just_what_the_grammar_does_and_stays_in_its_row(text, allele):
    rows = np.full((3, 4), 9, np.int8)
    found = count_allele(text.encode(), allele, 2, rows[1])
    calls = [re.fullmatch(r"(?s)[/|]?(0*[0-2]|\.)(?:[/|](0*[0-2]|\.))?(?::.*)?", call) for call in text.split("\t")]
    assert (rows[::2] == 9).all()
    assert found == (len(calls) if all(calls) else -1 - calls.index(None))
    if found == 4:
        pairs = [(call[1], call[2] or call[1]) for call in calls]
        assert rows[1].tolist() == [-1 if "." in pair else list(map(int, pair)).count(allele) for pair in pairs]


def test_a_damaged_tabix_index(tmp_path):
    positions = np.arange(1, 60_000, 20)
    (tmp_path / "a.tsv").write_text("".join(f"{chrom}\t{pos}\t{'x' * 60}\n" for chrom in "12" for pos in positions))
    path = pysam.tabix_index(str(tmp_path / "a.tsv"), seq_col=0, start_col=1, end_col=1)
    assert b"".join(LocalTabix(path).lines_at({"2": positions[::300]})).count(b"\n") == 10

    @given(damaged_bytes(gzip.decompress(Path(f"{path}.tbi").read_bytes())))
    def survives(index):
        Path(f"{path}.tbi").write_bytes(gzip.compress(index))
        with suppress(InputError):
            file = LocalTabix(path)
            list(file.lines_at(dict.fromkeys(file.index.windows, positions[::300])))

    survives()
