import gzip
import tarfile

import numpy as np
import pysam
import pytest
from pydantic import ValidationError

from annorisk.config.tracks import Track
from annorisk.errors import InputError
from annorisk.formats.track_index import TILE
from loopback import Loopback
from track_support import at, bigwig, column, features, written

DBSNP = "585 chr1 {} {} rs1 0 + A A A/G genomic single unknown 0 0 {} exact\n"

# Each marks bases 11 and 12 of chromosome 1.
TWO_BASES = {
    "bed": ("chr1 10 12\n", {}),
    "no prefix": ("1 11 12\n1 10 11\nGL000192.1 0 99\n", {}),
    "browser lines": ('browser~position~chr1:1-9\ntrack~name="a,~b"\n# made\nchr1 10 12 x\n\n', {}),
    "spaces and CRLF": ("chr1~~10~12\r\n", {}),
    "header": ("Peaks~of~2020\nname;Chr;Start;End\nx;chr1;10;12\n", {}),
    "GRanges": ('"seqnames","start","end","width"\n"chr1",11,12,2\n', {}),
    "commented header": ("#~chrom~start~end\nchr1 10 12\n", {}),
    "MACS": ("#~Command~line\n\nchr start end length abs_summit\nchr1 11 12 2 11\n", {}),
    "narrowPeak": ("chr1 10 12 . 0 . 15 -1 -1 -1\n", {}),
    "gff": ("##gff-version~3\nchr1 x peak 11 12 . . . ID=a\n", {}),
    "gff by type": (
        "1 x miRNA 11 12 . + . a=b\n1 x miRNA_primary_transcript 1 99 . + . a=b\n",
        {"where": {"type": "miRNA"}},
    ),
    "gtf by a repeated tag": (
        '1 x exon 11 11 . + . tag~"basic";~tag~"MANE";\n1 x exon 12 12 . + . ID=a;tag=basic,MANE\n'
        '1 x exon 13 13 . + . tag~"MANE_Plus";~old_tag~"MANE";~note~"MANE";\n',
        {"where": {"tag": "MANE"}},
    ),
    "wgRna": ("585 chr1 10 12 mir 0 + 0 0 miRNA\n585 chr1 8 10 sno 0 + 0 0 CDBox\n", {"where": {"type": "miRNA"}}),
    "dbSNP": (
        DBSNP.format(10, 11, "intron,missense")
        + DBSNP.format(12, 12, "nonsense")
        + DBSNP.format(12, 13, "no-missense"),
        {"where": {"func": ["missense", "nonsense"]}},
    ),
    "numbered columns": ("585 9 8 chr1 10 12\n", {"columns": {"chrom": 4, "start": 5, "end": 6}}),
    "positions": ("SNP CHR BP\nrs1 1 11\nrs2 1 12\nrs3 NA NA\nrs4 0 0\n", {}),
    "named positions": ("chr pos_hg19 pos\n1 11 5\n1 12 6\n", {"columns": {"pos": "pos_hg19"}}),
    "bare positions": ("1 11\n1 12\n", {}),
    "vcf": ("##fileformat=VCFv4.2\n#CHROM POS ID REF ALT\n1 11 . A G\n1 12 . A G,T\n", {}),
    "GTEx": ("variant_id gene_id tss_distance\n1_11_C_T_b37 g 5\n1_12_C_T_b37 g 6\n", {}),
}


@pytest.mark.parametrize("name", TWO_BASES)
def test_every_layout_marks_the_same_bases(tmp_path, name):
    text, track = TWO_BASES[name]
    assert column(tmp_path, at(10, 11, 12, 13), written(tmp_path / "track", text), **track) == [0, 1, 1, 0]


@pytest.mark.parametrize(
    ("rest", "value"),
    [("1000 1200 255,0,0", 500), ("1000 1000 0", 500), ("0 0 255,0,0", 500), ("15 -1 -1", 15), ("15 20 18 7", 15)],
)
def test_a_browsers_bed_gives_its_score_and_a_peak_its_signal(tmp_path, rest, value):
    file = written(tmp_path / "track", f"chr1 1000 1200 x 500 . {rest}\n")
    assert column(tmp_path, at(1100), file, measure="value") == [value]


@pytest.mark.parametrize(("spelt", "chrom"), [("23", "X"), ("chrX", "X"), ("chrM", "MT")])
def test_other_names_of_chromosomes(tmp_path, spelt, chrom):
    file = written(tmp_path / "track", f"1 0 1\n{spelt} 10 11\n")
    assert column(tmp_path, at(10, 11, chrom=chrom), file) == [0, 1]


