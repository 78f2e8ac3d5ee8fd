"""What the reference panel knows of a table of variants: frequencies, proxies and LD."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from annorisk.formats.ld_store import LdStore
from annorisk.formats.text import FilePath
from annorisk.variants.lookup import has_alleles, match_variants

FEW_SAMPLES = 100


class _Found(NamedTuple):
    """The variants found on one chromosome: their places in the table, and their sites' in the store."""

    chrom: str
    store: LdStore
    places: NDArray[np.int64]
    sites: NDArray[np.int64]


class Panel:
    """The files that `build_panel` wrote, one a chromosome.

    A variant with alleles is found by them, in either order and any case. One without takes the site at its
    position, and of several: one with MAF of at least `min_maf`, then a SNV, then the highest MAF.
    Sites that do not vary, or are called in under half of the samples, count as absent.
    """

    def __init__(self, files: Mapping[str, FilePath]) -> None:
        self.files = dict(files)

    def lookup(self, variants: pd.DataFrame) -> pd.DataFrame:
        """The panel's `ref`, `alt`, `maf` and number of `partners` for the variants found, in their order."""
        parts = [_empty(ref="str", alt="str", maf="float64", partners="int64")]
        for _, store, places, sites in self._find(variants):
            offsets, _ = store.lists("proxies")
            part = store.frame(["ref", "alt", "maf"], sites).set_axis(places)
            parts.append(part.assign(partners=offsets[sites + 1] - offsets[sites]))
        return _in_order_of(variants, parts)

    def proxies(self, variants: pd.DataFrame) -> pd.DataFrame:
        """`row chrom pos r2`: each other position in LD with a variant, whose index is `row`."""
        parts = [_empty(row="int64", chrom="str", pos="int64", r2="float32")]
        for chrom, store, places, sites in self._find(variants):
            offsets, proxies = store.lists("proxies")
            sizes = offsets[sites + 1] - offsets[sites]
            items = np.arange(sizes.sum()) + np.repeat(offsets[sites] - (sizes.cumsum() - sizes), sizes)
            part = {
                "row": np.repeat(variants.index.to_numpy()[places], sizes),
                "chrom": chrom,
                "pos": store.numbers("pos")[proxies[items]],
                "r2": store.lists("r2")[1][items],
            }
            parts.append(pd.DataFrame(part, copy=False))
        return pd.concat(parts, ignore_index=True)

    def linked(self, variants: pd.DataFrame, r2: float, window_bp: int, threads: int = 1) -> pd.DataFrame:
        """`row_a row_b r2`: each pair among these variants above any r², once, whatever their MAF."""
        from annorisk.variants.ld import find_pairs  # Numba is slow to import, and look-ups need none

        parts = [_empty(row_a="int64", row_b="int64", r2="float32")]
        for _, store, places, sites in self._find(variants):
            rows = variants.index.to_numpy()[places]
            order = np.lexsort([rows, sites])
            rows, sites = rows[order], sites[order]
            pairs = find_pairs(store.numbers("pos")[sites], _planes(store)[sites], r2, window_bp, threads)
            parts.append(pd.DataFrame({"row_a": rows[pairs.first], "row_b": rows[pairs.second], "r2": pairs.r2}))
        return pd.concat(parts, ignore_index=True)

    def weighted_sums(
        self,
        variants: pd.DataFrame,
        values_of: Callable[[pd.DataFrame], pd.DataFrame] | None = None,
        window_bp: int | None = None,
        threads: int = 1,
    ) -> pd.DataFrame:
        """For the variants found, sums of their neighbours' values weighted by r² - (1 - r²) / (n - 2).

        The neighbours are all sites in the window with MAF of at least `min_maf`, the variant's own included.
        `values_of` gets them as a variant table, a chromosome at a time, and returns columns on its index;
        missing values and rows add nothing. Without it, the one column is the `ld_score`.
        """
        from annorisk.variants.ld import weighted_sums

        parts = []
        for chrom, store, places, sites in self._find(variants):
            pos, planes = store.numbers("pos"), _planes(store)
            common = np.flatnonzero(store.numbers("maf")[: len(planes)] >= store.facts["min_maf"])
            neighbours = store.frame(["pos", "id", "ref", "alt", "maf"], common)
            neighbours.insert(0, "chrom", chrom)
            values = values_of(neighbours) if values_of else pd.DataFrame({"ld_score": 1.0}, index=common)
            sums = weighted_sums(
                pos[sites],
                planes[sites],
                pos[common],
                planes[common],
                values.reindex(common).to_numpy(np.float32, na_value=0),
                store.facts["window_bp"] if window_bp is None else window_bp,
                threads,
            )
            parts.append(pd.DataFrame(sums, index=places, columns=values.columns))
        return _in_order_of(variants, parts or [_empty() if values_of else _empty(ld_score="float64")])

    def sites(self, chrom: str) -> pd.DataFrame:
        """Every site of the genotype file, in its order and on its own build, with `maf` and `study_pos`.

        `allele` is 1 but for the further alleles of a line. `study_pos` is missing where a site has no place.
        """
        store = LdStore(self.files[chrom])
        names = {f"own_{name}" if store.facts["lifted"] else name: name for name in ("pos", "ref", "alt")}
        order = np.argsort(store.numbers("row"))
        sites = store.frame([*names, "id", "allele", "maf"], order).rename(columns=names).reset_index(drop=True)
        placed = pd.Series(store.numbers("pos")[order], dtype="Int64")
        sites = sites.assign(chrom=chrom, study_pos=placed.where(placed > 0))
        return sites[["chrom", "pos", "id", "ref", "alt", "allele", "maf", "study_pos"]]

    def notes(self) -> list[str]:
        """Sentences for the report."""
        facts = [LdStore(path).facts for path in self.files.values()]
        if not facts:
            return []
        total: Counter[str] = Counter()
        for chromosome in facts:
            total.update(chromosome)
        people = min(chromosome["samples"] for chromosome in facts)
        notes = [f"LD was measured in {people:,} people at {total['usable']:,} sites of the reference panel."]
        causes = {
            "unplaced": "have no position on their chromosome in the study's build",
            "seldom_called": "are called in under half of the people",
            "constant": "do not vary in these people",
        }
        notes += [f"Left out of LD: {total[key]:,} sites that {text}." for key, text in causes.items() if total[key]]
        if people < FEW_SAMPLES:
            notes.append("In so few people, r² is imprecise and too high on average.")
        return notes

    def _find(self, variants: pd.DataFrame) -> Iterator[_Found]:
        on_chromosome = variants.groupby("chrom", observed=True).indices
        for chrom, path in self.files.items():
            if chrom in on_chromosome:
                store, places = LdStore(path), on_chromosome[chrom]
                sites = _sites_of(variants.take(places).reset_index(drop=True), chrom, store)
                yield _Found(chrom, store, places[sites >= 0], sites[sites >= 0])


