# Paths and input functions of ../tracks.smk.

from annorisk.config.reference import Genome
from annorisk.config.track_indexes import Reading

TRACK_SETS = {name: annotations for name, annotations in study.annotations.items() if annotations.tracks}


def readings_of(annotations):
    genome = Genome.model_validate(genome_for(annotations))
    readings = (Reading.of(track, genome) for track in annotations.tracks.values())
    return {reading.key: reading for reading in readings}


SET_READINGS = {name: readings_of(annotations) for name, annotations in TRACK_SETS.items()}
READINGS = {key: reading for readings in SET_READINGS.values() for key, reading in readings.items()}


def track_files(annotations):
    """A set's indexes, and the files that are read in place."""
    files = []
    for key, reading in SET_READINGS[annotations].items():
        if not reading.track.in_place:
            files.append(f"<resources>/tracks/{key}.index")
        files += files_of(reading.track if reading.track.in_place else None, reading.onto)
    return list(dict.fromkeys(files))


def in_place_minutes(annotations):
    return sum(600 if track.remote else 30 if track.per_base else 0 for track in annotations.tracks.values())


def annotation_minutes(wildcards, input, attempt):
    annotations = TRACK_SETS[wildcards.annotations]
    per_million = (10 + len(annotations.tracks)) / 100 * (SLOWER**2 if annotations.context else 1)
    return attempt * int(5 + in_place_minutes(annotations) + per_million * million_rows(input.variants))
