import re

import numpy as np
import pandas as pd
import pytest

from annorisk.annotations.track_coverage import check_gene_model
from annorisk.errors import InputError
from annorisk.formats.chain import read_chain
from annorisk.formats.gene_model import read_gene_model
from annorisk.variants.genes import gene_parts, gene_region, in_exon, nearest_gene, tss_distance
from annorisk.variants.interval_liftover import lift_gene_model
from annorisk.variants.intervals import Intervals, Positions
from support import needs_shared
from track_support import REAL_TRACKS, at, column, written

# A codes on the plus strand: exons 101-200 and 301-400, coding 151-350. B is non-coding, on the minus strand.
MODELS = {
    "gencode.gtf": """\
##description:~two~genes
chr1 x gene 101 400 . + . gene_id~"g1";~gene_name~"A";
chr1 x exon 301 400 . + . gene_id~"g1";~transcript_id~"t1";~gene_name~"A";
chr1 x exon 101 200 . + . gene_id~"g1";~transcript_id~"t1";~gene_name~"A";
chr1 x CDS 151 200 . + 0 gene_id~"g1";~transcript_id~"t1";~gene_name~"A";
chr1 x CDS 301 347 . + 0 gene_id~"g1";~transcript_id~"t1";~gene_name~"A";
chr1 x stop_codon 348 350 . + 0 gene_id~"g1";~transcript_id~"t1";~gene_name~"A";
chr1 x exon 1001 1100 . - . gene_id~"B";~transcript_id~"t2";
chr1_random x exon 1 1100 . - . gene_id~"C";~transcript_id~"t3";
""",
    "ensembl.gff3": """\
##gff-version~3
1 x gene 101 400 . + . ID=gene:g1;Name=A
1 x mRNA 101 400 . + . ID=transcript:t1;Parent=gene:g1;Name=A-201
1 x exon 101 200 . + . Parent=transcript:t1;Name=e1
1 x exon 301 400 . + . Parent=transcript:t1;Name=e2
1 x CDS 151 200 . + 0 ID=CDS:p1;Parent=transcript:t1
1 x CDS 301 350 . + 0 ID=CDS:p1;Parent=transcript:t1
###
1 x ncRNA_gene 1001 1100 . - . ID=gene:g2;Name=B
1 x lnc_RNA 1001 1100 . - . ID=transcript:t2;Parent=gene:g2
1 x exon 1001 1100 . - . Parent=transcript:t2
""",
    "knownGene.txt": """\
A chr1 + 100 400 150 350 2 100,300, 200,400, P1 uc1
B chr1 - 1000 1100 1000 1000 1 1000, 1100,  uc2
""",
    "refGene.txt": """\
585 NM_1 chr1 + 100 400 150 350 2 100,300, 200,400, 0 A cmpl cmpl 0,2,
585 NR_2 chr1 - 1000 1100 1100 1100 1 1000, 1100, 0 B unk unk -1,
""",
    "refFlat.txt": """\
A NM_1 chr1 + 100 400 150 350 2 100,300, 200,400,
B NR_2 chr1 - 1000 1100 1100 1100 1 1000, 1100,
""",
    "table_browser.txt": """\
#name chrom strand txStart txEnd cdsStart cdsEnd exonCount exonStarts exonEnds name2
NM_1 chr1 + 100 400 150 350 2 100,300, 200,400, A
NR_2 chr1 - 1000 1100 1100 1100 1 1000, 1100, B
""",
}
MODELS["from_a_spreadsheet.gtf"] = re.sub(r"gene_id.*", r'"\g<0>"', MODELS["gencode.gtf"].replace('"', '""'))
ON_PAPER = [
    (100, "intergenic", False, 1, "A"),
    (101, "utr", True, 0, "A"),
    (151, "coding", True, 50, "A"),
    (200, "coding", True, 99, "A"),
    (205, "splice", False, 104, "A"),
    (206, "intronic", False, 105, "A"),
    (295, "intronic", False, 194, "A"),
    (296, "splice", False, 195, "A"),
    (350, "coding", True, 249, "A"),
    (351, "utr", True, 250, "A"),
    (401, "intergenic", False, 300, "A"),
    (700, "intergenic", False, 400, "A"),
    (701, "intergenic", False, 399, "B"),
    (1100, "noncoding_exon", True, 0, "B"),
]


@pytest.fixture
def genes(tmp_path):
    return read_gene_model([written(tmp_path / "genes", MODELS["knownGene.txt"])], "GRCh37")


@pytest.mark.parametrize("name", MODELS)
def test_every_layout_gives_the_answers_worked_out_on_paper(tmp_path, name):
    genes = read_gene_model([written(tmp_path / name, MODELS[name])], "GRCh37")
    variants = at(*(row[0] for row in ON_PAPER)).iloc[::-1]
    found = pd.concat(
        [variants["pos"], *(f(variants, genes) for f in (gene_region, in_exon, tss_distance, nearest_gene))], axis=1
    )
    assert list(found.itertuples(index=False, name=None)) == ON_PAPER[::-1]


