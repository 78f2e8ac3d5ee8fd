"""The variants that an earlier GWAS found suggestive, with their p-values in a later one."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pandas as pd

from annorisk.config.reference import Genome, Ld
from annorisk.config.replication import Replication
from annorisk.config.sources import Source
from annorisk.formats.variant_columns import SIGNIFICANCE, require_field
from annorisk.variants.hits import at_most, below
from annorisk.variants.ledger import Ledger
from annorisk.variants.lookup import match_variants
from annorisk.variants.nearby import SIGNAL_BP, clump
from annorisk.variants.reading import iter_variants, with_alleles
from annorisk.variants.same_build import check_same_build
from annorisk.variants.table import distinct, in_genome_order, is_among, is_named_in

if TYPE_CHECKING:
    from annorisk.variants.panel import Panel


def suggestive_variants(pair: Replication, genome: Genome, panel: Panel | None, ld: Ld, ledger: Ledger) -> pd.DataFrame:
    earlier = _in_window(pair, genome, ledger)
    later = _rows_about(earlier, pair.later, genome)
    check_same_build(earlier, later)
    found = later.reindex(_counterparts(earlier, later)).set_axis(earlier.index)

    # A file without positions, as METAL's, takes them from the other GWAS.
    placed = (earlier["pos"] == 0) & (found["pos"] > 0) & (earlier["problem"] == "no position")
    earlier = earlier.assign(
        chrom=earlier["chrom"].mask(placed, found["chrom"]),
        pos=earlier["pos"].mask(placed, found["pos"]).astype("int64"),
        problem=earlier["problem"].mask(placed),
        mlog10p_later=found["mlog10p"],
    )
    earlier = ledger.drop_unusable(earlier)
    earlier = ledger.drop(earlier, earlier["mlog10p_later"].isna(), "no p-value in the later GWAS")
    variants = in_genome_order(distinct(earlier, ledger)).rename(columns={"mlog10p": "mlog10p_earlier"})
    variants["lead"] = clump(variants, variants["mlog10p_earlier"], panel, ld) == variants.index
    if panel:
        # Where the GWAS gives no alleles, the panel does, just as the Catalog's hits and controls got theirs.
        variants.update(panel.lookup(variants[variants["ref"].isna()])[["ref", "alt"]])

    method = f"r² {ld.signal_r2:g} in the reference panel" if panel else f"distance ({SIGNAL_BP // 1000} kb)"
    variants.attrs = {"steps": ledger.steps(), "notes": [f"Clumps are formed by {method}."]}
    return variants


def _in_window(pair: Replication, genome: Genome, ledger: Ledger) -> pd.DataFrame:
    kept = []
    for block in _with_p(pair.earlier, genome):
        ledger.enter(block)
        block = ledger.drop(block, block["mlog10p"].isna(), "no p-value")
        inside = below(block["mlog10p"], pair.p_suggestive) & ~at_most(block["mlog10p"], pair.p_significant)
        kept.append(ledger.drop(block, ~inside, f"p not between {pair.p_significant:g} and {pair.p_suggestive:g}"))
    return pd.concat(kept, ignore_index=True)


def _rows_about(earlier: pd.DataFrame, source: Source, genome: Genome) -> pd.DataFrame:
    placed, names = earlier[earlier["pos"] > 0], earlier["id"]
    blocks = (block[is_among(block, placed) | is_named_in(block, names)] for block in _with_p(source, genome))
    rows = pd.concat(blocks, ignore_index=True)
    rows = rows[rows["mlog10p"].notna() & (rows["problem"].isna() | (rows["pos"] == 0))]
    # Of several rows for one variant the weakest counts, whatever their order.
    return rows.sort_values("mlog10p", kind="stable", ignore_index=True)


def _with_p(source: Source, genome: Genome) -> Iterator[pd.DataFrame]:
    for block in iter_variants(source, genome, SIGNIFICANCE):
        require_field("mlog10p", block, source.file[0])
        yield with_alleles(block)


def _counterparts(earlier: pd.DataFrame, later: pd.DataFrame) -> pd.Series:
    """Each earlier variant's row in the later GWAS: by position and alleles, else by rsID, as strands may differ."""
    by_site = match_variants(earlier[earlier["pos"] > 0], later[later["pos"] > 0])["row"]
    named = later[later["id"].str.startswith("rs")].drop_duplicates("id", keep=False)
    by_name = earlier["id"].map(pd.Series(named.index, index=named["id"]))
    return by_site.reindex(earlier.index).fillna(by_name).fillna(-1).astype(int)
