"""What jobs ask for follows their inputs, and the threads that they get change nothing."""

import gzip
import re

import numpy as np
import pandas as pd

from annorisk.formats.store import write_frame
from support import run_workflow
from tiny_study import write_tiny_study

WORK = "results/work/classifiers/gwas_catalogue/held_out"
THREADED = ("annotate_tracks", "fit_model", "fit_baseline", "try_candidate", "fit_chosen", "score_variants")


def tables_of(results):
    texts = [*results.glob("tables/**/*.tsv"), *results.glob("predictions/**/*.gz"), *results.glob("scores/*.gz")]
    return {
        str(path.relative_to(results)): gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_text()
        for path in texts
    }


def test_small_jobs_get_one_thread_and_more_change_no_table(tmp_path):
    config = write_tiny_study(tmp_path) | {"models": ["elastic_net", "random_forest"]}
    config["score"] = {
        "chosen": "pool.tsv",
        "forest": {"file": "pool.tsv", "model": "gwas_catalogue/mine/random_forest"},
    }
    assert "threads:" not in run_workflow(tmp_path, config).stdout

    shared = ["--set-threads", *(f"{rule}=2" for rule in THREADED)]
    assert "threads: 2" in run_workflow(tmp_path, config | {"pathvars": {"results": "two"}}, *shared).stdout
    alone = tables_of(tmp_path / "results")
    assert {"tables/auc.tsv", "scores/forest.tsv.gz"} <= set(alone)
    assert tables_of(tmp_path / "two") == alone


def test_a_fit_asks_by_its_cells_however_well_they_compress(tmp_path):
    config = write_tiny_study(tmp_path)
    features = tmp_path / WORK / "features" / "mine.parquet"
    fitted = f"{WORK}/fits/mine/elastic_net.scores.parquet"
    run_workflow(tmp_path, config, f"{WORK}/features/mine.parquet", "results/work/declarations/annotations/mine.json")
    write_frame(pd.DataFrame(np.zeros((250_000, 200), np.float32)).add_prefix("x"), features)

    planned = run_workflow(tmp_path, config, fitted, "--dry-run", "--allowed-rules", "fit_model").stdout
    assert "threads: 2" in planned
    matrix_mb = 250_000 * 200 * 4 / 1e6
    assert 5 * matrix_mb < int(re.findall(r"mem_mb=(\d+)", planned)[-1]) < 10 * matrix_mb


def test_scoring_asks_for_the_time_to_read_a_table_without_an_index(tmp_path):
    config = write_tiny_study(tmp_path) | {"annotations": {"mine": {"table": "table.tsv"}}}
    with (tmp_path / "table.tsv").open("w") as table:
        table.write("chrom\tpos\tx\n1\t1\t1\n")
        table.truncate(10**10)  # holes, which take no room
    (model := tmp_path / "results/models/gwas_catalogue/chosen/chosen/ranking.npz").parent.mkdir(parents=True)
    model.touch()
    only_scoring = ["results/work/scores/gwas/ranking.parquet", "--dry-run", "--allowed-rules", "score_variants"]
    planned = run_workflow(tmp_path, config, *only_scoring).stdout
    assert 1000 < int(re.findall(r"runtime=(\d+)", planned)[-1]) < 2000
