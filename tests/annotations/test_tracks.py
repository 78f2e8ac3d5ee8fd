import os

import numpy as np
import pandas as pd
import pytest

from annorisk.annotations import tracks as annotator
from annorisk.annotations.proxies import Sites
from annorisk.config.annotations import AnnotationSet
from annorisk.config.reference import Genome
from annorisk.config.tracks import Track
from annorisk.errors import InputError
from annorisk.formats.chain import read_chain
from annorisk.variants.liftover import lift
from annorisk.variants.panel import Panel
from annorisk.variants.panel_build import build_panel
from support import SHARED, needs, needs_shared
from track_support import REAL_TRACKS, at, bedtools, bigwig, column, features, written

# The first three sites are in perfect LD, and the last with none.
PANEL = """\
#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT a b c d
1 100 . A G . . . GT 0/0 0/1 1/1 0/0
1 200 . A G . . . GT 0/0 0/1 1/1 0/0
1 300 . A G . . . GT 0/0 0/1 1/1 0/0
1 400 . A G . . . GT 0/1 0/0 0/1 0/1
"""


def dense(path, *chromosomes):
    return written(
        path, "".join(f"{chrom} {start} {start + 1}\n" for chrom in chromosomes for start in range(0, 2400, 2))
    )


def on(*chromosomes):
    return pd.DataFrame({"chrom": chromosomes, "pos": 1}, index=np.arange(len(chromosomes)) + 10)


def as_bed(variants, path, window=0):
    start, end = (variants["pos"] - 1 - window).clip(0), variants["pos"] + window
    pd.concat(["chr" + variants["chrom"], start, end, variants.index.to_series()], axis=1).to_csv(
        path, sep="\t", header=False, index=False
    )
    return path


@needs("bedtools")
def test_every_measure_agrees_with_bedtools(tmp_path):
    random = np.random.default_rng(1)
    peaks = pd.DataFrame({"chrom": random.choice(["chr1", "chr2"], 400), "start": random.integers(0, 20_000, 400)})
    peaks = peaks.assign(
        end=peaks["start"] + random.integers(1, 150, 400), name="p", score=random.integers(-9, 99, 400)
    )
    peaks["strand"] = random.choice(["+", "-", "."], 400)
    file, ordered = tmp_path / "peaks.bed", tmp_path / "sorted.bed"
    peaks.to_csv(file, sep="\t", header=False, index=False)
    peaks.sort_values(["chrom", "start"]).to_csv(ordered, sep="\t", header=False, index=False)
    variants = pd.DataFrame({"chrom": np.repeat(["1", "2"], 7000), "pos": np.tile(np.arange(1, 21_000, 3), 2)})
    points, windows = as_bed(variants, tmp_path / "points.bed"), as_bed(variants, tmp_path / "windows.bed", 50)

    def last(*arguments):
        rows = bedtools(*arguments, "-b", ordered).drop_duplicates(3, keep="last")
        return rows.iloc[:, -1].astype(float).to_numpy()

    covered = bedtools("coverage", "-a", windows, "-b", ordered)[5].astype(float).to_numpy()
    expected = {
        ("overlap", 0): last("intersect", "-c", "-a", points) > 0,
        ("overlap", 50): last("intersect", "-c", "-a", windows) > 0,
        ("count", 0): last("intersect", "-c", "-a", points),
        ("count", 50): last("intersect", "-c", "-a", windows),
        ("value", 0): last("map", "-o", "max", "-null", 0, "-a", points),
        ("sum", 50): last("map", "-o", "sum", "-null", 0, "-a", windows),
        ("distance", 0): last("closest", "-d", "-a", points),
        ("log_distance", 0): np.log10(1 + last("closest", "-d", "-a", points)),
        ("signed_distance", 0): last("closest", "-D", "b", "-a", points),
        ("coverage", 50): covered / 101,
        ("log_coverage", 50): np.log10(1 + covered),
    }
    tracks = {
        f"{measure} {window}": {"file": str(file), "measure": measure, "window": window} for measure, window in expected
    }
    shuffled = variants.sample(frac=1, random_state=1)
    found = features(tmp_path, shuffled, tracks)
    assert found.index.equals(shuffled.index)
    assert set(found.dtypes) == {np.dtype("float32")}
    for name, values in zip(tracks, expected.values(), strict=True):
        np.testing.assert_allclose(found[name].sort_index(), values, rtol=1e-6, err_msg=name)


