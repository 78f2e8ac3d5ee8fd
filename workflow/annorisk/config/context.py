"""Context features: what lies around a variant, declared as further measures of a set's own tracks."""

from annorisk.config.tracks import DISTANCES, OF_VALUES, Track

SCALES_KB = (1, 10, 100, 500)
CONTRASTS_KB = (3, 30)


def context_tracks(tracks: dict[str, Track]) -> dict[str, Track]:
    """Each track's own column, followed by those that describe its neighbourhood."""
    around = {
        f"{name}_{suffix}": track.model_copy(update={"measure": measure, "window": window, "scale": 1.0})
        for name, track in tracks.items()
        for suffix, measure, window in _measures(track)
    }
    return tracks | {name: track for name, track in around.items() if name not in tracks}


def _measures(track: Track) -> list[tuple[str, str, int]]:
    if track.measure in OF_VALUES:
        return [(f"mean_{kb}kb", "mean", kb * 1000) for kb in SCALES_KB]
    nearest = ("overlap", "overlap", 0) if track.measure in DISTANCES else ("log_distance", "log_distance", 0)
    return [
        nearest,
        ("coarse_distance", "coarse_distance", 1000),
        *((f"log_coverage_{kb}kb", "log_coverage", kb * 1000) for kb in SCALES_KB),
        *((f"contrast_{kb}kb", "contrast", kb * 1000) for kb in CONTRASTS_KB),
    ]


def weighted_by_ld(tracks: dict[str, Track]) -> dict[str, Track]:
    """The columns that genotypes add. A remote file would have to be read at every site of the panel, so has none."""
    return {f"{name}_ld": track for name, track in tracks.items() if not track.remote and f"{name}_ld" not in tracks}


def columns_by_track(tracks: dict[str, Track]) -> dict[str, str]:
    """The track that each context column is a measure of."""
    columns = {
        column: name
        for name, track in tracks.items()
        for column in context_tracks({name: track}) | weighted_by_ld({name: track})
    }
    return columns | {name: name for name in tracks}
