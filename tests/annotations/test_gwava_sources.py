from pathlib import Path

import numpy as np
import pandas as pd

from annorisk.annotations.tracks import annotate
from annorisk.config.annotations import AnnotationSet
from annorisk.config.gwava import GWAVA_COLUMNS, gwava_tracks
from annorisk.config.reference import Genome
from annorisk.simulate.files import write_files
from annorisk.simulate.gwava_files import gwava_features
from annorisk.simulate.world import simulate
from support import SHARED, needs_shared
from track_support import at, column, written

EXAMPLE = SHARED / "variants" / "gwava" / "gwava_annotated_example.csv.gz"


@needs_shared
def test_the_names_are_those_of_a_real_table():
    assert len(GWAVA_COLUMNS) == 174
    assert sorted(GWAVA_COLUMNS) == sorted(pd.read_csv(EXAMPLE).columns[4:-1])


@needs_shared
def test_the_distances_to_start_sites_are_those_of_a_real_table(tmp_path):
    real = pd.read_csv(EXAMPLE)
    # The two start sites of DDX11L1 in GENCODE.
    sites = written(tmp_path / "tss.gff", "".join(f"chr1 x CapSite {pos} {pos} . + . a\n" for pos in (11869, 12010)))
    assert column(tmp_path, at(*real["end"]), sites, measure="signed_distance") == real["tss_dist"].tolist()


def test_the_declaration_gives_the_columns_that_the_simulator_works_out_by_itself(tmp_path):
    world = simulate(1, ("22",), 2_000_000)
    annotations = AnnotationSet(gwava_sources=f"{tmp_path}/source_data/")
    write_files(world, {Path(track.file[0]) for track in annotations.tracks.values()})
    found = annotate(world.sites[["chrom", "pos"]], annotations, tmp_path / "indexes", Genome(chromosomes=["22"]))
    expected = gwava_features(world)
    assert list(found) == GWAVA_COLUMNS
    for name in GWAVA_COLUMNS:
        np.testing.assert_allclose(found[name], expected[name], rtol=1e-5, atol=1e-6, err_msg=name)
    assert len(list(tmp_path.glob("indexes/*"))) == 13


def test_only_gerp_stays_on_the_server():
    assert [name for name, track in gwava_tracks("https://example.org/a").items() if track.remote] == [
        "gerp",
        "avg_gerp",
    ]