@needs_shared
@needs("bedtools")
def test_real_files_in_their_own_formats_agree_with_bedtools(tmp_path):
    files = {file.name: file for file in (REAL_TRACKS / "original_formats").iterdir()}
    variants = pd.DataFrame({"chrom": "19", "pos": np.arange(1_000_000, 1_060_000)})
    found = features(
        tmp_path, variants, {name: {"file": str(file), "measure": "count"} for name, file in files.items()}
    )
    points = as_bed(variants, tmp_path / "points.bed")
    for name, file in files.items():
        assert found[name].any()
        assert found[name].tolist() == bedtools("intersect", "-c", "-a", points, "-b", file)[4].astype(int).tolist()
    assert len(found.columns) == 3


def test_blocks_of_any_size_give_the_whole(tmp_path, monkeypatch):
    file = written(tmp_path / "a.bed", "1 5 20\n2 15 30\n")
    variants = pd.concat([at(*range(1, 40)), at(*range(1, 40), chrom="2")], ignore_index=True).sample(
        frac=1, random_state=1
    )
    whole = features(tmp_path, variants, {"a": file}, context=True)
    monkeypatch.setattr(annotator, "BLOCK_CELLS", 90)
    annotations = AnnotationSet.model_validate({"tracks": {"a": file}, "context": True})
    blocks = list(annotator.Annotator(annotations, tmp_path, Genome()).blocks(variants))
    assert len(blocks) == 8
    pd.testing.assert_frame_equal(pd.concat(blocks).loc[variants.index], whole)


def test_a_labelled_file_is_indexed_once_and_labels_keep_their_case(tmp_path):
    file = written(tmp_path / "mix.bed", "1 5 20 ER\n1 0 10 Er\n1 0 7 ER\n2 0 9 Er\n")
    track = {"file": file, "columns": {"label": 4}, "measure": "count"}
    tracks = {label: track | {"label": label} for label in ("ER", "Er", "MYC")} | {"any": track}
    found = features(tmp_path, pd.concat([at(6, 15), at(1, chrom="2")]), tracks)
    assert found.to_numpy().tolist() == [[2, 1, 0, 3], [1, 0, 0, 1], [0, 1, 0, 1]]
    assert found.attrs["notes"] == ["No row of mix.bed has the label MYC."]
    assert len(list(tmp_path.glob("indexes/*"))) == 1


def test_an_index_is_reused_until_its_file_changes_even_to_an_older_one(tmp_path):
    file = written(tmp_path / "a.bed", "1 0 1\n")
    assert column(tmp_path, at(1, 2), file) == [1, 0]
    (index,) = tmp_path.glob("indexes/*")
    built = index.stat().st_mtime_ns
    assert column(tmp_path, at(1, 2), file, measure="distance") == [0, 1]
    assert [path.stat().st_mtime_ns for path in tmp_path.glob("indexes/*")] == [built]
    index.write_bytes(index.read_bytes()[:-7])
    with pytest.raises(InputError, match="index is damaged"):
        column(tmp_path, at(1, 2), file)
    os.utime(written(tmp_path / "a.bed", "1 1 2\n"), (1, 1))
    assert column(tmp_path, at(1, 2), file) == [0, 1]


