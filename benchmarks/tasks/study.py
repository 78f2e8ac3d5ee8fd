"""catalogue_ld.yaml under `paper`, from an empty folder to its report, beside the same steps in R, PLINK and bedtools.

The peer draws its own controls and split, so the AUCs agree only within their intervals. It is spared the liftover,
the gene model, the baselines, the account of dropped rows and the saved models.
"""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import yaml

from harness import ROOT, SHARED, SNAKEMAKE, Result, run_command

STUDY = SHARED / "studies" / "catalogue_ld.yaml"


def run(size: str, scratch: Path) -> Iterator[Result]:
    if size != "usual" or not STUDY.exists():
        return
    config = yaml.safe_load(STUDY.read_text().replace("../shared", str(SHARED))) | {"protocols": ["paper"]}
    (scratch / "study.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    tracks = config["annotations"]["gagliano"]["tracks"].values()
    peer = run_command("Rscript", Path(__file__).with_suffix(".R"), SHARED / "data" / "variants", *tracks, cwd=scratch)
    options = ["--configfile", "study.yaml", "--cores", "1", "--quiet"]
    ours = run_command(*SNAKEMAKE, "--snakefile", ROOT / "Snakefile", *options, cwd=scratch)

    tables = [scratch / "auc.tsv", scratch / config["pathvars"]["results"] / "tables" / "auc.tsv"]
    theirs, own = (pd.read_csv(path, sep="\t", index_col=["annotations", "model"]) for path in tables)
    own = own.loc[theirs.index]
    overlap = (own["auc_low"] < theirs["auc_high"]) & (theirs["auc_low"] < own["auc_high"])
    agrees = bool((overlap & ((own["hits"] / theirs["hits"] - 1).abs() < 0.02)).all())
    yield Result("study", size, "R, PLINK 1.9, bedtools", peer.seconds, ours.seconds, ours.peak_mib, agrees)
