"""A classifier's candidates: its hits, and every variant that may be drawn as a control."""

from dataclasses import dataclass, field

import pandas as pd

from annorisk.config.classifiers import Labelling
from annorisk.config.genome import MHC
from annorisk.config.reference import Genome
from annorisk.config.sources import Source
from annorisk.errors import InputError
from annorisk.formats.variant_columns import OF_HITS, PROPERTIES, require_field
from annorisk.variants.chromosomes import genome_position
from annorisk.variants.genes import in_exon
from annorisk.variants.hits import as_it_stood, is_substitution, qualifying
from annorisk.variants.ledger import Ledger
from annorisk.variants.nearby import distance_to
from annorisk.variants.properties import add_gene_properties
from annorisk.variants.reading import iter_variants, origin_of, read_variants
from annorisk.variants.same_build import PlacedIds
from annorisk.variants.table import distinct, in_genome_order, is_among, is_named_in
from annorisk.variants.traits import of_trait, trait_note

_KEPT = ("chrom", "pos", "id", "ref", "alt", "label", "source", "line", "input_pos", "mlog10p", "match_group")


@dataclass
class Collector:
    settings: Labelling
    genome: Genome
    genes: pd.DataFrame | None
    ledger: Ledger
    _notes: list[str] = field(default_factory=list)

    def collect(self, name: str) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The candidates in genome order, and all significant sites, which no control may be in LD with."""
        settings = self.settings
        if settings.labelled:
            kind, title = "labelled", f"The labels of {origin_of(settings.labelled, self.genome)}"
            candidates, published = self._labelled(settings.labelled), None
            significant = candidates.iloc[:0]
        else:
            assert settings.hits and settings.controls
            origin = origin_of(settings.hits, self.genome)
            kind = settings.kind or self._kind(name, origin)
            origin += f" ({', '.join(settings.trait)})" if settings.trait else ""
            title = f"{origin} against {origin_of(settings.controls, self.genome)}"
            published = self._published_beside(kind)
            candidates, significant = self._from_lists(settings.hits, settings.controls, kind)

        candidates = in_genome_order(candidates[candidates.columns.intersection([*_KEPT, *PROPERTIES])])
        notes = self._notes + add_gene_properties(candidates, self.genes, kind)
        candidates.attrs = {
            "title": f"{title}, outside exons" if settings.exclude_exons else title,
            "kind": kind,
            "published": published,
            "steps": self.ledger.steps(),
            "notes": notes,
        }
        require_both_classes(candidates, name)
        return candidates, significant[["chrom", "pos"]].assign(ref=None, alt=None)

    def _kind(self, name: str, origin: str) -> str:
        if self.settings.controls_within_bp:
            return "disease"
        return "catalogue" if origin == "GWAS Catalog" or name == "gwas_catalogue" else "lists"

    def _published_beside(self, kind: str) -> str | None:
        if kind == "disease":
            return "hgmd_nonexonic" if self.settings.exclude_exons else "hgmd"
        return "gwas_catalogue" if kind == "catalogue" and not self.settings.trait else None

    def _labelled(self, source: Source) -> pd.DataFrame:
        rows = read_variants(source, self.genome, (*PROPERTIES, "label", "match_group"))
        require_field("label", rows, source.file[0])
        self.ledger.enter(rows)
        rows = self.ledger.drop(rows, ~rows["label"].isin((0, 1)), "no label")
        rows = self._outside_exons(self._in_scope(self.ledger.drop_unusable(rows), "labelled"))
        return self._apart(*(rows[rows["label"] == label] for label in (1, 0)))

    def _from_lists(self, hit_source: Source, pool_source: Source, kind: str) -> tuple[pd.DataFrame, pd.DataFrame]:
        ledger = self.ledger
        listed = read_variants(hit_source, self.genome, OF_HITS).assign(label=1)
        ledger.enter(listed)
        if listed["chrom"].isna().all():
            raise InputError("no row has a chromosome and position", hit_source.file[0])
        wanted = of_trait(listed, self.settings.trait) if self.settings.trait else None
        listed = as_it_stood(listed, self.settings, ledger)
        significant = ledger.drop_unusable(qualifying(listed, self.settings, ledger))
        hits = self._in_scope(significant, kind)
        if wanted is not None:
            # Other traits' rows stay among the listed and the significant, so that none becomes a control.
            hits = ledger.drop(hits, ~wanted[hits.index], "another trait")
            self._notes.append(trait_note(hits))
        # Controls lie near any hit, so that leaving out exons leaves a part of the same classifier.
        pool, hits = self._pool(pool_source, listed, hits, kind), self._outside_exons(hits)
        pool = self._outside_exons(pool)
        if kind != "catalogue":
            return self._apart(hits, pool), significant

        hits, pool = distinct(hits, ledger, by_position=True), distinct(pool, ledger, by_position=True)
        # Otherwise a model would learn what is on an array, and the classes' alleles would come from different files.
        hits = ledger.drop(hits, ~is_among(hits, pool), "a hit that is not in the control pool")
        described = ["ref", "alt", *pool.columns.intersection(PROPERTIES)]
        hits = hits.drop(columns=["ref", "alt", *PROPERTIES], errors="ignore").merge(pool[["chrom", "pos", *described]])
        named = listed["id"].str.lower().str.findall(r"rs\d+").explode().dropna()
        in_catalog = is_among(pool, listed) | is_named_in(pool, named.astype("str"))
        pool = ledger.drop(pool, in_catalog, "listed among the hits, at any p-value")
        return pd.concat([hits, pool], ignore_index=True), significant

    def _pool(self, source: Source, listed: pd.DataFrame, hits: pd.DataFrame, kind: str) -> pd.DataFrame:
        """Read in blocks, as all population variants would not fit in memory."""
        kept, placed = [], PlacedIds(listed)
        reach = self.settings.controls_within_bp
        for block in iter_variants(source, self.genome, PROPERTIES):
            block["label"] = 0
            self.ledger.enter(block)
            placed.check(block)
            block = self.ledger.drop_unusable(block)
            if reach:
                block = self.ledger.drop(block, distance_to(block, hits) > reach, f"more than {reach:,} bp from a hit")
            kept.append(self._in_scope(block, kind))
        return pd.concat(kept, ignore_index=True)

    def _in_scope(self, rows: pd.DataFrame, kind: str) -> pd.DataFrame:
        drop = self.ledger.drop
        rows = drop(rows, ~rows["chrom"].isin(self.genome.chromosomes), "not on the study's chromosomes")
        if kind != "labelled":
            rows = drop(rows, (rows["chrom"] == "6") & rows["pos"].between(*MHC[self.genome.build]), "in the MHC")
        if kind == "disease":
            rows = drop(rows, ~is_substitution(rows), "not a single-base substitution")
        return rows

    def _outside_exons(self, rows: pd.DataFrame) -> pd.DataFrame:
        if not self.settings.exclude_exons or self.genes is None:
            return rows
        return self.ledger.drop(rows, in_exon(rows, self.genes), "in an exon")

    def _apart(self, hits: pd.DataFrame, pool: pd.DataFrame) -> pd.DataFrame:
        """Each variant once, and in one class only."""
        by_position = min(hits["alt"].notna().mean(), pool["alt"].notna().mean()) < 0.5
        if by_position:
            # One class has no alleles, so neither may: both then get theirs by the same rule.
            hits, pool = (rows.assign(ref=None, alt=None).astype({"ref": "str", "alt": "str"}) for rows in (hits, pool))
        rows = pd.concat([distinct(rows, self.ledger, by_position) for rows in (hits, pool)], ignore_index=True)
        in_both = rows.assign(**_unordered_alleles(rows)).duplicated(["chrom", "pos", "ref", "alt"], keep=False)
        mixed = rows["label"].groupby(genome_position(rows)).transform("nunique") > 1
        return self.ledger.drop(rows, in_both & mixed, "both a hit and a control")


def require_both_classes(variants: pd.DataFrame, name: str) -> None:
    for label, role in ((1, "hits"), (0, "controls")):
        if not (variants["label"] == label).any():
            account = "; ".join(f"{step['step']}: {step[role]:,}" for step in variants.attrs["steps"])
            raise InputError(f"classifier {name} has no {role} left. {account}")


def _unordered_alleles(rows: pd.DataFrame) -> dict[str, pd.Series]:
    """A>G and G>A at one site are the same variant, written from either allele."""
    swap = (rows["ref"] > rows["alt"]) & (rows["ref"].str.len() == rows["alt"].str.len())
    return {"ref": rows["ref"].mask(swap, rows["alt"]), "alt": rows["alt"].mask(swap, rows["ref"])}
