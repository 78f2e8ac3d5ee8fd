"""The least that makes a study: a Catalog whose hits favour one of two tracks, a pool, and a GWAS to score."""

import numpy as np
import pandas as pd


def write_tiny_study(folder):
    """Writes the inputs and returns the config."""
    rng = np.random.default_rng(0)
    pool = pd.DataFrame({"chrom": np.repeat(np.arange(1, 7), 2000), "pos": np.tile(np.arange(1, 2001) * 20_000, 6)})
    pool["rsid"] = [f"rs{number}" for number in range(len(pool))]
    pool["maf"] = rng.uniform(0.01, 0.5, len(pool)).round(3)
    pool.to_csv(folder / "pool.tsv", sep="\t", index=False)

    inside = {name: rng.random(len(pool)) < 0.2 for name in ("planted", "noise")}
    for name, rows in inside.items():
        track = pd.DataFrame(
            {"chrom": "chr" + pool["chrom"].astype(str), "start": pool["pos"] - 50, "end": pool["pos"]}
        )
        track[rows].to_csv(folder / f"{name}.bed", sep="\t", header=False, index=False)

    hits = pool.sample(300, weights=1 + 7 * inside["planted"], random_state=0)
    catalog = pd.DataFrame({"CHR_ID": hits["chrom"], "CHR_POS": hits["pos"], "SNPS": hits["rsid"], "P-VALUE": "1E-9"})
    catalog.to_csv(folder / "catalog.tsv", sep="\t", index=False)
    gwas = pool.sample(500, random_state=1).drop(columns="maf").assign(p=rng.random(500))
    gwas.to_csv(folder / "gwas.csv", index=False)
    return {
        "classifiers": {"gwas_catalogue": {"hits": "catalog.tsv", "controls": "pool.tsv"}},
        "annotations": {"mine": {"tracks": {"planted": "planted.bed", "<b>x</b>": "noise.bed"}}},
        "models": ["elastic_net"],
        "protocols": ["held_out"],
        "score": {"gwas": "gwas.csv"},
    }