@pytest.mark.parametrize(
    ("text", "track", "message"),
    [
        ("", {}, "the file is empty"),
        ("<html>404</html>", {}, "a web page"),
        ("some words\n", {}, "found no intervals"),
        ("chrom start end\n", {}, "has no rows"),
        ("chr1 x 12\nchr1 10 12\n", {}, "line 1: start 'x' is not a number"),
        ("chr1 10 12\nchr1 . 12\n", {}, "line 2: the row has no start"),
        ("chr1 10 12\nchr1 1000 10", {}, "line 2: .* after the row's end"),
        ("chr1 10 12\nchr1 10", {}, "line 2: .* cut off"),
        ("NC_000001.10 10 12\n", {}, "no row is on a human chromosome: the first names are NC_000001.10"),
        (
            "chr1 10 12\nchr17 83000000 83000100\n",
            {},
            "line 2: .* past the end of chromosome 17 on GRCh37.*`build: GRCh38`",
        ),
        ("variant_id\nchr1_11_C_T_b38\n", {}, "line 2: .* is on GRCh38"),
        ("variant_id\nrs11\n", {}, "line 2: .* holds no position"),
        ("chr1 10 12 a\n", {"where": {4: "b"}}, "no row passes `where`"),
        ("chr1 10 12 a\n", {"where": {"func": "b"}}, "there is no column func"),
        ("chr1 10 12 a\n", {"measure": "value"}, "line 1: value 'a' is not a number"),
        (
            "chr1 10 12 ctcf\n",
            {"columns": {"label": 4}, "label": "CTCF"},
            "no row has the label CTCF; did you mean ctcf",
        ),
        ("chr1 10 12\n", {"build": "GRCh38"}, "give the chain"),
        ("chr1 10 12\n", {"member": "*"}, "not a whole tar archive"),
        ("chr1 10 12\n", {"format": "bigwig"}, "not a bigWig file"),
        ("chr1 10 12 1\n", {"format": "wig"}, "line 1: no fixedStep"),
        ("fixedStep~chrom=1~start=1\n1\nx\n", {"format": "wig"}, "line 3: value 'x' is not a number"),
        ("fixedStep~chrom=1\n1\n", {"format": "wig"}, "line 1: expected a line such as"),
        ("ACGT\n", {"format": "fasta", "bases": "A"}, "not FASTA"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, track, message):
    with pytest.raises(InputError, match=f"track.*{message}"):
        column(tmp_path, at(11), written(tmp_path / "track", text), **track)
    assert "label" in track or not list(tmp_path.glob("indexes/*"))


@pytest.mark.parametrize(
    ("track", "message"),
    [
        ({"file": "a.bw", "measure": "count"}, "measured by value, mean or sum"),
        ({"file": "a.bw", "flank": 5}, "do not apply"),
        ({"file": ["a.bw", "b.bed"]}, "pooled only with one another"),
        ({"file": "https://example.org/a.bw", "remote": True}, "can stay remote"),
        ({"file": "a.gz", "format": "tabix", "columns": {"value": "gerp"}}, "column's number"),
        ({"file": "a.fa"}, "needs it"),
        ({"file": "a.bed", "measure": "distance", "window": 5}, "takes no window"),
        ({"file": "a.bed", "label": "x"}, "needs the column"),
        ({"file": "a.bed", "columns": {"score": 5}}, "can name only"),
    ],
)
def test_a_track_that_contradicts_itself_is_refused(track, message):
    with pytest.raises(ValidationError, match=message):
        Track.model_validate(track)


def test_members_of_an_archive_are_chosen_and_pooled(tmp_path):
    with tarfile.open(tmp_path / "eqtl.tar.gz", "w:gz") as archive:
        for pos, name in enumerate(["Brain_A.pairs", "Brain_B.pairs", "Liver.pairs", "Liver.egenes", "bad"], 1):
            (tmp_path / "member").write_bytes(gzip.compress(f"variant_id\n1_{pos % 5}_C_T_b37\n".encode()))
            archive.add(tmp_path / "member", f"v7/{name}.txt.gz")
    file, variants = str(tmp_path / "eqtl.tar.gz"), at(1, 2, 3, 4)
    assert column(tmp_path, variants, file, member="*.pairs.txt.gz") == [1, 1, 1, 0]
    assert column(tmp_path, variants, file, member="Brain_*") == [1, 1, 0, 0]
    for member, message in (("bad*", r"member v7/bad\.txt\.gz, line 2"), ("Lung*", "no member fits")):
        with pytest.raises(InputError, match=message):
            column(tmp_path, variants, file, member=member)
    (tmp_path / "cut.tar.gz").write_bytes((tmp_path / "eqtl.tar.gz").read_bytes()[:-9])
    with pytest.raises(InputError, match="cut off"):
        column(tmp_path, variants, str(tmp_path / "cut.tar.gz"), member="Brain_*")


@pytest.fixture(scope="module")
def signal(tmp_path_factory):
    """The same scores in five formats, and base by base. They span several tiles and tabix windows."""
    folder, random = tmp_path_factory.mktemp("signal"), np.random.default_rng(1)
    starts = 3 * np.flatnonzero(random.random(TILE) < np.resize(np.repeat([0.5, 0], 12_000), TILE))
    rows = [("chr1", int(start), int(start) + 3, int(random.integers(-40, 40)) / 8) for start in starts]
    bigwig(folder / "a.bw", 3 * TILE + 10, rows)
    text = "".join("{} {} {} {}\n".format(*row) for row in [*rows, ("chr2", 5, 6, 9)])
    written(folder / "a.bedGraph", text)
    pysam.tabix_index(written(folder / "a.bed", text), preset="bed")
    written(
        folder / "a.wig",
        "track~type=wiggle_0\nvariableStep~chrom=chr1~span=3\n" + "".join(f"{s + 1} {v}\n" for _, s, _, v in rows),
    )
    heads = np.where(np.diff(starts, prepend=-9) > 3, "fixedStep chrom=chr1 start={} step=3 span=3\n", "")
    (folder / "a.wigFix").write_text(
        "".join(f"{head.format(row[1] + 1)}{row[3]}\n" for head, row in zip(heads, rows, strict=True))
    )
    scores = np.full(4 * TILE, np.nan)
    for _, start, end, value in rows:
        scores[start:end] = value
    return folder, scores


@pytest.mark.parametrize("name", ["a.bw", "a.bedGraph", "a.wig", "a.wigFix", "a.bed.gz", "remote"])
def test_scores_are_the_same_from_every_format(tmp_path, signal, name):
    folder, scores = signal
    positions = np.r_[1, TILE - 1 : TILE + 3, 3 * TILE + 500, np.random.default_rng(2).integers(1, 3 * TILE, 60)]
    windows = [scores[max(pos - 51, 0) : pos + 50] for pos in positions]
    with Loopback(folder) as server:
        file = {"file": str(folder / name)} | ({"format": "tabix"} if name == "a.bed.gz" else {})
        file = {"file": f"{server.url}/a.bed.gz", "remote": True} if name == "remote" else file
        tracks = {"value": file, "mean": file | {"window": 50}, "sum": file | {"window": 50, "measure": "sum"}}
        found = features(tmp_path, at(*positions), tracks)
    assert found["value"].tolist() == np.nan_to_num(scores[positions - 1]).tolist()
    assert found["sum"].tolist() == [np.nansum(window) for window in windows]
    means = [np.nansum(window) / max(np.isfinite(window).sum(), 1) for window in windows]
    assert found["mean"].tolist() == pytest.approx(means)


@pytest.mark.parametrize("index", [{"preset": "bed"}, {"seq_col": 0, "start_col": 1, "end_col": 2}])
def test_a_tabix_row_without_length_scores_the_base_before_it(tmp_path, index):
    positions = [1, 10, 11, 1 << 14, (1 << 14) + 1]
    text = "".join(f"chr1 {pos} {pos} {score}\n" for score, pos in enumerate(positions, 1))
    file = pysam.tabix_index(written(tmp_path / "a.bed", text), **index)
    assert column(tmp_path, at(*positions, 9, 12), file, format="tabix") == [1, 2, 3, 4, 5, 0, 0]


def test_a_bigwig_that_is_cut_off_damaged_or_of_another_build_is_refused(tmp_path, signal):
    (tmp_path / "cut.bw").write_bytes((signal[0] / "a.bw").read_bytes()[:-100])
    with pytest.raises(InputError, match="cut off"):
        column(tmp_path, at(1), str(tmp_path / "cut.bw"))
    whole = (signal[0] / "a.bw").read_bytes()
    (tmp_path / "holed.bw").write_bytes(whole[:2000] + bytes(1000) + whole[3000:])
    with pytest.raises(InputError, match="damaged"):
        column(tmp_path, at(*range(1, 9000, 100)), str(tmp_path / "holed.bw"))
    bigwig(tmp_path / "38.bw", 248_956_422, [("chr1", 0, 5, 1.0)])
    with pytest.raises(InputError, match="those of GRCh38"):
        column(tmp_path, at(1), str(tmp_path / "38.bw"))


def test_sequence_columns(tmp_path):
    (tmp_path / "genome.fa.gz").write_bytes(gzip.compress(b">chrUn\nCCCC\n>chr1 first\r\nGAcg\r\nNC\r\n>2\nG"))
    file = str(tmp_path / "genome.fa.gz")
    tracks = {bases: {"file": file, "bases": bases} for bases in ("C", "CpG")}
    found = features(tmp_path, at(1, 2, 3, 4, 5, 6), tracks | {"GC": {"file": file, "bases": "GC", "window": 1}})
    assert found["C"].tolist() == [0, 0, 1, 0, 0, 1]
    assert found["CpG"].tolist() == [0, 0, 1, 1, 0, 0]
    assert found["GC"].tolist() == pytest.approx([1 / 2, 2 / 3, 2 / 3, 2 / 3, 2 / 3, 1 / 2])
