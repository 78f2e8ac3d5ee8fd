"""Measures on a track that scores each base: bigWig, wiggle, a tabix-indexed table, or sequence."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from itertools import pairwise

import numpy as np
import pandas as pd

from annorisk.config.track_indexes import Reading
from annorisk.config.tracks import Track
from annorisk.formats.builds import check_lengths
from annorisk.formats.text import FilePath
from annorisk.formats.track_index import TILE, TrackIndex
from annorisk.variants.interval_liftover import reversed_chain
from annorisk.variants.intervals import Positions, by_chromosome
from annorisk.variants.liftover import lift
from annorisk.variants.reading import chain_onto

# Positions this close are served by one read, which costs more to start than to go on with.
SHARED_READ_BP = 4000
LONGEST_READ_BP = 1 << 20

Reader = Callable[[int, int], np.ndarray]


class ScoreTrack:
    dense, unlifted = True, 0

    def __init__(self, reading: Reading, index: FilePath) -> None:
        track = reading.track
        self.labels: list[str] = []
        self._readers = readers_in_place(track) if track.in_place else _from_index(track, TrackIndex(index))
        self.chromosomes = set(self._readers)
        self._gap = SHARED_READ_BP if track.format == "bigwig" else TILE // 4
        # Billions of scores are not lifted: the variants go to the track's build.
        self._chain = reversed_chain(chain_onto(reading.onto, str(track.build))) if reading.onto.chains else None

    def measure(self, tracks: Sequence[Track], chrom: str, at: Positions) -> Iterator[np.ndarray]:
        """Each track's column at the positions; NaN where no base is scored."""
        if self._chain is None:
            return iter(self._measure(tracks, chrom, at.at))
        columns = np.full((len(tracks), len(at)), np.nan)
        lifted = lift(pd.DataFrame({"chrom": chrom, "pos": at.at + 1}), self._chain)
        for other, rows, there in by_chromosome(lifted):
            columns[:, lifted.index[rows]] = self._measure(tracks, other, there)
        return iter(columns)

    def _measure(self, tracks: Sequence[Track], chrom: str, at: np.ndarray) -> np.ndarray:
        columns = np.full((len(tracks), len(at)), np.nan)
        if not (chrom in self._readers and len(at)):
            return columns
        margin = max(track.window for track in tracks) + 1
        apart = np.diff(at) > self._gap + 2 * margin
        breaks = np.flatnonzero(apart | (np.diff(at // max(LONGEST_READ_BP, 8 * margin)) > 0)) + 1
        for first, last in pairwise([0, *breaks, len(at)]):
            start = max(int(at[first]) - margin, 0)
            stretch = self._readers[chrom](start, int(at[last - 1]) + margin + 1)
            columns[:, first:last] = _summaries(tracks, stretch, at[first:last] - start)
        return columns


def _summaries(tracks: Sequence[Track], stretch: np.ndarray, at: np.ndarray) -> list[np.ndarray]:
    running: dict[str | None, tuple[np.ndarray, np.ndarray]] = {}
    summaries = []
    for track in tracks:
        scores = _letter_scores(stretch, track.bases) if track.bases else stretch
        if not track.window:
            summaries.append(scores[at])
            continue
        if track.bases not in running:
            scored = ~np.isnan(scores)
            sums = np.cumsum(np.where(scored, scores, 0), dtype=np.float64)
            running[track.bases] = np.append(0, sums), np.append(0, scored.cumsum())
        first, last = np.maximum(at - track.window, 0), at + track.window + 1
        total, bases = (sums[last] - sums[first] for sums in running[track.bases])
        summaries.append(np.where(bases > 0, total, np.nan) / (bases if track.measure == "mean" else 1))
    return summaries


def _letter_scores(letters: np.ndarray, bases: str) -> np.ndarray:
    if bases == "CpG":
        pair = (letters[:-1] == ord("C")) & (letters[1:] == ord("G"))
        found = np.append(pair, False) | np.append(False, pair)
    else:
        found = np.any([letters == ord(base) for base in bases], axis=0)
    return np.where(letters > 0, found, np.float32("nan"))


def _from_index(track: Track, index: TrackIndex) -> dict[str, Reader]:
    absent = np.uint8(0) if track.format == "fasta" else np.float32("nan")
    chromosomes = {name.partition("/")[0] for name in index.parts if "/" in name}
    return {chrom: partial(index.stretch, chrom, absent=absent) for chrom in chromosomes}


def readers_in_place(track: Track) -> dict[str, Reader]:
    # Few sets need these libraries.
    from annorisk.formats.indexed_scores import BigWig, TabixScores

    readers: dict[str, list[Reader]] = {}
    for path in track.file:
        file = BigWig(path) if track.format == "bigwig" else TabixScores(path, int(track.columns.get("value", 4)))
        check_lengths(file.lengths, str(track.build), path)
        for chrom in file.lengths:
            readers.setdefault(chrom, []).append(partial(file.scores, chrom))
    return {chrom: partial(_highest, pooled) for chrom, pooled in readers.items()}


def _highest(readers: Sequence[Reader], start: int, end: int) -> np.ndarray:
    return reduce(np.fmax, (read(start, end) for read in readers))
