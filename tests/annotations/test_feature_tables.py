import csv
import gzip

import numpy as np
import pandas as pd
import pysam
import pytest

from annorisk.annotations.gwava_tables import gwava_table_features
from annorisk.annotations.leaks import reason_to_leave_out
from annorisk.annotations.published import published_score
from annorisk.annotations.search import Search
from annorisk.annotations.tables import table_features
from annorisk.annotations.union import union_features
from annorisk.config.gwava import GWAVA_COLUMNS
from annorisk.errors import InputError
from annorisk.formats.store import read_frame, write_frame
from cadd_support import row, variants_of, write_cadd
from support import SHARED, needs_shared, run_workflow

VARIANTS = variants_of(("1", 20, "T", "C"), ("X", 30, "G", "T"), ("1", 10, "A", "G"), ("2", 10, "A", "G"))
TABLE = pd.DataFrame(
    {
        "CHR": ["chr1", "chr1", "chr1", "chrX", "chr5"],
        "BP": [10, 10, 20, 30, 1],
        "REF": ["A", "A", "C", "g", "A"],
        "ALT": ["C", "G", "T", "t", "C"],
        "depth": [9, 0.5, np.nan, -2.25, 1],
        "open": [False, True, False, True, True],
        "state": ["tss", "quiet", None, "tss", "rare"],
    }
)
FEATURES = pd.DataFrame(
    {
        "depth": [np.nan, -2.25, 0.5],
        "open": [0, 1, 1],
        "state=quiet": [0, 0, 1],
        "state=rare": [0, 0, 0],
        "state=tss": [0, 1, 0],
    },
    index=VARIANTS.index[:3].tolist(),
    dtype="float32",
)


def saved(table, path, **options):
    if path.suffix == ".parquet":
        table.to_parquet(path)
    else:
        table.to_csv(path, **{"sep": "\t", "index": False} | options)
    return str(path)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("t.tsv", {}),
        ("t.tsv.gz", {"na_rep": "NA"}),
        ("t.csv", {"sep": ",", "index": True, "quoting": csv.QUOTE_ALL}),
        ("t.csv", {"sep": ";", "decimal": ",", "lineterminator": "\r\n", "encoding": "utf-8-sig"}),
        ("t.parquet", {}),
    ],
)
def test_a_table_gives_the_same_features_however_it_was_saved(tmp_path, name, options):
    features = table_features(Search(VARIANTS, saved(TABLE, tmp_path / name, **options)))
    pd.testing.assert_frame_equal(features, FEATURES)


def test_files_are_pooled_only_with_the_same_columns(tmp_path):
    files = [saved(TABLE[:2], tmp_path / "a.tsv"), saved(TABLE[1:].iloc[:, ::-1], tmp_path / "b.parquet")]
    pd.testing.assert_frame_equal(table_features(Search(VARIANTS, files)), FEATURES)
    files[1] = saved(TABLE.drop(columns="depth"), tmp_path / "b.tsv")
    with pytest.raises(InputError, match="has depth"):
        table_features(Search(VARIANTS, files))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda table: table.drop(columns=["REF", "ALT"]), "line 3: 1:10 has an earlier row with other values"),
        (lambda table: table.assign(depth=[1, "?", 3, 4, 5]), r"line 3: depth '\?' is not a number"),
        (lambda table: table.assign(depth=[1, np.inf, 3, 4, 5]), "line 3: depth 'inf' is too large"),
        (lambda table: table.assign(BP=[10, 10, 20, 30, 181_000_000]), "line 6: .* probably on GRCh38"),
        (lambda table: table.rename(columns={"BP": "pos_hg38"}), "pos_hg38 is on GRCh38"),
        (lambda table: table.drop(columns="REF"), "one allele"),
        (lambda table: table.assign(depth="5%"), "line 2: depth '5%' is not a number"),
        (lambda table: table.assign(BP=77), "none of the 4 variants"),
        (lambda table: table[["CHR", "BP"]].assign(label=1), "no column is left"),
    ],
)
def test_faulty_tables_are_refused(tmp_path, change, cause):
    with pytest.raises(InputError, match=cause):
        table_features(Search(VARIANTS, saved(change(TABLE), tmp_path / "t.tsv")))


