"""The annotator: a feature column for each track of a set."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from annorisk.annotations.interval_track import IntervalTrack
from annorisk.annotations.ld_means import LdMeans
from annorisk.annotations.proxies import Sites
from annorisk.annotations.score_track import ScoreTrack
from annorisk.annotations.track_coverage import Extent, covered_chromosomes, listed
from annorisk.annotations.track_indexing import build_index
from annorisk.config.annotations import AnnotationSet
from annorisk.config.base import suggestion, walk
from annorisk.config.context import context_tracks, weighted_by_ld
from annorisk.config.inputs import stamps
from annorisk.config.reference import Genome
from annorisk.config.sources import Source
from annorisk.config.track_indexes import Reading
from annorisk.config.tracks import Track
from annorisk.errors import InputError
from annorisk.formats.text import FilePath
from annorisk.progress import with_progress
from annorisk.variants.intervals import Positions, by_chromosome

if TYPE_CHECKING:
    from annorisk.variants.panel import Panel

BLOCK_CELLS = 1 << 25
BLOCK_ROWS_WITH_PROXIES = 100_000


def annotate(
    variants: pd.DataFrame,
    annotations: AnnotationSet,
    folder: FilePath,
    genome: Genome | None = None,
    panel: Panel | None = None,
) -> pd.DataFrame:
    """The features of the variants that the set covers. Indexes are kept in `folder`, and built as needed."""
    return Annotator.of_files_now(annotations, folder, genome or Genome(), panel).annotate(variants)


class Annotator:
    """Takes the files to be as their settings' stamps say. Outside the workflow, start at `of_files_now`."""

    def __init__(
        self, annotations: AnnotationSet, folder: FilePath, genome: Genome, panel: Panel | None = None, threads: int = 1
    ) -> None:
        self.tracks = context_tracks(annotations.tracks) if annotations.context else annotations.tracks
        self._weighted = weighted_by_ld(annotations.tracks) if annotations.context and panel else {}
        self._ld_means = LdMeans(panel, self._to_be_weighted, threads) if panel and self._weighted else None
        self._names = [*self.tracks, *self._weighted]
        self._genome, self._wants_proxies = genome, annotations.proxies
        self._panel = panel if annotations.proxies else None
        self._sources: dict[str, IntervalTrack | ScoreTrack] = {}
        self._served: dict[str, dict[str, Track]] = {}
        for name, track in self.tracks.items():
            reading = Reading.of(track, genome)
            if (key := reading.key) not in self._sources:
                self._sources[key] = _opened(reading, Path(folder, f"{key}.index"))
            self._served.setdefault(key, {})[name] = track

    @classmethod
    def of_files_now(
        cls, annotations: AnnotationSet, folder: FilePath, genome: Genome, panel: Panel | None = None, threads: int = 1
    ) -> Annotator:
        """Looks at the files' sizes and dates first, so that a changed file never meets its old index."""
        annotations, genome = annotations.model_copy(deep=True), genome.model_copy(deep=True)
        for _, source in walk([annotations, genome], Source):
            source.stamp = stamps(source.needed_files(genome.chromosomes))
        return cls(annotations, folder, genome, panel, threads)

    def annotate(self, variants: pd.DataFrame) -> pd.DataFrame:
        """All features at once, in the variants' order."""
        kept, notes = self._covered(variants)
        values = np.empty((len(self._names), len(kept)), np.float32)
        for chrom, rows, sites in self._blocks(kept):
            place = slice(rows[0], rows[-1] + 1) if (np.diff(rows) == 1).all() else rows
            for number, column in self._columns(chrom, sites):
                values[number, place] = column
        return self._frame(values, kept.index, notes)

    def blocks(self, variants: pd.DataFrame) -> Iterator[pd.DataFrame]:
        """The features in blocks of bounded size, by chromosome and position. There is always a first block."""
        kept, notes = self._covered(variants)
        if kept.empty:
            yield self._frame(np.empty((len(self._names), 0), np.float32), kept.index, notes)
        for chrom, rows, sites in self._blocks(kept):
            values = np.empty((len(self._names), len(rows)), np.float32)
            for number, column in self._columns(chrom, sites):
                values[number] = column
            yield self._frame(values, kept.index[rows], notes)

    def _covered(self, variants: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
        asked = set(variants["chrom"].unique())
        covered = covered_chromosomes([*map(self._extent, self._sources)], self._genome.chromosomes, asked)
        kept = variants if asked <= covered else variants[variants["chrom"].isin(covered)]
        notes = [note for key in self._sources for note in self._notes_on(key)]
        if left_out := len(variants) - len(kept):
            notes.append(
                f"{left_out:,} of {len(variants):,} variants are not annotated: "
                f"the tracks do not cover chromosome {listed(asked - covered)}."
            )
        if self._panel:
            partners = self._panel.lookup(kept)["partners"]
            notes.append(
                f"{(partners > 0).sum():,} of {len(kept):,} variants also carry the annotations of their LD "
                f"proxies. {len(kept) - len(partners):,} are not in the reference panel, and keep their own."
            )
        elif self._wants_proxies:
            notes.append("There are no reference genotypes, so no LD proxies: a variant has only its own annotations.")
        if self._ld_means:
            notes.append("The columns ending in _ld are means weighted by r², at the panel's nearest common site.")
        return kept, notes

    def _extent(self, key: str) -> Extent:
        source, (name, track) = self._sources[key], next(iter(self._served[key].items()))
        if track.per_base or (source.dense and not track.sparse):
            return Extent(name, track.file[0], source.chromosomes, dense=True)
        # With `{chrom}`, only the study's chromosomes are read: nothing is known of the others.
        if "{chrom}" in "".join(track.file):
            return Extent(name, track.file[0], set(self._genome.chromosomes), dense=True)
        vouched = self._genome.chromosomes if track.sparse else []
        return Extent(name, track.file[0], source.chromosomes.union(vouched), dense=False)

    def _notes_on(self, key: str) -> Iterator[str]:
        labels, unlifted = self._sources[key].labels, self._sources[key].unlifted
        if unlifted:
            name = next(iter(self._served[key]))
            yield f"Intervals of track {name} that have no place on the study's build: {unlifted:,}."
        wanted = {track.label: track.file[0] for track in self._served[key].values() if track.label is not None}
        absent = [label for label in wanted if label not in labels]
        if absent and len(absent) == len(wanted):
            raise InputError(
                f"no row has the label {absent[0]}{suggestion(absent[0], labels)[:300]}", wanted[absent[0]]
            )
        if absent:
            yield f"No row of {Path(wanted[absent[0]]).name} has the label {', '.join(absent)}."

    def _blocks(self, variants: pd.DataFrame) -> Iterator[tuple[str, np.ndarray, Sites]]:
        size = BLOCK_CELLS // len(self._names)
        size = min(size, BLOCK_ROWS_WITH_PROXIES) if self._panel else size
        for chrom, rows, at in with_progress(
            by_chromosome(variants), "Annotating", "variants", len(variants), lambda part: len(part[1])
        ):
            for first in range(0, len(rows), size):
                here, proxies = rows[first : first + size], None
                if self._panel:
                    proxies = self._panel.proxies(variants.iloc[here].reset_index(drop=True))
                yield chrom, here, Sites(at[first : first + size], proxies)

    def _columns(self, chrom: str, sites: Sites) -> Iterator[tuple[int, np.ndarray]]:
        """Each column's number and values."""
        numbers = {name: number for number, name in enumerate(self.tracks)}
        for key, tracks in self._served.items():
            measured = self._sources[key].measure(list(tracks.values()), chrom, sites.at)
            for (name, track), column in zip(tracks.items(), measured, strict=True):
                yield numbers[name], _finished(track, sites.passed_on(track, column))
        if self._ld_means:
            yield from enumerate(self._ld_means.at(chrom, sites.own).T, start=len(self.tracks))

    def _to_be_weighted(self, chrom: str, positions: np.ndarray) -> np.ndarray:
        at, values = Positions(positions), np.empty((len(self._weighted), len(positions)), np.float32)
        for column, track in zip(values, self._weighted.values(), strict=True):
            (measured,) = self._sources[Reading.of(track, self._genome).key].measure([track], chrom, at)
            column[:] = _finished(track, measured)
        return values.T

    def _frame(self, values: np.ndarray, index: pd.Index, notes: list[str]) -> pd.DataFrame:
        frame = pd.DataFrame(values.T, index, self._names, copy=False)
        frame.attrs["notes"] = notes
        return frame


def _finished(track: Track, column: np.ndarray) -> np.ndarray:
    """A missing score is 0."""
    if column.dtype.kind == "f":
        column = np.where(np.isnan(column), 0, column)
    return column if track.scale == 1 else column * track.scale


def _opened(reading: Reading, index: Path) -> IntervalTrack | ScoreTrack:
    track = reading.track
    if track.build != reading.onto.build and not reading.onto.chains:
        raise InputError(f"it is on {track.build}: give the chain from there to {reading.onto.build}", track.file[0])
    if not (track.in_place or index.exists()):
        build_index(reading, index)
    return ScoreTrack(reading, index) if track.per_base else IntervalTrack(index)
