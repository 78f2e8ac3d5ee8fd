import pandas as pd

from annorisk.formats.store import read_frame, write_frame
from support import ROOT, planned_jobs, run_workflow
from track_support import written

# Any table of variants can stand where the workflow keeps those of a list to be scored.
SNAKEFILE = f"""
include: "{ROOT / "workflow" / "Snakefile"}"

rule default:
    default_target: True
    input: GENES, expand("results/work/scores/list/features/{{name}}.parquet", name=study.annotations)
"""


def test_sets_share_indexes_and_a_changed_track_reruns_only_its_own(tmp_path):
    (tmp_path / "Snakefile").write_text(SNAKEFILE)
    variants = pd.DataFrame({"chrom": ["1", "Y", "1"], "pos": [30, 5, 11]}, index=[8, 6, 4])
    write_frame(variants, tmp_path / "results/work/scores/list/variants.parquet")
    written(tmp_path / "genes.txt", "A chr1 + 0 20 0 0 1 0, 20,\n")
    written(tmp_path / "a.bed", "chr1 10 11\n")
    written(tmp_path / "b.bedGraph", "chr1 19 20 2.5\n")
    written(tmp_path / "chain", "chain 1 chr1 99 + 0 50 chr1 99 + 10 60 1\n50\n")
    config = {
        "chains": {"GRCh38": "chain"},
        "reference": {"genes": {"file": "genes.txt", "build": "GRCh38"}},
        "annotations": {
            "both": {"tracks": {"<b>x</b>": "a.bed", "b": {"file": "b.bedGraph", "build": "GRCh38"}}},
            "near": {"tracks": {"a": {"file": "a.bed", "measure": "distance"}}},
        },
    }
    run_workflow(tmp_path, config, root=tmp_path)
    both = read_frame(tmp_path / "results/work/scores/list/features/both.parquet")
    assert both.to_dict("index") == {4: {"<b>x</b>": 1, "b": 0}, 8: {"<b>x</b>": 0, "b": 2.5}}
    assert "chromosome Y" in both.attrs["notes"][0]
    assert len(list(tmp_path.glob("resources/tracks/*"))) == 2
    assert set(read_frame(*tmp_path.glob("resources/genes/*"))["start"]) == {10}

    written(tmp_path / "b.bedGraph", "chr1 19 20 3.5\n")
    assert planned_jobs(tmp_path, config, root=tmp_path) == {"index_track": 1, "annotate_tracks": 1}