def test_columns_that_give_the_label_away_are_left_out(tmp_path):
    leaks = ["label", "pip", "OMIM", "trait", "cls", "match_group", "pos_hg19", "rsID", "GeneID", "maf"]
    leaks += [
        "start",
        "end",
        "gnomAD_AF",
        "ESP_EUR",
        "TG_AF",
        "isKnownVariant",
        "RawScore",
        "PHRED",
        "Freq100bp",
        "Anc",
    ]
    leaks += ["neg_log_10_p_value", "PVALUE_MLOG", "gwas_p", "beta", "standard_error", "OR", "Z", "CHISQ"]
    table = TABLE.assign(**dict.fromkeys(leaks, 1), gene="BRCA1")
    features = table_features(Search(VARIANTS, saved(table, tmp_path / "t.tsv")))
    pd.testing.assert_frame_equal(features, FEATURES)
    assert all(name in " ".join(features.attrs["notes"]) for name in leaks)
    for name in [*GWAVA_COLUMNS, "gene", "tss", "cDNApos", "protPos", "motifEHIPos", "EncOCCombPVal", "LINE"]:
        assert reason_to_leave_out(name, is_text=False) is None


def test_a_dash_among_numbers_is_a_missing_value(tmp_path):
    table = TABLE.iloc[:, :4].assign(sift=["-", 0.25, "-", "-", "-"], strand=["+", "-", "+", "-", "+"])
    features = table_features(Search(VARIANTS, saved(table, tmp_path / "t.tsv")))
    assert features.fillna(9).to_dict("list") == {"sift": [9, 9, 0.25], "strand=+": [1, 0, 0], "strand=-": [0, 1, 1]}


def test_a_cadd_file_as_a_table_keeps_its_row_choice_and_loses_its_scores(tmp_path):
    rows = [
        row("1", 10, "A", "G", Consequence=name, ConsScore=score, cDNApos=score, RawScore=1, TG_AF=0.3)
        for name, score in [("UPSTREAM", 1), ("SYNONYMOUS", 5)]
    ]
    features = table_features(Search(VARIANTS, write_cadd(tmp_path / "c.tsv", rows)))
    assert features["cDNApos"].tolist() == [5]
    assert not {"RawScore", "PHRED", "TG_AF", "FeatureID", "Pos"} & set(features)


def test_features_without_positions_follow_the_rows_of_the_file_before(tmp_path):
    keys = saved(TABLE.iloc[:, :4].assign(label=True, tss_dist=5), tmp_path / "test.parquet")
    sides = [saved(TABLE[["depth"]].assign(RawScore=1), tmp_path / "a.parquet")]
    sides.append(saved(TABLE[["open", "state"]], tmp_path / "b.parquet"))
    pd.testing.assert_frame_equal(table_features(Search(VARIANTS, [keys, *sides])), FEATURES)
    with pytest.raises(InputError, match="list before this file"):
        table_features(Search(VARIANTS, sides))
    with pytest.raises(InputError, match=r"has 4 rows, but .* has 5"):
        table_features(Search(VARIANTS, [keys, saved(TABLE[["depth"]][1:], tmp_path / "a.parquet")]))


def gwava_table():
    keys = {"": ["rs1", "rs2"], "chr": "chr1", "end": [10, 21], "start": [9, 20]}
    values = {name: [at + 1.0, 0] for at, name in enumerate(GWAVA_COLUMNS)} | {"gerp": np.nan}
    return pd.DataFrame(keys | dict(reversed(values.items())) | {"cls": 1})


def test_gwava_columns_are_read_by_name_at_the_end_position(tmp_path):
    features = gwava_table_features(Search(VARIANTS, saved(gwava_table(), tmp_path / "g.csv", sep=",")))
    expected = {name: at + 1 for at, name in enumerate(GWAVA_COLUMNS)} | {"gerp": 0}
    assert features.to_dict("index") == {VARIANTS.index[2]: expected}
    with pytest.raises(InputError, match="missing: Eralphaa"):
        gwava_table_features(Search(VARIANTS, saved(gwava_table().drop(columns="Eralphaa"), tmp_path / "g.tsv")))


@needs_shared
@pytest.mark.parametrize("read", [gwava_table_features, table_features])
def test_the_real_gwava_table(read):
    path = SHARED / "variants" / "gwava" / "gwava_annotated_example.csv.gz"
    features = read(Search(variants_of(("1", 10_407, None, None), ("1", 12_935, "A", "G")), str(path)))
    with gzip.open(path, "rt") as file:
        header, *rows = (cells[4:-1] for cells in csv.reader(file))
    assert sorted(features) == sorted(header)
    assert np.array_equal(features[header], np.array(rows, np.float32))