@pytest.mark.parametrize("share", [0, 0.02, 0.5, 1])
def test_a_variant_overlaps_where_it_or_any_proxy_does(share):
    random = np.random.default_rng(0)
    own, inside = np.sort(random.integers(1000, size=300)), random.random(1000) < share
    proxies = pd.DataFrame({"row": np.sort(random.integers(200, size=900)), "pos": random.integers(1, 1001, 900)})
    sites = Sites(own, proxies)
    expected = [inside[[place, *proxies.loc[proxies["row"] == row, "pos"] - 1]].any() for row, place in enumerate(own)]
    assert sites.passed_on(Track(file=["a.bed"]), inside[sites.at.at]).tolist() == expected


def test_proxies_pass_annotations_on(tmp_path):
    build_panel([written(tmp_path / "panel.vcf", PANEL)], "1", tmp_path / "panel")
    peak = written(tmp_path / "peak.bed", "1 299 300 p 0 +\n")
    tracks = {
        "peak": peak,
        "score": written(tmp_path / "a.bedGraph", "1 199 200 -3\n1 299 300 -2\n1 149 150 7\n"),
        "distance": {"file": peak, "measure": "distance"},
        "signed": {"file": peak, "measure": "signed_distance"},
    }
    variants = at(400, 150, 100).assign(ref=None, alt=None).astype({"ref": "str", "alt": "str"}).set_axis([7, 9, 8])
    panel = Panel({"1": tmp_path / "panel"})
    own = [[0, 0, 100, 100], [0, 7, 150, -150], [0, 0, 200, -200]]

    found = features(tmp_path, variants, tracks, panel=panel, proxies=True)
    assert found.to_numpy().tolist() == [*own[:2], [1, -2, 0, -200]]
    assert found.attrs["notes"][0].startswith("1 of 3 variants also carry")
    assert features(tmp_path, variants, tracks, panel=panel).to_numpy().tolist() == own
    without_genotypes = features(tmp_path, variants, tracks, proxies=True)
    assert without_genotypes.to_numpy().tolist() == own
    assert "no LD proxies" in without_genotypes.attrs["notes"][0]


def test_a_variant_on_a_chromosome_that_the_set_does_not_cover_has_no_row(tmp_path):
    tracks = {
        "a": dense(tmp_path / "a", 1, 2, "X"),
        "b": dense(tmp_path / "b", 1, 2),
        "few": written(tmp_path / "c", "1 0 1\nM 0 1\n"),
    }
    found = features(tmp_path, on("1", "2", "3", "X", "MT", "GL000192.1"), tracks)
    assert found.to_dict("index") == {10: {"a": 1, "b": 1, "few": 1}, 11: {"a": 1, "b": 1, "few": 0}}
    assert found.attrs["notes"] == ["4 of 6 variants are not annotated: the tracks do not cover chromosome 3, X, MT."]
    assert features(tmp_path, on("Y"), tracks).shape == (0, 3)


def test_a_dense_track_that_lacks_an_autosome_is_refused_unless_it_is_said_to_be_sparse(tmp_path):
    whole, short = dense(tmp_path / "whole", 1, 2, 3), dense(tmp_path / "short", 1, 2)
    for tracks in ({"a": whole, "b": short}, {"b": short}):
        with pytest.raises(InputError, match="short: track b is dense on chromosome 1, 2 and has nothing on 3"):
            features(tmp_path, on("1", "2", "3"), tracks)
    assert column(tmp_path, on("1", "2", "3"), short, sparse=True) == [1, 1, 0]
    assert column(tmp_path, on("1", "2", "3"), short, {"chromosomes": [1, 2]}) == [1, 1]
    with pytest.raises(InputError, match="nothing on the study's chromosomes"):
        column(tmp_path, on("3"), short, {"chromosomes": [3]})


