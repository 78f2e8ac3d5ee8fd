"""Search a source's files for a study's variants: what CADD, feature tables and published scores share."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from annorisk.config.reference import Genome
from annorisk.config.sources import Source, is_url
from annorisk.errors import InputError
from annorisk.formats.builds import check_positions
from annorisk.formats.cadd import stated_build, stated_release
from annorisk.formats.table import Layout
from annorisk.formats.text import FilePath
from annorisk.formats.values import integers, refuse
from annorisk.formats.variant_columns import build_mentioned
from annorisk.formats.variant_files import VariantFile
from annorisk.variants.chromosomes import CHROMOSOMES, chromosome_rank, genome_position, normalise_chromosomes
from annorisk.variants.interval_liftover import reversed_chain
from annorisk.variants.intervals import expand_ranges
from annorisk.variants.liftover import lift
from annorisk.variants.lookup import BASES, TRANSITIONS, has_alleles, match_variants
from annorisk.variants.reading import chain_onto

KEYS = ["chrom", "pos", "ref", "alt"]
DEFAULT_CACHE = Path("resources/tabix")

# By how much the share of variants with alleles may differ between hits and controls.
_MAX_ALLELE_GAP = 0.05
# On the wrong build, the reference base is neither allele of about half the SNVs.
_MAX_OTHER_ALLELES, _ENOUGH_TO_JUDGE = 0.3, 20


class Search:
    """One search, for one function to run.

    `source` takes any form that the config does. `genome` has the variants' build, GRCh37 by default, and the chain
    for a source on another. What is fetched from a server stays in `cache`.
    """

    def __init__(
        self,
        variants: pd.DataFrame,
        source: Source | dict | list[str] | str,
        genome: Genome | dict | None = None,
        cache: FilePath = DEFAULT_CACHE,
        may_find_none: bool = False,
    ) -> None:
        self.source = source = Source.model_validate(source)
        self.notes: list[str] = []
        self._may_find_none = may_find_none
        genome = Genome.model_validate(genome or {})
        build = genome.build
        self._build, self._cache, self._asked = source.build or build, Path(cache), len(variants)
        wanted = variants.reindex(columns=KEYS).astype({"ref": "str", "alt": "str"})
        self._labels = variants.get("label")
        self._alleles_set_aside = _alleles_tell_the_label(variants)
        if self._alleles_set_aside:
            wanted = wanted.assign(ref=None, alt=None).astype({"ref": "str", "alt": "str"})
        if self._build != build:
            if self._build not in genome.chains:
                raise InputError(f"it is on {self._build}: give the chain from there to {build}", source.file[0])
            # An index can only be asked on its own build, so the variants go to the source.
            wanted = lift(wanted, reversed_chain(chain_onto(genome, self._build)))
            self.notes.append(f"The source is on {self._build}, where {len(wanted):,} variants have a place.")
        self._wanted = wanted[chromosome_rank(wanted["chrom"]) > 0]
        self._in_order = np.argsort(genome_position(self._wanted), kind="stable")
        self._sites = genome_position(self._wanted)[self._in_order]
        self._site_seen = np.zeros(len(self._sites), bool)

    @property
    def saw_a_site(self) -> bool:
        """Whether any row so far lay at a variant's position, or no variant was to be found."""
        return bool(self._site_seen.any()) or not len(self._sites)

    def paths(self) -> list[str]:
        """Where `{chrom}` stands in a name, a chromosome without a file is one that the source does not cover."""
        needed = [chrom for chrom in CHROMOSOMES if chrom in set(self._wanted["chrom"].unique())]
        paths = self.source.paths(needed or CHROMOSOMES)
        return [path for path in paths if path in self.source.file or is_url(path) or Path(path).exists()] or paths

    def files(self, layout_of: Callable[[FilePath], Layout]) -> list[VariantFile]:
        remote = self.source.remote
        files = [
            VariantFile(path, layout_of, self._cache if remote and is_url(path) else None) for path in self.paths()
        ]
        self.check([file.layout for file in files])
        return files

    def check(self, layouts: Sequence[Layout]) -> None:
        """Refuse files of another build, and files so unlike that a model could tell which one a row is from."""
        first = layouts[0]
        for layout in layouts:
            if (stated := stated_build(layout)) not in (None, self._build):
                cause = f"its header shows that it is on {stated}, not {self._build}"
                raise InputError(f"{cause}: declare `build: {stated}` for it, and a chain", layout.path, 1)
            position = layout.header[layout.columns["pos"]] if layout.header else ""
            if (named := build_mentioned(position)) not in (None, self._build):
                cause = f"its column {position} is on {named}, not {self._build}"
                raise InputError(f"{cause}: declare its `build`, or name another under `columns`", layout.path)
            if "alt" in layout.columns and "ref" not in layout.columns:
                raise InputError("it has a column for one allele: name `ref` under `columns` too", layout.path)
            if len(releases := {stated_release(layout), stated_release(first)} - {None}) > 1:
                names = " and ".join(sorted(map(str, releases)))
                raise InputError(f"it and {first.path} mix CADD {names}, whose values differ", layout.path, 1)
            if odd := layout.columns.keys() ^ first.columns.keys():
                cause = f"only one of it and {first.path} has {', '.join(sorted(odd)[:10])}"
                raise InputError(f"{cause}: files that are pooled need the same columns", layout.path)

    def rows(self, file: VariantFile) -> Iterator[pd.DataFrame]:
        """Blocks of the file's rows that lie at the variants' positions."""
        for block in file.rows(self._wanted):
            yield self.at_sites(block, file.layout)

    def at_sites(self, block: pd.DataFrame, layout: Layout) -> pd.DataFrame:
        """The rows at the variants' positions, with `KEYS` in the variant table's form."""
        block = self._placed(block, layout)
        places = genome_position(block)
        first, after = np.searchsorted(self._sites, places), np.searchsorted(self._sites, places, "right")
        self._site_seen[first[first < after]] = True
        rows = block if (first < after).all() else block[first < after]
        alleles = rows.reindex(columns=["ref", "alt"]).astype("str")
        return rows.assign(ref=alleles["ref"].str.upper(), alt=alleles["alt"].str.upper())

    def needed(self, rows: pd.DataFrame) -> pd.Index:
        """Of some rows at the variants' positions, those that are so far a variant's best match."""
        sites = np.unique(genome_position(rows))
        first, after = np.searchsorted(self._sites, sites), np.searchsorted(self._sites, sites, "right")
        nearby = self._in_order[expand_ranges(first, after)[1]]
        return pd.Index(match_variants(self._wanted.iloc[nearby], rows, swap_indels=False)["row"].unique())

    def join(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Each variant's row, on the variants' index, and the notes that account for the others."""
        found = match_variants(self._wanted, rows, swap_indels=False)
        self._account_for(found, has_alleles(rows).any())
        joined = rows.loc[found["row"]].set_axis(found.index)
        if self._labels is not None:
            _check_guessed_alleles(joined.loc[found["by_position"], KEYS], self._labels, self.source.file[0])
        return joined

    def _placed(self, block: pd.DataFrame, layout: Layout) -> pd.DataFrame:
        if (unplaced := block["chrom"].isna() | block["pos"].isna()).any():
            block = block[~unplaced]
        chrom, pos = normalise_chromosomes(block["chrom"]), integers(block, "pos", layout.path)
        block = block.assign(chrom=chrom, pos=pos)
        check_positions(block, self._build, layout.path)
        if "start" not in block:
            return block
        length = (pos - integers(block, "start", layout.path)).fillna(0)
        if (length < 0).any():
            refuse(block, length < 0, "pos", layout.path, "is read as an end, but lies before the row's start")
        long = length > 1
        if long.sum() > max(len(block) / 2, _ENOUGH_TO_JUDGE):
            raise InputError("its rows are intervals, not single bases: declare it under `tracks`", layout.path)
        return block[~long].drop(columns="start")

    def _account_for(self, found: pd.DataFrame, source_has_alleles: bool) -> None:
        wanted, name = self._wanted, self.source.file[0]
        at_site = np.isin(genome_position(wanted), self._sites[self._site_seen])
        other = at_site & ~wanted.index.isin(found.index)
        snv = at_site & (wanted["ref"].str.upper().isin(BASES) & wanted["alt"].str.upper().isin(BASES)).to_numpy()
        if snv.sum() >= _ENOUGH_TO_JUDGE and other[snv].mean() > _MAX_OTHER_ALLELES:
            likely = "GRCh38" if self._build == "GRCh37" else "GRCh37"
            raise InputError(
                f"{other[snv].sum():,} of the {snv.sum():,} SNVs at its positions have other alleles there. It or the "
                f"variants are probably on {likely}, not {self._build}, or their alleles are on the other strand",
                name,
            )
        if self._asked and found.empty and not self._may_find_none:
            raise InputError(f"it holds none of the {self._asked:,} variants: is it on {self._build}?", name)

        counts = {
            "have no row in the source, and are not annotated": self._asked - len(found) - other.sum(),
            "have other alleles in the source, and are not annotated": other.sum(),
            "were found with their alleles the other way round, and take the source's values as they are": (
                found["swapped"].sum()
            ),
            "were looked up without alleles: each takes the transition where the source has it, else its first SNV": (
                found["by_position"].sum() if source_has_alleles else 0
            ),
        }
        if self._alleles_set_aside and source_has_alleles:
            self.notes.append("Hits and controls do not have alleles equally often, so no variant's own were used.")
        self.notes += [f"{count:,} of {self._asked:,} variants {fate}." for fate, count in counts.items() if count]


def refuse_conflicts(rows: pd.DataFrame) -> None:
    """Rows of one variant must agree in every column but `file` and `line`."""
    repeated = rows[rows.duplicated(KEYS, keep=False)]
    distinct = repeated.drop_duplicates(list(rows.columns.difference(["file", "line"])))
    if (again := distinct.duplicated(KEYS)).any():
        row = distinct[again].iloc[0]
        variant = ":".join(row[KEYS].dropna().map(str))
        raise InputError(f"{variant} has an earlier row with other values", row["file"], int(row["line"]))


def _alleles_tell_the_label(variants: pd.DataFrame) -> bool:
    """If only hits had their alleles guessed, a transversion would mark a control."""
    if "label" not in variants:
        return False
    shares = has_alleles(variants).groupby(variants["label"]).mean()
    return bool(shares.max() - shares.min() > _MAX_ALLELE_GAP)


def _check_guessed_alleles(rows: pd.DataFrame, labels: pd.Series, path: str) -> None:
    """A source with all three SNVs for one class gives it only transitions, while the other keeps its own."""
    rows = rows[has_alleles(rows)]
    by_class = (~(rows["ref"] + rows["alt"]).isin(TRANSITIONS)).groupby(labels[rows.index])
    shares = by_class.mean()[by_class.size() >= _ENOUGH_TO_JUDGE]
    if shares.min() < _MAX_ALLELE_GAP < shares.max() - shares.min():
        raise InputError(
            f"looked up without alleles, it gives a transversion for {shares[1]:.0%} of the hits and {shares[0]:.0%} "
            "of the controls, which would tell a model the label. It needs all three SNVs at the positions of both",
            path,
        )
