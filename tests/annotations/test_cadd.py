import gzip
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from annorisk.annotations import cadd
from annorisk.annotations.cadd import cadd_feature_blocks, cadd_features
from annorisk.annotations.published import published_score
from annorisk.annotations.search import Search
from annorisk.errors import InputError
from annorisk.formats import table
from annorisk.formats.store import read_frame, write_row_groups
from cadd_support import COLUMNS, chosen_rows, plain_expansion, row, variants_of, write_cadd
from support import SHARED, needs_shared

REAL = SHARED / "variants" / "cadd"
SCORES_ONLY = ["#Chrom", "Pos", "Ref", "Alt", "RawScore", "PHRED"]


def whole_genome(positions, chrom="1"):
    """Each position has reference C and three alternatives, told apart by GerpS."""
    alternatives = {"A": 1, "G": 2, "T": 3}
    return [row(chrom, pos, "C", alt, GerpS=gerp) for pos in positions for alt, gerp in alternatives.items()]


def test_the_known_answer(tmp_path):
    path = write_cadd(tmp_path / "a.tsv", [row("1", 5, "A", "G")])
    features = cadd_features(Search(variants_of(("1", 5, "A", "G")), path))
    assert features.shape == (1, 949)
    assert features.columns.is_unique
    assert set(features.dtypes) == {np.dtype("float32")}
    assert np.count_nonzero(features) == 48
    assert features.to_numpy(float).sum() == pytest.approx(1696.8004, abs=1e-4)


@needs_shared
@pytest.mark.parametrize(
    ("name", "variants", "width"),
    [
        ("clinvar_20140303_pathogenic.cadd_v1.0", 15_794, 949),
        ("esp6500_maf5.cadd_v1.0", 20_464, 949),
        ("clinvar.cadd_v1.3", 7_839, 949),
        ("esp6500.cadd_v1.3", 8_544, 949),
        ("example.cadd_v1.6_GRCh37", 6, 949),
        ("example.cadd_v1.7_GRCh37", 6, 949),
        ("example.cadd_v1.7_GRCh38", 6, 903),
    ],
)
def test_every_real_release_expands_as_the_plain_implementation_does(name, variants, width):
    path, build = str(REAL / f"{name}.tsv.gz"), "GRCh38" if "38" in name[-2:] else "GRCh37"
    chosen = chosen_rows(path)
    features = cadd_features(Search(variants_of(*chosen), path, {"build": build}))
    assert features.shape == (variants, width)
    assert any("903" in note for note in features.attrs["notes"]) == (width == 903)

    expected = np.zeros(features.shape)
    places = {name: at for at, name in enumerate(features.columns)}
    for number, chosen_row in enumerate(chosen.values()):
        for feature, value in plain_expansion(chosen_row).items():
            expected[number, places[feature]] = value
    assert np.allclose(features, expected, rtol=1e-6, atol=1e-30)
    scores = published_score(Search(variants_of(*chosen), path, {"build": build}))["score"]
    assert np.allclose(scores, [float(each["RawScore"]) for each in chosen.values()])


@pytest.mark.parametrize("seed", range(3))
def test_the_row_chosen_does_not_depend_on_order_files_or_blocks(tmp_path, monkeypatch, seed):
    rows = [
        row("1", 5, "A", "G", Consequence=consequence, ConsScore=score, FeatureID=feature, cDNApos=mark)
        for mark, (consequence, score, feature) in enumerate(
            [
                ("REGULATORY", 9, "A"),
                ("SYNONYMOUS", 5, "A"),
                ("NON_SYNONYMOUS", 7, "ENST2"),
                ("NON_SYNONYMOUS", 7, "ENST10"),
            ]
        )
    ]
    rows += [row("1", 5, "G", "A", Consequence="STOP_GAINED", ConsScore=8), row("1", 5, "A", "G", Length="NA")]
    random.Random(seed).shuffle(rows)
    monkeypatch.setattr(table, "BLOCK_CHARACTERS", 100)
    files = [write_cadd(tmp_path / "a.tsv", rows[:3]), write_cadd(tmp_path / "b.tsv", rows[3:])]
    assert cadd_features(Search(variants_of(("1", 5, "A", "G")), files))["cDNApos"].tolist() == [3]


@pytest.mark.parametrize("indexed", [False, True])
@pytest.mark.parametrize("spelling", ["X", "chrX", "23"])
def test_each_variant_gets_its_own_allele_or_no_row(tmp_path, indexed, spelling):
    path = write_cadd(tmp_path / "a.tsv", whole_genome([5, 6], spelling), indexed=indexed)
    variants = variants_of(
        ("X", 5, "C", "A"),
        ("X", 5, "c", "g"),
        ("X", 6, "A", "C"),
        ("X", 6, None, None),
        ("X", 6, "A", "G"),
        ("X", 7, "C", "A"),
        ("2", 5, "C", "A"),
    )
    features = cadd_features(Search(variants, path))
    assert features["GerpS"].to_dict() == dict(zip(variants.index, [1, 2, 1, 3], strict=False))
    notes = " ".join(features.attrs["notes"])
    for account in ("2 of 7 variants have no row", "1 of 7 variants have other alleles", "way round", "transition"):
        assert account in notes


def test_when_only_hits_lack_alleles_the_controls_are_treated_alike(tmp_path):
    path = write_cadd(tmp_path / "a.tsv", whole_genome([5, 6, 7]))
    variants = variants_of(("1", 5, None, None), ("1", 6, "C", "A"), ("1", 7, "C", "G")).assign(label=[1, 0, 0])
    features = cadd_features(Search(variants, path))
    assert features["base:C>T"].tolist() == [1, 1, 1]


