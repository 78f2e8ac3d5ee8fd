"""Builds a track's index: its files read, filtered, pooled, lifted and sorted, once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from annorisk.annotations.track_coverage import is_dense
from annorisk.config.genome import CHROMOSOMES, LENGTHS
from annorisk.config.track_indexes import Reading
from annorisk.config.tracks import Track
from annorisk.errors import InputError
from annorisk.formats.builds import check_lengths
from annorisk.formats.fasta import iter_sequences
from annorisk.formats.gene_model import read_gene_model
from annorisk.formats.interval_layout import find_shape
from annorisk.formats.intervals import iter_intervals, value_column
from annorisk.formats.tar_members import read_members
from annorisk.formats.text import FilePath
from annorisk.formats.track_index import INTERVAL_COLUMNS, TILE, packed_tile, write_index
from annorisk.formats.values import numbers, refuse
from annorisk.formats.wiggle import iter_wiggle
from annorisk.variants.genes import SPLICE_FLANK, gene_parts
from annorisk.variants.interval_liftover import lift_intervals
from annorisk.variants.intervals import FAR, expand_ranges
from annorisk.variants.reading import chain_onto

Parts = Iterator[tuple[str, Any]]


def build_index(reading: Reading, path: FilePath) -> None:
    track = reading.track
    if track.per_base:
        tiles = _letter_tiles(track) if track.format == "fasta" else _score_tiles(track)
        write_index(path, {}, tiles)
        return
    pool = _Pool(track, chain_onto(reading.onto, str(track.build)) if reading.onto.chains else None)
    for file in track.file:
        if track.member:
            read_members(file, track.member, pool.read)
        else:
            pool.read(file)
    if not pool.counts:
        cause = "no row passes `where`" if track.where else "no row has a place and a value"
        raise InputError(f"{cause}, so the track is empty", track.file[0])
    write_index(
        path, {"counts": pool.own_counts(), "labels": list(pool.labels), "unlifted": pool.unlifted}, pool.parts()
    )


class _Pool:
    """The intervals of a track's files, by chromosome and in compact types."""

    def __init__(self, track: Track, chain: pd.DataFrame | None) -> None:
        self._track, self._chain = track, chain
        self._columns: dict[str, dict[str, list[np.ndarray]]] = defaultdict(lambda: defaultdict(list))
        self.counts: dict[str, int] = defaultdict(int)
        self.labels: dict[str, int] = {}
        self.unlifted = 0
        self._listed: set[str] = set()

    def read(self, file: FilePath) -> None:
        for rows in track_rows(self._track, file):
            self._listed.update(rows["chrom"].unique())
            if self._chain is None:
                self._add(rows)
            else:
                self._add(lifted := lift_intervals(rows, self._chain))
                self.unlifted += len(rows) - lifted.index.nunique()

    def own_counts(self) -> dict[str, int]:
        """The few intervals that a chain moves to a chromosome which a dense track lacks do not cover it."""
        own = {chrom: count for chrom, count in self.counts.items() if chrom in self._listed}
        return own if is_dense(own) else self.counts

    def parts(self) -> Parts:
        """Each chromosome's columns, in order of label and start."""
        for chrom in list(self._columns):
            columns = {name: np.concatenate(pieces) for name, pieces in self._columns.pop(chrom).items()}
            labels = columns.get("label", np.zeros(1, np.int32))
            order = np.argsort((labels.astype(np.int64) << 32) + columns["start"], kind="stable")
            yield from ((f"{chrom}/{name}", values[order]) for name, values in columns.items())

    def _add(self, rows: pd.DataFrame) -> None:
        flank = 0 if self._track.feature == "splice" else self._track.flank
        columns = {"start": np.maximum(rows["start"].to_numpy() - flank, 0), "end": rows["end"].to_numpy() + flank}
        if "value" in rows:
            columns["value"] = rows["value"].to_numpy()
        if self._track.measure == "signed_distance":
            columns["forward"] = (rows["strand"] == "+").to_numpy() if "strand" in rows else np.zeros(len(rows))
        if "label" in rows:
            codes, names = pd.factorize(rows["label"].fillna(""))
            columns["label"] = np.array([self.labels.setdefault(name, len(self.labels)) for name in names])[codes]
        codes = rows["chrom"].cat.codes.to_numpy()
        order = np.argsort(codes, kind="stable")
        for chrom, here in zip(CHROMOSOMES, np.split(order, np.bincount(codes).cumsum()), strict=False):
            if len(here):
                self.counts[chrom] += len(here)
                for name, values in columns.items():
                    self._columns[chrom][name].append(values[here].astype(INTERVAL_COLUMNS[name]))


