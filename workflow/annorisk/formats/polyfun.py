"""Summary statistics with priors, for PolyFun's finemapper.py."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from annorisk.errors import InputError
from annorisk.formats.bare_rows import Counts, one_word
from annorisk.formats.store import write_table
from annorisk.formats.text import FilePath
from annorisk.variants.chromosomes import chromosome_rank, genome_position


def write_polyfun(blocks: Iterable[pd.DataFrame], path: FilePath, source: str, sample_size: int | None) -> Counts:
    """In the input's order, each variant once. `blocks` is read twice, and `source` is named in messages."""
    total, parts = 0, []
    for block in blocks:
        rows = block[_is_usable(block)]
        total += len(block)
        parts.append(rows[["n", "z"]].astype(np.float32).assign(key=_keys(rows)))
    usable = pd.concat(parts)
    del parts
    if usable.empty:
        raise InputError(
            "PolyFun needs a position, an effect allele, another allele and a signed z, and no row has them all. "
            "z is read from a column of its own, or from beta or the odds ratio together with the standard error. "
            "Name the columns under `columns`, or take polyfun out of `exports`",
            source,
        )
    if not sample_size and not (usable["n"] > 0).any():
        raise InputError("PolyFun needs the sample size, and there is no column for it: give `sample_size`", source)
    kept = np.zeros(total, bool)
    kept[usable.index] = True
    kept[_repeats(usable)] = False
    usual_n = usable["n"][usable["n"] > 0].median()

    def tables() -> Iterator[pd.DataFrame]:
        for block in blocks:
            rows = block[kept[block.index]]
            n = sample_size or rows["n"].where(rows["n"] > 0, usual_n).round().astype(np.int64)
            yield _table(rows).assign(SNPVAR=rows["weight"], Z=rows["z"], N=n)

    write_table(tables(), path)
    return {
        "written": int(kept.sum()),
        "left out without a position, two alleles or an additive z": total - len(usable),
        "left out as repeats": len(usable) - int(kept.sum()),
    }


def _is_usable(rows: pd.DataFrame) -> pd.Series:
    placed = (rows["pos"] > 0) & (chromosome_rank(rows["chrom"]) > 0)
    alleles = rows["a1"].notna() & rows["a2"].notna() & (rows["a1"] != rows["a2"])
    return placed & alleles & np.isfinite(rows["z"]) & rows["additive"]


def _keys(rows: pd.DataFrame) -> pd.Series:
    """As PolyFun tells variants apart: a SNV's alleles in either order, an indel's as they stand."""
    a1, a2 = rows["a1"], rows["a2"]
    swap = (a1 > a2) & (a1.str.len() == 1) & (a2.str.len() == 1)
    key = pd.DataFrame({"site": genome_position(rows), "first": a1.mask(swap, a2), "second": a2.mask(swap, a1)})
    return pd.util.hash_pandas_object(key, index=False)


def _repeats(usable: pd.DataFrame) -> pd.Index:
    """Of a variant's rows, all but the one with the largest sample, then the strongest signal."""
    keys = np.sort(usable["key"].to_numpy())
    shared = usable[usable["key"].isin(keys[1:][keys[1:] == keys[:-1]])]
    ranked = shared.assign(strength=shared["z"].abs()).sort_values(["n", "strength", "z"], ascending=False)
    return ranked.index[ranked["key"].duplicated()]


def _table(rows: pd.DataFrame) -> pd.DataFrame:
    a1, a2, names = one_word(rows["a1"]), one_word(rows["a2"]), one_word(rows["id"])
    if names.hasnans:
        names = names.fillna(rows["chrom"] + ":" + rows["pos"].astype("str") + ":" + a2 + ":" + a1)
    return pd.DataFrame({"CHR": chromosome_rank(rows["chrom"]), "SNP": names, "BP": rows["pos"], "A1": a1, "A2": a2})
