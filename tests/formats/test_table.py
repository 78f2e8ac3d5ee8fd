import gzip
import zipfile

import pandas as pd
import pysam
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annorisk.errors import InputError
from annorisk.formats import table as table_module
from annorisk.formats.store import write_table
from annorisk.formats.table import read_table
from annorisk.formats.values import integers, numbers

FIELDS = {"chrom": ["chrom", "chr"], "pos": ["pos", "bp"], "p": ["p", "p_value"]}
CLEAN = "chrom\tpos\tp\tnote\n1\t1500\t0.05\tx\n2\t2500000\tNA\ty\n"


def read(path):
    rows = read_table(path, FIELDS, required=("chrom", "pos", "p"))
    p = numbers(rows, "p", path).fillna(-1)
    return list(zip(rows["chrom"], integers(rows, "pos", path), p, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        CLEAN.replace("\t", ","),
        CLEAN.replace("\t", ", "),
        CLEAN.replace("\t", ";").replace("0.05", "0,05"),
        CLEAN.replace("\t", "   "),
        CLEAN.replace("\t", " ", 3),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\t\n"),
        CLEAN.replace("\n", "\n\n \n\t\t\t\n"),
        CLEAN.replace("chrom\tpos\tp", "#CHR\tBP\tP-Value"),
        CLEAN.replace("1500", "1,500").replace("2500000", "2,500,000"),
        CLEAN.replace("1500", "1500.0").replace("2500000", "2.5e+06"),
        CLEAN.replace("1500", "1.500E+03").replace("2500000", "2.500000E+06"),
        CLEAN.replace("NA", ""),
        CLEAN.replace("NA", "#NA"),
        CLEAN.replace("NA", ' "NA" '),
        CLEAN.replace("\t", " ").replace("\n", " \n "),
        CLEAN.replace("note", "p before correction"),
        "\ufeff" + CLEAN,
        "Table 1: p by chrom\n\n" + CLEAN + "# made in May\n",
        "##meta\n" * 500 + CLEAN,
        '"chrom","pos","p","note"\n"1",1500,0.05,"a, b"\n"2",2500000,NA,"y"\n',
        CLEAN.replace("x", '5" of "text'),
    ],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(tmp_path, text):
    (path := tmp_path / "t.txt").write_bytes(text.encode())
    assert read(path) == [("1", 1500, 0.05), ("2", 2500000, -1)]


def test_packing_is_told_by_content(tmp_path):
    (tmp_path / "unpacked.gz").write_text(CLEAN)
    (tmp_path / "packed.txt").write_bytes(gzip.compress(CLEAN.encode()))
    (tmp_path / "latin.txt").write_bytes(CLEAN.replace("x", "é").encode("latin-1"))
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.writestr("README.txt", "about")
        archive.writestr("t.tsv", CLEAN)
    assert all(read(path) == [("1", 1500, 0.05), ("2", 2500000, -1)] for path in tmp_path.iterdir())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"<!DOCTYPE html>\n<html>404</html>", "web page"),
        (CLEAN.encode("utf-16"), "line 1: .*UTF-16"),
        (CLEAN.encode()[:-8], "line 3: 2 columns where 4"),
        (gzip.compress(CLEAN.encode())[:-12], "cut off"),
        (CLEAN.replace("y", "y\tz").encode(), "line 3: 5 columns where 4"),
        (CLEAN.replace("\tp\t", "\tq\t").encode(), "line 1: no column for p"),
        (CLEAN.replace("note", "p").encode(), "two columns are named p"),
        (CLEAN.replace("2\t2500000\tNA", "\n2\t2500000\tlow").encode(), "line 4: p 'low' is not a number"),
        (CLEAN.replace("0.05", "1,234").encode(), "line 2: .*decimal mark or a thousands"),
        (CLEAN.replace("2500000", "1.23E+08").encode(), "line 3: .*rounded by a spreadsheet"),
        (CLEAN.replace("2500000", "1.234568E+08").encode(), "line 3: .*rounded by a spreadsheet"),
        (b'"chrom" "pos" "p"\n"1" 1 1500 0.05\n', "line 2: .*row names"),
        (b'chrom,pos,p,note,more\n1,1500,0.05,"two\nlines",x\n', "line 2: .*a quoted cell holds a line break"),
        (b"pos\tchrom\tp\n#REF!\t1\t0.05\n", "line 2: pos '#REF!' is not a number"),
        (CLEAN.replace("1500", "15.5").encode(), "line 2: .*not a whole number"),
    ],
)
def test_a_bad_file_is_refused_with_its_line_and_cause(tmp_path, content, message):
    (path := tmp_path / "t.txt").write_bytes(content)
    with pytest.raises(InputError, match=f"t.txt.*{message}"):
        read(path)