@pytest.mark.parametrize("indexed", [False, True])
@pytest.mark.parametrize(("columns", "scores"), [({}, [4, 1]), ({"score": "TSS"}, [5, 2]), ({"score": 7}, [3])])
def test_gwavas_scores_are_found_at_single_bases(tmp_path, indexed, columns, scores):
    path = tmp_path / "scores.bed"
    path.write_text(
        "chr1\t5\t10\tdeletion\t9\t9\t9\nchr1\t9\t10\trs1\t1\t2\t3\nchr1\t10\t11\trs2\t8\t8\t8\n"
        "chr1\t19\t20\trs3\t4\t5\tNA\n"
    )
    file = pysam.tabix_index(str(path), preset="bed") if indexed else str(path)
    assert published_score(Search(VARIANTS, {"file": file, "columns": columns}))["score"].tolist() == scores


def test_any_score_table_with_or_without_a_header(tmp_path):
    path = saved(TABLE, tmp_path / "t.tsv")
    with pytest.raises(InputError, match="no column for score"):
        published_score(Search(VARIANTS, path))
    named = {"file": path, "columns": {"score": "depth"}}
    bare = saved(TABLE, tmp_path / "bare.tsv", header=False)
    numbered = {"file": bare, "columns": {"pos": 2, "ref": 3, "alt": 4, "score": 5}}
    for source in (named, numbered):
        assert published_score(Search(VARIANTS, source))["score"].equals(FEATURES["depth"].dropna())


@pytest.mark.parametrize(
    "text",
    [
        "1,9,10,0.5\n1,19,20,2\n",
        'Our scores\n\n"1";"9";"10";"0,5"\n"1";"19";"20";"2"\n',
        "1\t9.0\t10.0\t0.5\t\n1\t19.0\t20.0\t2\t\n",
    ],
)
def test_a_bed_file_of_scores_as_people_save_it(tmp_path, text):
    (tmp_path / "s.txt").write_text(text)
    assert published_score(Search(VARIANTS, str(tmp_path / "s.txt")))["score"].tolist() == [2, 0.5]


def test_a_column_of_counts_is_not_taken_for_the_end_of_a_bed_row(tmp_path):
    (tmp_path / "s.tsv").write_text("1\t20\t10\t0.5\n")
    with pytest.raises(InputError, match=r"line 1: pos '10' .* before the row's start"):
        published_score(Search(VARIANTS, str(tmp_path / "s.tsv")))


def test_scores_of_intervals_are_refused(tmp_path):
    path = tmp_path / "s.bedGraph"
    path.write_text("".join(f"1\t{start}\t{start + 10}\t1\n" for start in range(0, 500, 10)))
    with pytest.raises(InputError, match="under `tracks`"):
        published_score(Search(VARIANTS, str(path)))


def test_a_union_keeps_the_variants_that_every_part_annotates():
    first = pd.DataFrame({"GC": [1, 2, 3], "a": [4, 5, 6]}, index=[7, 3, 5])
    second = pd.DataFrame({"GC": [10, 20, 30]}, index=[5, 9, 7])
    second.attrs["notes"] = ["Noted."]
    features = union_features({"one": first, "two": second})
    assert features.to_dict("index") == {
        7: {"one:GC": 1, "a": 4, "two:GC": 30},
        5: {"one:GC": 3, "a": 6, "two:GC": 10},
    }
    assert features.attrs["notes"][0] == "two: Noted."
    assert features.attrs["notes"][1].startswith("2 variants")


def test_the_rules_make_each_kind_of_feature_file(tmp_path):
    rows = [row("1", 10, "A", "G", GC=0.25, RawScore=2), row("1", 20, "T", "C", RawScore=3)]
    config = {
        "annotations": {
            "cadd": {"cadd": write_cadd(tmp_path / "c.tsv", rows)},
            "gwava": {"gwava": saved(gwava_table(), tmp_path / "g.csv", sep=",")},
            "own": {"table": saved(TABLE, tmp_path / "t.parquet")},
            "all": {"union": ["cadd", "gwava", "own"]},
        }
    }
    subject = "results/work/scores/mine"
    write_frame(VARIANTS, tmp_path / subject / "variants.parquet")
    targets = [f"{subject}/features/{name}.parquet" for name in ("all", "cadd_score")]
    run_workflow(tmp_path, config, *targets)
    features, scores = (read_frame(tmp_path / target) for target in targets)
    assert features.shape == (1, 949 + 174 + 5)
    assert features.loc[VARIANTS.index[2], ["cadd:GC", "depth"]].tolist() == [0.25, 0.5]
    assert scores["score"].tolist() == [3, 2]