def track_rows(track: Track, file: FilePath) -> Iterator[pd.DataFrame]:
    build = str(track.build)
    if track.feature:
        parts = gene_parts(read_gene_model([file], build, track.where), track.feature, track.flank or SPLICE_FLANK)
        # Transcripts share most of their exons, and each counts once.
        yield parts[["chrom", "start", "end", "strand"]].drop_duplicates(ignore_index=True)
        return
    shape = find_shape(file, track.columns, track.format == "variants")
    further = {"label": track.columns["label"]} if "label" in track.columns else {}
    if track.measure == "value":
        further["value"] = track.columns.get("value", "4" if track.format == "bedgraph" else value_column(shape))
    if track.measure == "signed_distance" and ("strand" in track.columns or shape.place("strand") is not None):
        further["strand"] = track.columns.get("strand", "strand")
    for rows in iter_intervals(file, shape, build, further, track.where):
        if "value" in rows:
            values = numbers(rows, "value", file)
            if (endless := values.abs() > np.finfo(np.float32).max).any():
                refuse(rows, endless, "value", file, "is too large")
            rows = rows.assign(value=values).dropna(subset="value")
        yield rows


def _letter_tiles(track: Track) -> Parts:
    lengths: dict[str, int] = {}
    for file in track.file:
        for chrom, letters in iter_sequences(file):
            if chrom in lengths:
                raise InputError(f"chromosome {chrom} comes twice", file)
            if chrom in CHROMOSOMES:
                lengths[chrom] = len(letters)
                for number, start in enumerate(range(0, len(letters), TILE)):
                    tile = letters[start : start + TILE]
                    yield packed_tile(chrom, number, np.pad(tile, (0, TILE - len(tile))))
        check_lengths(lengths, str(track.build), file)
        whole = {chrom: length == LENGTHS[str(track.build)][chrom] for chrom, length in lengths.items()}
        if any(whole.values()) and (short := [chrom for chrom in whole if not whole[chrom] and chrom != "MT"]):
            raise InputError(f"chromosome {short[0]} is too short: the file is cut off", file)


def _score_tiles(track: Track) -> Parts:
    reach: dict[str, int] = {}
    for file in track.file:
        runs = (run for run in iter_wiggle(file) if run[0] in CHROMOSOMES)
        for chrom, on_chromosome in groupby(runs, key=lambda run: run[0]):
            if chrom in reach:
                raise InputError(f"the lines of chromosome {chrom} must stand together, in one file", file)
            reach[chrom], tiles = _painted(on_chromosome, file)
            yield from (packed_tile(chrom, number, tile) for number, tile in tiles.items())
            tiles.clear()
        check_lengths(reach, str(track.build), file)


def _painted(runs: Iterable[tuple], file: FilePath) -> tuple[int, dict[int, np.ndarray]]:
    """How far a chromosome's scores reach, and their tiles."""
    tiles: dict[int, np.ndarray] = defaultdict(lambda: np.full(TILE, np.nan, np.float32))
    reach = 0
    for chrom, starts, span, values in runs:
        reach = max(reach, int(starts.max()) + span)
        if reach > FAR:
            raise InputError(f"position {reach:,} is past the end of chromosome {chrom} on any build", file)
        order = np.argsort(starts, kind="stable")
        starts, values = starts[order], np.where(np.isfinite(values), values, np.nan)[order]
        for number in range(starts[0] // TILE, (starts[-1] + span - 1) // TILE + 1):
            here = slice(*np.searchsorted(starts, [number * TILE - span + 1, (number + 1) * TILE]))
            within = starts[here] - number * TILE
            line, base = expand_ranges(np.maximum(within, 0), np.minimum(within + span, TILE))
            if len(base):
                tiles[number][base] = values[here][line]
    return reach, tiles