@pytest.mark.parametrize(
    ("cells", "beside", "expected"),
    [
        (["1,743.2", "0.5"], "x", [1743.2, 0.5]),
        (["1.743,2", "0,5", "1,234"], "x", [1743.2, 0.5, 1.234]),
        (["24,123,702", "12\xa0000", "−7"], "x", [24123702, 12000, -7]),
        (["5,577", "2"], "0,25", [5.577, 2]),
        (["16.378", "2"], "0.25", [16.378, 2]),
        (["16.378", "2.5"], "0,25", [16.378, 2.5]),
        (["16.378", "2"], "0,25", None),
        (["16.378", "0,5"], "x", None),
        (["5,577", "2"], "0.25", None),
        (["5,577", "0.5"], "0,25", None),
    ],
)
def test_a_mark_is_decimal_or_for_thousands_as_other_values_show(cells, beside, expected):
    rows = pd.DataFrame({"n": cells, "beta": beside, "line": 2})
    if expected:
        assert numbers(rows, "n", "t.txt").tolist() == expected
    else:
        with pytest.raises(InputError, match="decimal mark or a thousands separator"):
            numbers(rows, "n", "t.txt")


def test_a_bgzip_file_cut_between_two_blocks_is_refused(tmp_path):
    (tmp_path / "t.txt").write_text(CLEAN)
    pysam.tabix_compress(str(tmp_path / "t.txt"), str(tmp_path / "t.gz"))
    assert read(tmp_path / "t.gz") == read(tmp_path / "t.txt")
    (tmp_path / "t.gz").write_bytes((tmp_path / "t.gz").read_bytes()[:-28])
    with pytest.raises(InputError, match="cut off"):
        read(tmp_path / "t.gz")


@given(st.lists(st.one_of(st.integers(1, 10**9), st.none()), max_size=40), st.integers(1, 60))
def test_line_numbers_hold_across_blocks(tmp_path_factory, positions, block):
    path = tmp_path_factory.mktemp("blocks") / "t.tsv"
    path.write_text("chrom\tpos\n" + "".join(f"1\t{pos}\n" if pos else "\n" for pos in positions))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(table_module, "BLOCK_CHARACTERS", block)
        rows = read_table(path, FIELDS)
    expected = [(line, str(pos)) for line, pos in enumerate(positions, 2) if pos]
    assert list(zip(rows["line"], rows["pos"], strict=True)) == expected


def test_written_text_stays_text_and_numbers_stay_numbers(tmp_path):
    ids = ["=1+1", "@x", "-2+3", "-", "a\tb", None]
    write_table(pd.DataFrame({"id": ids, "=z": -0.1}), tmp_path / "t.tsv.gz")
    lines = gzip.decompress((tmp_path / "t.tsv.gz").read_bytes()).decode().splitlines()
    assert lines == ["id\t'=z", *(f"{text}\t-0.1" for text in ("'=1+1", "'@x", "'-2+3", "-", "a b", "NA"))]


def test_a_failed_write_leaves_no_file(tmp_path):
    def blocks():
        yield pd.DataFrame({"a": [1]})
        raise InputError("bad")

    with pytest.raises(InputError):
        write_table(blocks(), tmp_path / "t.tsv")
    assert not list(tmp_path.iterdir())


def test_a_table_that_was_joined_onto_an_empty_one_is_written_clean(tmp_path):
    rows = pd.DataFrame({"id": ["rs1", "rs2"]})
    write_table(pd.concat([pd.DataFrame({"id": pd.array([], "str")}), rows]), tmp_path / "t.tsv")
    assert (tmp_path / "t.tsv").read_bytes() == b"id\nrs1\nrs2\n"
