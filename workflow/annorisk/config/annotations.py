"""An annotation set: the columns that a model learns from."""

from typing import Self

from pydantic import model_validator

from annorisk.config.base import OneOrMore, Settings
from annorisk.config.sources import Source
from annorisk.config.tracks import Track


class AnnotationSet(Settings):
    """Exactly one of `tracks` (or `gwava_sources`), `cadd`, `gwava`, `table` and `union`."""

    tracks: dict[str, Track] = {}
    """A column for each track."""
    proxies: bool = False
    """A variant also gets the annotations of its LD proxies."""
    context: bool = False
    """Add each track's distance, its coverage at several scales and, with genotypes, its mean weighted by LD."""
    gwava_sources: str | None = None
    """The folder or URL of GWAVA's `source_data`, from which its 174 columns are computed."""
    cadd: Source | None = None
    """CADD's annotations: web output, or the indexed whole-genome file."""
    gwava: Source | None = None
    """Tables written by GWAVA's own annotator."""
    table: Source | None = None
    """Any table of features, a row a variant."""
    union: OneOrMore[str] = []
    """The columns of these other sets together."""

    @property
    def uses_ld(self) -> bool:
        return self.proxies or self.context

    @model_validator(mode="after")
    def _of_one_kind(self) -> Self:
        from_tracks = self.tracks or self.gwava_sources
        if sum(map(bool, (from_tracks, self.cadd, self.gwava, self.table, self.union))) != 1:
            raise ValueError("give exactly one of `tracks`, `gwava_sources`, `cadd`, `gwava`, `table` and `union`")
        if (self.proxies or self.context) and not from_tracks:
            raise ValueError("`proxies` and `context` work only on `tracks`")
        if self.gwava_sources:
            from annorisk.config.gwava import gwava_tracks

            self.tracks = gwava_tracks(self.gwava_sources) | self.tracks
        return self
