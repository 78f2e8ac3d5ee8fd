"""A saved model's features for any variants, from the declaration that it carries."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Self

import pandas as pd

from annorisk.annotations.declaration import Declaration
from annorisk.annotations.tracks import Annotator
from annorisk.annotations.union import union_features
from annorisk.config.annotations import AnnotationSet
from annorisk.config.context import columns_by_track
from annorisk.config.reference import Genome
from annorisk.config.sources import Source
from annorisk.evaluation.baselines import beside
from annorisk.evaluation.fitted import FittedModel
from annorisk.ranking.known import KnownVariants
from annorisk.variants.nearby import open_panel

_CELLS = 1 << 25


class Annotations:
    def __init__(self, declaration: Declaration, features: list[str], threads: int = 1) -> None:
        self.genome = Genome(**{key: declaration[key] for key in Genome.model_fields})
        self._sets = {name: AnnotationSet.model_validate(each) for name, each in declaration["sets"].items()}
        self._parts, self._features, self._threads = declaration["parts"], features, threads
        self._resources = Path(declaration["resources"])
        self._panel = open_panel(declaration.get("panel", {}).get("file", []))
        pool = Source.model_validate(declaration["pool"]) if "pool" in declaration else None
        self.known = KnownVariants(pool, self.genome, self._panel, declaration.get("properties", []))

    @classmethod
    def of_model(cls, model: FittedModel, threads: int = 1) -> Self:
        return cls(model.about, model.features, threads)

    @cached_property
    def groups(self) -> dict[str, str]:
        """The annotation that each feature is a measure of: a track's context columns are one."""
        tracks: dict[str, str] = {}
        for annotations in self._sets.values():
            tracks |= columns_by_track(annotations.tracks) if annotations.context else {}
        names = (
            feature.split(":", 1)[-1] if feature.split(":")[0] in self._sets else feature for feature in self._features
        )
        return {feature: tracks.get(name, name) for feature, name in zip(self._features, names, strict=True)}

    def features(self, variants: pd.DataFrame) -> pd.DataFrame:
        return pd.concat(self.blocks(variants))

    def blocks(self, variants: pd.DataFrame) -> Iterator[pd.DataFrame]:
        """The features of the variants that every set annotates, in blocks of bounded size."""
        size = max(_CELLS // len(self._features), 1)
        for start in range(0, max(len(variants), 1), size):
            block = variants.iloc[start : start + size]
            features = self._united(self._parts, block)
            yield beside(features, self.known.describe(block)) if self.known.properties else features

    def _united(self, names: list[str], variants: pd.DataFrame) -> pd.DataFrame:
        parts = {name: self._of_set(name, variants) for name in names}
        return union_features(parts) if len(parts) > 1 else parts[names[0]]

    def _of_set(self, name: str, variants: pd.DataFrame) -> pd.DataFrame:
        annotations = self._sets[name]
        if annotations.union:
            return self._united(annotations.union, variants)
        if annotations.tracks:
            return self._annotators[name].annotate(variants)
        return self._looked_up(annotations, variants)

    @cached_property
    def _annotators(self) -> dict[str, Annotator]:
        return {
            name: Annotator.of_files_now(
                annotations, self._resources / "tracks", self.genome, self._panel, self._threads
            )
            for name, annotations in self._sets.items()
            if annotations.tracks
        }

    def _looked_up(self, annotations: AnnotationSet, variants: pd.DataFrame) -> pd.DataFrame:
        # These bring readers of remote files, which a model of tracks alone should not wait for.
        from annorisk.annotations.cadd import cadd_features
        from annorisk.annotations.gwava_tables import gwava_table_features
        from annorisk.annotations.search import Search
        from annorisk.annotations.tables import table_features

        kinds = [(annotations.cadd, cadd_features), (annotations.gwava, gwava_table_features)]
        source, read = next((kind for kind in kinds if kind[0]), (annotations.table, table_features))
        assert source
        return read(Search(variants, source, self.genome, self._resources / "tabix", may_find_none=True))
