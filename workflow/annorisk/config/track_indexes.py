"""Which index serves a track. The workflow and the library name it alike, and so share it."""

from annorisk.config.base import Settings
from annorisk.config.reference import Genome
from annorisk.config.tracks import OF_VALUES, Track
from annorisk.digests import LIBRARY, code_digest, digest


class Reading(Settings):
    """All that decides an index's content. Tracks that only measure differently have the same reading."""

    track: Track
    onto: Genome

    @classmethod
    def of(cls, track: Track, genome: Genome) -> Reading:
        kept = track.model_dump(include={"format", "columns", "where", "feature", "flank", "member", "remote", "stamp"})
        # The measure says which of the file's further columns are needed.
        if track.measure in OF_VALUES:
            measure = "value"
        else:
            measure = "signed_distance" if track.measure == "signed_distance" else "overlap"
        build = track.build or genome.build
        bases = track.bases and "ACGT"
        files = track.paths(genome.chromosomes)
        read = Track.model_validate(kept | {"file": files, "build": build, "measure": measure, "bases": bases})
        chains = {name: chain for name, chain in genome.chains.items() if name == build != genome.build}
        return cls(track=read, onto=Genome(build=genome.build, chains=chains))

    @property
    def key(self) -> str:
        return digest(
            [
                code_digest(LIBRARY / "annotations" / "track_indexing.py"),
                self.model_dump(mode="json", exclude_defaults=True),
            ]
        )
