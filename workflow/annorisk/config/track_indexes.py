"""Which index serves a track. The workflow and the library name it alike, and so share it."""

from annorisk.config.base import Build, Settings
from annorisk.config.genome import AUTOSOMES
from annorisk.config.sources import Source
from annorisk.config.tracks import OF_VALUES, Track
from annorisk.digests import digest

INDEX_VERSION = 1


class Genome(Settings):
    """What annotation needs to know of a study."""

    build: Build = "GRCh37"
    chromosomes: list[str] = list(AUTOSOMES)
    chains: dict[Build, Source] = {}


class Reading(Settings):
    """All that decides an index's content. Tracks that only measure differently have the same reading."""

    track: Track
    build: Build
    chain: Source | None = None

    @classmethod
    def of(cls, track: Track, genome: Genome) -> "Reading":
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
        chain = genome.chains.get(build) if build != genome.build else None
        return cls(track=read, build=genome.build, chain=chain)

    @property
    def key(self) -> str:
        return digest([INDEX_VERSION, self.model_dump(mode="json", exclude_defaults=True)])