def _sites_of(variants: pd.DataFrame, chrom: str, store: LdStore) -> NDArray[np.int64]:
    """Each variant's row in the store, or -1."""
    pos, wanted = store.numbers("pos")[: store.facts["usable"]], variants["pos"].to_numpy(np.int64)
    first = np.minimum(np.searchsorted(pos, wanted), len(pos) - 1)
    sites = np.where(pos[first] == wanted, first, -1)
    named = sites >= 0
    alone = named & (np.searchsorted(pos, wanted, side="right") == first + 1)
    named[alone] = ~_spelt_alike(variants[alone], store.frame(["ref", "alt"], first[alone]))
    named[named] = has_alleles(variants[named])
    if named.any():
        offered = store.frame(["pos", "ref", "alt"], np.flatnonzero(np.isin(pos, wanted[named])))
        matches = match_variants(variants[named], offered.assign(chrom=chrom))
        sites[named] = -1
        sites[matches.index] = matches["row"]
    return sites


def _spelt_alike(variants: pd.DataFrame, sites: pd.DataFrame) -> NDArray[np.bool_]:
    """Row by row, in either order. That settles most variants, at a fraction of the cost of matching."""
    (ref, alt), (first, second) = (
        [alleles.array for _, alleles in table.reindex(columns=["ref", "alt"]).astype("str").items()]
        for table in (variants, sites)
    )
    return (ref == first) & (alt == second) | (ref == second) & (alt == first)


def _planes(store: LdStore) -> NDArray[np.uint64]:
    return store.lists("planes")[1].reshape(store.facts["usable"], 3, -1)


def _in_order_of(variants: pd.DataFrame, parts: list[pd.DataFrame]) -> pd.DataFrame:
    """One table on the variants' index, from tables indexed by place."""
    table = pd.concat(parts).sort_index()
    return table.set_axis(variants.index[table.index])


def _empty(**types: str) -> pd.DataFrame:
    return pd.DataFrame({name: pd.Series(dtype=kind) for name, kind in types.items()}, index=pd.RangeIndex(0))
