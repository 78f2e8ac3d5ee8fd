import os
import subprocess

import pandas as pd
import pytest

from annorisk.config.ld_inputs import ld_inputs
from annorisk.config.loading import load_study
from annorisk.config.reference import Genome
from annorisk.config.track_indexes import Reading
from annorisk.formats.store import read_frame, write_frame
from loopback import Loopback
from rerun_support import jobs_in
from support import workflow_call

FEATURES = "results/work/scores/list/features/mine.parquet"


def test_two_studies_at_once_build_a_common_file_once_and_keep_files_of_one_name_apart(tmp_path):
    (tmp_path / "common.bed").write_text("chr1\t29\t30\n")
    starts = {"a": 10, "b": 20}
    with Loopback(tmp_path) as server:
        config = {
            "pathvars": {"resources": str(tmp_path / "shared")},
            "annotations": {"mine": {"tracks": {"own": "own.bed", "common": f"{server.url}/common.bed"}}},
        }
        calls = []
        for name, start in starts.items():
            variants = pd.DataFrame({"chrom": "1", "pos": [11, 21, 30]})
            write_frame(variants, tmp_path / name / "results/work/scores/list/variants.parquet")
            (tmp_path / name / "own.bed").write_text(f"chr1\t{start}\t{start + 1}\n")
            os.utime(tmp_path / name / "own.bed", (1e9, 1e9))  # the same name, size and date
            calls.append(workflow_call(tmp_path / name, config, FEATURES))
        runs = [subprocess.Popen(**call) for call in calls]
        outputs = [run.communicate()[0] for run in runs]

    assert [run.returncode for run in runs] == [0, 0], "".join(outputs)
    assert jobs_in("".join(outputs)) == {"download": 1, "index_track": 3, "annotate_tracks": 2}
    assert len(server.requests) == 1
    assert read_frame(tmp_path / "a" / FEATURES).to_dict("list") == {"own": [1, 0, 0], "common": [0, 0, 1]}
    assert read_frame(tmp_path / "b" / FEATURES).to_dict("list") == {"own": [0, 1, 0], "common": [0, 0, 1]}


@pytest.mark.parametrize(
    "name_of",
    [ld_inputs, lambda study: Reading.of(study.annotations["mine"].tracks["a"], Genome()).key],
    ids=["LD", "index"],
)
def test_what_is_built_from_a_simulated_file_is_named_by_its_seed(name_of):
    config = {
        "simulated": True,
        "reference": {"genotypes": "resources/demo/panel.vcf.gz"},
        "annotations": {"mine": {"tracks": {"a": "resources/demo/a.bed"}}},
    }
    first, again, second = (name_of(load_study(config | {"seed": seed})) for seed in (1, 1, 2))
    assert first == again != second