def test_a_chromosome_without_genes_has_no_distance_and_no_gene(genes):
    assert tss_distance(at(5, chrom="2"), genes).isna().all()
    assert nearest_gene(at(5, chrom="2"), genes).isna().all()


def test_inside_two_genes_the_nearer_start_site_wins(tmp_path):
    table = "Long chr1 + 0 900 0 0 1 0, 900,\nNested chr1 - 300 500 0 0 1 300, 500,\n"
    genes = read_gene_model([written(tmp_path / "genes", table)], "GRCh37")
    assert nearest_gene(at(300, 301, 500, 501), genes).tolist() == ["Long", "Nested", "Nested", "Long"]


@pytest.mark.parametrize(
    ("track", "inside"),
    [
        ({"feature": "gene"}, [(101, 400), (1001, 1100)]),
        ({"feature": "cds"}, [(151, 200), (301, 350)]),
        ({"feature": "splice"}, [(196, 205), (296, 305)]),
        ({"feature": "splice", "flank": 2}, [(199, 202), (299, 302)]),
        ({"feature": "tss", "flank": 10}, [(91, 111), (1090, 1110)]),
        ({"feature": "exon", "where": {"gene_id": "g1"}}, [(101, 200), (301, 400)]),
    ],
)
def test_parts_of_a_gene_model_as_tracks(tmp_path, track, inside):
    found = column(tmp_path, at(*range(1, 1200)), written(tmp_path / "g.gtf", MODELS["gencode.gtf"]), **track)
    assert (np.flatnonzero(found) + 1).tolist() == [pos for first, last in inside for pos in range(first, last + 1)]


def test_lifting_turns_a_transcript_round_and_drops_a_broken_one(tmp_path, genes):
    (tmp_path / "chain").write_text("chain 1 chr1 2000 + 0 500 chr2 2000 - 0 500 1\n500\n")
    lifted = gene_parts(lift_gene_model(genes, read_chain(tmp_path / "chain")), "gene")
    assert lifted[["chrom", "start", "end", "strand", "gene"]].to_numpy().tolist() == [["2", 1600, 1900, "-", "A"]]
    (tmp_path / "chain").write_text("chain 1 chr1 2000 + 250 1500 chr1 2000 + 250 1500 1\n1250\n")
    assert set(lift_gene_model(genes, read_chain(tmp_path / "chain"))["gene"]) == {"B"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("chr1 1 9\n", "must be GTF, GFF3, or a UCSC gene table"),
        ('chr1 x gene 1 9 . + . gene_id~"g";\n', "has no exons"),
        ('chr1 x exon 1 9 . + . gene_id~"g";\n', "line 1: .* neither transcript_id nor Parent"),
        ("A chr1 + 0 9 0 0 2 0,5, 9,\n", "line 1: .* differ in length"),
    ],
)
def test_what_is_no_gene_model_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_gene_model([written(tmp_path / "genes", text)], "GRCh37")


def test_a_model_that_is_cut_short_is_refused(tmp_path, genes):
    check_gene_model(genes, ["1", "2"], "few genes")
    table = "".join(f"G chr1 + {start} {start + 9} 0 0 1 {start}, {start + 9},\n" for start in range(1000))
    with pytest.raises(InputError, match="nothing on chromosome 2"):
        check_gene_model(read_gene_model([written(tmp_path / "genes", table)], "GRCh37"), ["1", "2"], "genes")


@needs_shared
def test_refgene_gives_the_tracks_that_were_derived_from_it_elsewhere():
    genes = read_gene_model([REAL_TRACKS / "refGene.gtf.gz"], "GRCh37")
    assert len(gene_parts(genes, "gene")) == 70_472
    genes = genes[genes["chrom"] == "19"]
    for feature, flank, file in (
        ("gene", 0, "genes_refseq"),
        ("splice", 0, "splice_sites_5bp"),
        ("tss", 1000, "tss_1kb"),
    ):
        theirs = pd.read_csv(REAL_TRACKS / f"{file}.bed.gz", sep="\t", names=["chrom", "start", "end"])
        theirs = theirs[theirs["chrom"] == "chr19"]
        ours = Intervals.of(gene_parts(genes, feature))
        edges = Positions(np.unique(np.r_[theirs["start"] - 1, theirs["start"], theirs["end"] - 1, theirs["end"]]))
        assert (ours.overlap(edges, flank) == Intervals.of(theirs).overlap(edges)).all()


def test_one_identifier_on_two_chromosomes_keeps_both_names(tmp_path):
    row = 'chr{}\tx\texon\t100\t200\t.\t+\t.\ttranscript_id "t"; gene_name "{}";\n'
    (tmp_path / "a.gtf").write_text(row.format(2, "DEF") + row.format(3, "GHI"))
    genes = read_gene_model([tmp_path / "a.gtf"], "GRCh37")
    assert set(zip(genes["chrom"], genes["gene"], strict=True)) == {("2", "DEF"), ("3", "GHI")}
