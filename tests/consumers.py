"""Each export read as its consumer reads it, and held to that tool's rules."""

import subprocess

import numpy as np
import pandas as pd


def split_at_white_space(path, **options):
    table = pd.read_csv(path, sep=r"\s+", quoting=3, **options)
    assert isinstance(table.index, pd.RangeIndex), "a row has more fields than the header"
    assert table.notna().all(axis=None)
    return table


def read_polyfun(path):
    table = split_at_white_space(path, dtype={"A1": str, "A2": str})
    assert list(table) == ["CHR", "SNP", "BP", "A1", "A2", "SNPVAR", "Z", "N"]
    assert all(table[name].dtype.kind == "i" for name in ("CHR", "BP", "N"))
    assert np.isfinite(table[["SNPVAR", "Z"]]).all(axis=None)
    assert table["SNPVAR"].min() >= table["SNPVAR"].max() / 100 > 0
    keys = {
        (row.CHR, row.BP, *(sorted([row.A1, row.A2]) if len(row.A1 + row.A2) == 2 else [row.A1, row.A2]))
        for row in table.itertuples()
    }
    assert len(keys) == len(table)
    return table


def read_susie(path, variants):
    weights = np.loadtxt(path)
    assert weights.shape == (variants,)
    assert (np.isfinite(weights) & (weights > 0)).all()
    return weights


def read_ldsc(path, bim):
    table, listed = split_at_white_space(path), split_at_white_space(bim, header=None)
    assert list(table)[:4] == ["CHR", "BP", "SNP", "CM"]
    assert table[["CHR", "BP", "SNP"]].values.tolist() == listed[[0, 3, 1]].values.tolist()
    assert np.isfinite(table.iloc[:, 4:]).all(axis=None)
    return table


def read_regenie(folder):
    """The annotations, once the three files agree."""
    rows = split_at_white_space(folder / "regenie.anno", names=["id", "gene", "category", "weight"])
    sets = split_at_white_space(folder / "regenie.setlist", names=["gene", "chrom", "pos", "id"])
    masks = split_at_white_space(folder / "regenie.masks", names=["mask", "category"])
    assert (rows["weight"] >= 0).all()
    assert not rows.duplicated(["id", "gene"]).any()
    assert sets["gene"].is_unique
    assert sets["chrom"].isin(range(1, 24)).all()
    assert sets["pos"].dtype.kind == "i"
    members = sets.assign(id=sets["id"].str.split(",")).explode("id")
    assert sorted(members[["id", "gene"]].values.tolist()) == sorted(rows[["id", "gene"]].values.tolist())
    assert masks["mask"].is_unique
    assert set(",".join(masks["category"]).split(",")) == set(rows["category"])
    assert rows["category"].nunique() <= 63
    return rows


def tabix(path, *arguments):
    printed = subprocess.run(["tabix", path, *arguments], check=True, capture_output=True, text=True)
    assert not printed.stderr
    return [line.split("\t") for line in printed.stdout.splitlines()]