def test_a_file_a_chromosome_covers_only_the_chromosomes_read(tmp_path):
    for chrom in (1, 2):
        written(tmp_path / f"{chrom}.bed", f"{chrom} 0 1\n")
    tracks = {"split": str(tmp_path / "{chrom}.bed"), "whole": dense(tmp_path / "whole", 1, 2, 3)}
    assert features(tmp_path, on("1", "2", "3"), tracks, {"chromosomes": [1, 2]})["split"].tolist() == [1, 1]


@needs_shared
def test_real_tracks_cut_short_or_of_another_build_are_refused(tmp_path):
    with pytest.raises(InputError, match="seems cut short"):
        column(tmp_path, on("1", "2"), str(REAL_TRACKS / "gerp_elements_CHR1_ONLY.bed.gz"))
    with pytest.raises(InputError, match="probably on GRCh37"):
        column(tmp_path, on("1"), str(REAL_TRACKS / "cpg_islands.bed.gz"), {"build": "GRCh38"})


def test_intervals_that_cannot_be_lifted_are_counted(tmp_path):
    chain = written(tmp_path / "chain", "chain 1 chr1 99 + 0 10 chr1 99 + 20 30 1\n10\n")
    track = {"file": written(tmp_path / "a.bed", "1 0 1\n1 50 60\n"), "build": "GRCh38"}
    found = features(tmp_path, at(1, 21), {"a": track}, {"chains": {"GRCh38": chain}})
    assert found["a"].tolist() == [0, 1]
    assert found.attrs["notes"] == ["Intervals of track a that have no place on the study's build: 1."]


def test_an_interval_that_a_chain_moves_there_does_not_cover_a_chromosome(tmp_path):
    blocks = ["chr1 9999 + 0 5000 chr1 9999 + 0 5000 1\n5000", "chr1 9999 + 5000 5010 chrX 9999 + 0 10 2\n10"]
    genome = {"chains": {"GRCh38": written(tmp_path / "chain", "".join(f"chain 1 {block}\n\n" for block in blocks))}}
    file = written(tmp_path / "a.bed", "".join(f"1 {start} {start + 1}\n" for start in range(0, 5010, 2)))
    variants = pd.DataFrame({"chrom": ["1", "X"], "pos": [1, 500]})
    assert column(tmp_path, variants, file, genome, build="GRCh38") == [1]


def test_scores_of_another_build_are_looked_up_there(tmp_path):
    chain = written(tmp_path / "chain", "chain 1 chr1 99 + 0 10 chr1 99 - 69 79 1\n10\n")
    bigwig(tmp_path / "a.bw", 99, [("chr1", 0, 1, 5.0), ("chr1", 1, 50, 2.0)])
    genome = {"chains": {"GRCh38": chain}}
    assert column(tmp_path, at(20, 21, 29, 30, 31), str(tmp_path / "a.bw"), genome, build="GRCh38") == [0, 2, 2, 5, 0]


@needs_shared
def test_lifting_a_real_track_equals_lifting_the_variants(tmp_path):
    chain, file = SHARED / "variants" / "liftover" / "hg19ToHg38.over.chain.gz", str(REAL_TRACKS / "cpg_islands.bed.gz")
    islands = pd.read_csv(file, sep="\t", header=None)
    edges = [
        pd.DataFrame({"chrom": islands[0].str[3:], "pos": islands[side] + shift}) for side in (1, 2) for shift in (0, 1)
    ]
    variants = pd.concat(edges, ignore_index=True)
    lifted = lift(variants, read_chain(chain)).loc[lambda table: table["chrom"].str.len() < 3]
    before = features(tmp_path, variants, {"x": file})["x"]
    genome = {"build": "GRCh38", "chains": {"GRCh37": str(chain)}}
    after = features(tmp_path, lifted, {"x": {"file": file, "build": "GRCh37"}}, genome)["x"]
    assert len(after) > 110_000
    # A few stretches that GRCh37 has twice are one on GRCh38, and so gain the other copy's islands.
    assert (after >= before[after.index]).all()
    assert (after != before[after.index]).mean() < 0.001