def test_a_file_of_scores_is_no_annotation_source(tmp_path):
    path = write_cadd(tmp_path / "a.tsv", [row("1", 5, "A", "G", RawScore=1.5)], columns=SCORES_ONLY)
    variants = variants_of(("1", 5, "A", "G"))
    with pytest.raises(InputError, match=r"missing: Length, GC, .*Consequence"):
        cadd_features(Search(variants, path))
    assert published_score(Search(variants, path))["score"].tolist() == [1.5]


def test_a_grch37_file_may_lack_no_column(tmp_path):
    path = write_cadd(tmp_path / "a.tsv", whole_genome([5]), columns=[c for c in COLUMNS if c != "Segway"])
    with pytest.raises(InputError, match="missing: Segway"):
        cadd_features(Search(variants_of(("1", 5, "C", "A")), path))


@pytest.mark.parametrize("indexed", [False, True])
def test_the_other_build_is_refused_until_declared_and_then_lifted(tmp_path, indexed):
    rows = whole_genome([101, 200]) + whole_genome([11, 20], "2")
    path = write_cadd(tmp_path / "a.tsv", rows, "##CADD GRCh38-v1.7 (c) simulated", indexed=indexed)
    chain = tmp_path / "38to37.chain"
    chain.write_text(
        "chain 9 chr1 1000 + 100 200 chr1 1000 + 500 600 1\n100\n\nchain 9 chr2 1000 + 10 20 chr3 1000 - 0 10 2\n10\n\n"
    )
    variants = variants_of(
        ("1", 501, "C", "A"), ("1", 600, "C", "T"), ("3", 1000, "G", "C"), ("3", 991, "G", "A"), ("1", 101, "C", "A")
    )
    with pytest.raises(InputError, match=r"a\.tsv.*on GRCh38, not GRCh37"):
        cadd_features(Search(variants, path))
    features = cadd_features(Search(variants, {"file": path, "build": "hg38"}, {"chains": {"GRCh38": str(chain)}}))
    assert features["GerpS"].to_dict() == dict(zip(variants.index, [1, 3, 2, 3], strict=False))


def test_variants_of_another_build_show_in_their_alleles(tmp_path):
    path = write_cadd(tmp_path / "a.tsv", whole_genome(range(1, 41)), indexed=True)
    variants = variants_of(*(("1", pos, *("CT" if pos % 2 else "AG")) for pos in range(1, 41)))
    with pytest.raises(InputError, match=r"20 of the 40 SNVs.*GRCh38"):
        cadd_features(Search(variants, path))


def test_releases_are_not_pooled(tmp_path):
    files = [write_cadd(tmp_path / f"{v}.tsv", whole_genome([5]), f"## CADD {v} (c)") for v in ("v1.2", "v1.3")]
    with pytest.raises(InputError, match=r"mix CADD v1\.2 and v1\.3"):
        cadd_features(Search(variants_of(("1", 5, "C", "A")), files))


def test_faults_name_their_line(tmp_path):
    variants = variants_of(("1", 5, "C", "A"), ("1", 6, "C", "A"))
    path = write_cadd(tmp_path / "a.tsv", [row("1", 5, "C", "A"), row("1", 6, "C", "A", GC="high")])
    with pytest.raises(InputError, match="line 4: GC 'high' is not a number"):
        cadd_features(Search(variants, path))
    cut = tmp_path / "cut.tsv.gz"
    cut.write_bytes(gzip.compress(Path(write_cadd(tmp_path / "b.tsv", whole_genome([5, 6]))).read_bytes()[:-40]))
    with pytest.raises(InputError, match=r"line 8: .*cut off"):
        cadd_features(Search(variants, str(cut)))


def test_blocks_written_in_turn_read_back_as_one_frame(tmp_path, monkeypatch):
    monkeypatch.setattr(cadd, "BLOCK_ROWS", 2)
    path = write_cadd(tmp_path / "a.tsv", whole_genome([5, 6]))
    variants = variants_of(*(("1", pos, "C", alt) for pos in (6, 5, 4) for alt in "TAG"))
    write_row_groups(cadd_feature_blocks(Search(variants, path)), tmp_path / "f.parquet")
    written, whole = read_frame(tmp_path / "f.parquet"), cadd_features(Search(variants, path))
    pd.testing.assert_frame_equal(written, whole, check_index_type="equiv")
    assert written["GerpS"].tolist() == [3, 1, 2, 3, 1, 2]
    assert written.attrs == whole.attrs != {}


def test_a_source_with_every_allele_for_one_class_only_is_refused(tmp_path):
    """Hits without alleles would all get a transition, and only controls a transversion."""
    own = [row("1", pos, "C", "TTA"[pos % 3]) for pos in range(1, 61)]
    variants = variants_of(*[("1", pos, None, None) for pos in range(1, 61)]).assign(label=[1] * 30 + [0] * 30)
    assert cadd_features(Search(variants, write_cadd(tmp_path / "own.tsv", own)))["isTv"].sum() == 20
    mixed = write_cadd(tmp_path / "mixed.tsv", whole_genome(range(1, 31)) + own[30:])
    with pytest.raises(InputError, match="a transversion for 0% of the hits and 33% of the controls"):
        cadd_features(Search(variants, mixed))


def test_a_distance_with_a_thousands_point_is_whole(tmp_path):
    path = write_cadd(tmp_path / "a.tsv", [row("1", 5, "A", "G", minDistTSS="85.229")])
    features = cadd_features(Search(variants_of(("1", 5, "A", "G")), path))
    assert features["minDistTSS"].tolist() == pytest.approx([np.log(85_229)], abs=1e-4)
