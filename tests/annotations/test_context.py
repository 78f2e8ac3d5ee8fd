"""Context columns against sums over every base, and means weighted by LD against NumPy's correlations."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annorisk.annotations.tracks import Annotator
from annorisk.config.annotations import AnnotationSet
from annorisk.config.reference import Genome
from annorisk.config.tracks import Track
from annorisk.ranking.annotating import Annotations
from annorisk.variants import ld
from annorisk.variants.decay import decayed_coverage
from annorisk.variants.intervals import Intervals, Positions
from annorisk.variants.panel import Panel
from annorisk.variants.panel_build import build_panel
from track_support import at, features, written


def by_base(intervals, position, reach):
    bases = np.unique([base for start, end in intervals for base in range(start, end)])
    gaps = np.abs(bases - position)
    return np.where(gaps == 0, -np.expm1(-0.5 / reach), np.exp(-gaps / reach) * np.sinh(0.5 / reach)).sum()


@given(
    st.lists(st.tuples(st.integers(0, 300), st.integers(0, 60)), max_size=8),
    st.lists(st.integers(0, 400), min_size=1, max_size=20),
    st.sampled_from([1, 30, 1_000_000]),
    st.sampled_from([0, 240_000_000]),
)
def test_decayed_coverage_is_the_weighted_sum_over_bases(spans, positions, reach, offset):
    spans = [(offset + start, offset + start + length) for start, length in spans]
    positions = np.sort(positions) + offset
    intervals = Intervals.of(pd.DataFrame(spans, columns=["start", "end"], dtype="int32"))
    found = decayed_coverage(intervals.edges, Positions(positions), reach)
    np.testing.assert_allclose(found, [by_base(spans, position, reach) for position in positions], atol=3e-7)


def test_context_columns_on_paper(tmp_path):
    tracks = {
        "a": written(tmp_path / "a.bed", "1 1990 2089\n1 20000 20900\n"),
        "s": written(tmp_path / "s.bedGraph", "1 0 1 2\n1 5000 5003 6\n"),
    }
    found = features(tmp_path, at(1000, 5_000_000), tracks, context=True)
    root = {reach: by_base([(1990, 2089), (20000, 20900)], 999, reach) ** 0.5 for reach in (3e3, 3e4, 1e5, 1e6)}
    assert found.iloc[0].to_dict() == pytest.approx(
        {"a": 0, "s": 0, "a_log_distance": np.log10(992), "a_coarse_distance": np.log10(1.991), "s_mean_1kb": 2}
        | {f"a_log_coverage_{kb}kb": np.log10(1 + bases) for kb, bases in {1: 10, 10: 99, 100: 999, 500: 999}.items()}
        | {"a_contrast_3kb": root[3e3] - root[1e5], "a_contrast_30kb": root[3e4] - root[1e6]}
        | {f"s_mean_{kb}kb": 5 for kb in (10, 100, 500)},
        rel=1e-5,
    )
    assert found["a_coarse_distance"][1] == pytest.approx(np.log10(1001))


def test_a_contrast_needs_a_window():
    with pytest.raises(ValueError, match="contrast needs a window"):
        Track(file="a.bed", measure="contrast")


PEOPLE, POSITIONS, MARKED = 200, np.arange(1, 13) * 1000, np.arange(12) % 3 == 0


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    """A panel of two blocks of six sites, its genotypes, and a track on every third site."""
    folder, rng = tmp_path_factory.mktemp("linked"), np.random.default_rng(0)
    blocks = np.repeat(rng.integers(3, size=(2, PEOPLE)), 6, axis=0)
    calls = np.where(rng.random(blocks.shape) < 0.2, rng.integers(3, size=blocks.shape), blocks)
    lines = [
        "##fileformat=VCFv4.2",
        "#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT " + " ".join(map(str, range(PEOPLE))),
    ]
    for pos, row in zip(POSITIONS, calls, strict=True):
        lines.append(f"1 {pos} . A G . . . GT " + " ".join(np.array(["0/0", "0/1", "1/1"])[row]))
    build_panel([written(folder / "panel.vcf", "\n".join(lines) + "\n")], "1", folder / "1.arrow")
    marks = [f"1 {pos - 1} {pos}\n" for pos in (*POSITIONS[MARKED], 500_000)]
    return folder, calls, {"a": written(folder / "a.bed", "".join(marks) + "2 4 5\n")}


def ld_column(linked, variants):
    folder, _, tracks = linked
    return features(folder, variants, tracks, panel=Panel({"1": folder / "1.arrow"}), context=True)["a_ld"]


def test_the_ld_column_is_the_mean_weighted_by_unbiased_r2(linked):
    r2 = np.corrcoef(linked[1]) ** 2
    weights = r2 - (1 - r2) / (PEOPLE - 2)
    np.testing.assert_allclose(ld_column(linked, at(*POSITIONS)), weights @ MARKED / weights.sum(axis=1), atol=1e-5)


def test_threads_change_no_ld_column(linked, monkeypatch):
    monkeypatch.setattr(ld, "SITES_A_TASK", 5)
    folder, _, tracks = linked
    annotations, panel = AnnotationSet(tracks=tracks, context=True), Panel({"1": folder / "1.arrow"})
    shared = Annotator.of_files_now(annotations, folder / "indexes", Genome(), panel, threads=3)
    assert shared.annotate(at(*POSITIONS))["a_ld"].tolist() == ld_column(linked, at(*POSITIONS)).tolist()


def test_a_variant_outside_the_panel_takes_its_nearest_site_or_else_its_own_value(linked):
    inside = ld_column(linked, at(1000, 7000, 12000))
    others = pd.concat([at(1, 7400, 90_000, 500_000, 600_000), at(5, 6, chrom="2")], ignore_index=True)
    assert ld_column(linked, others.assign(ref="C", alt="T")).tolist() == [*inside, 1, 0, 1, 0]


def test_a_saved_declaration_gives_the_ld_column_under_its_track(linked):
    folder, _, tracks = linked
    declaration = {
        "sets": {"mine": {"tracks": tracks, "context": True}},
        "panel": {"file": [str(folder / "1.arrow")]},
        **{"parts": ["mine"], "resources": str(folder), "build": "GRCh37", "chromosomes": ["1", "2"], "chains": {}},
    }
    annotations = Annotations(declaration, ["a", "a_ld"])
    pd.testing.assert_series_equal(annotations.features(at(3000, 8000))["a_ld"], ld_column(linked, at(3000, 8000)))
    assert annotations.groups == {"a": "a", "a_ld": "a"}
