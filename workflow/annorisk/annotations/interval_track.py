"""Measures on the indexed intervals of a track."""

from collections.abc import Iterator, Sequence

import numpy as np

from annorisk.annotations.track_coverage import is_dense
from annorisk.config.tracks import Track
from annorisk.formats.text import FilePath
from annorisk.formats.track_index import INTERVAL_COLUMNS, TrackIndex
from annorisk.variants.decay import decayed_coverage
from annorisk.variants.intervals import Intervals, Positions

# In windows: the region that a contrast sets the window against, and the distance beyond which all is equally far.
REGION, HORIZON = 100 / 3, 1000


class IntervalTrack:
    def __init__(self, path: FilePath) -> None:
        self._index = TrackIndex(path)
        counts = self._index.description["counts"]
        self.chromosomes = set(counts)
        self.dense = is_dense(counts)
        self.labels: list[str] = self._index.description["labels"]
        self.unlifted: int = self._index.description["unlifted"]

    def measure(self, tracks: Sequence[Track], chrom: str, at: Positions) -> Iterator[np.ndarray]:
        """Each track's column at the positions; NaN where there is no value."""
        columns = {name: self._index.array(f"{chrom}/{name}", kind) for name, kind in INTERVAL_COLUMNS.items()}
        labelled = {}
        for track in tracks:
            if track.label not in labelled:
                rows = self._rows(track.label, columns["label"], columns["start"])
                present = {name: values[rows] for name, values in columns.items() if len(values) and name != "label"}
                labelled[track.label] = Intervals(**present)
            yield _measured(track, labelled[track.label], at)

    def _rows(self, label: str | None, codes: np.ndarray, starts: np.ndarray) -> slice | np.ndarray:
        """The index is in order of label, and then of start."""
        if label is None:
            return np.argsort(starts, kind="stable") if self.labels else slice(None)
        code = self.labels.index(label) if label in self.labels else -1
        return slice(*np.searchsorted(codes, np.array([code, code + 1], codes.dtype)))


def _measured(track: Track, intervals: Intervals, at: Positions) -> np.ndarray:
    window = track.window
    match track.measure:
        case "overlap":
            return intervals.overlap(at, window)
        case "count":
            return intervals.count(at, window)
        case "value":
            return intervals.highest(at)
        case "sum" if track.format != "bedgraph":
            return intervals.total(at, window)
        case "sum" | "mean":
            area, bases = intervals.area(at, window)
            return np.where(bases > 0, area, np.nan) / (bases if track.measure == "mean" else 1)
        case "coverage":
            return intervals.covered(at, window) / (2 * window + 1)
        case "log_coverage":
            return np.log10(1 + intervals.covered(at, window))
        case "distance":
            return intervals.distance(at)
        case "log_distance":
            return np.log10(1 + intervals.distance(at))
        case "coarse_distance":
            return np.log10(1 + np.minimum(intervals.distance(at) / window, HORIZON))
        case "contrast":
            local, regional = (decayed_coverage(intervals.edges, at, reach) for reach in (window, window * REGION))
            return np.sqrt(local) - np.sqrt(regional)
        case _:
            return intervals.signed_distance(at)
