# Annotation sets made of tracks. Each file is indexed once, whichever sets and studies measure it.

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


def annotation_minutes(wildcards, input, attempt):
    readings = SET_READINGS[wildcards.annotations].values()
    per_file = sum(600 if reading.track.remote else 30 if reading.track.per_base else 1 for reading in readings)
    return attempt * (5 + per_file)


rule index_track:
    """Read, filter, pool and sort the intervals of one track."""
    input:
        lambda wildcards: files_of(READINGS[wildcards.key]),
    output:
        "<resources>/tracks/{key}.index",
    log:
        "<results>/logs/index_track/{key}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=lambda wildcards, input, attempt: attempt * int(min(500 + 30 * input.size_mb, 2000)),
        runtime=lambda wildcards, input, attempt: attempt * (5 + int(input.size_mb) // 100),
    params:
        reading=lambda wildcards: plain(READINGS[wildcards.key]),
        code=code("index_track"),
    script:
        "../scripts/index_track.py"


rule annotate_tracks:
    """Measure each track of a set at the variants, and at their proxies."""
    input:
        variants="<results>/work/{subject}/variants.parquet",
        tracks=lambda wildcards: track_files(wildcards.annotations),
        panel=lambda wildcards: list(PANEL.values()) if TRACK_SETS[wildcards.annotations].proxies else [],
    output:
        "<results>/work/{subject}/features/{annotations}.parquet",
    log:
        "<results>/logs/{subject}/features/{annotations}.log",
    wildcard_constraints:
        annotations=one_of(TRACK_SETS),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=lambda wildcards, attempt: attempt * (2000 if wildcards.subject.startswith("scores") else 1000),
        runtime=annotation_minutes,
    params:
        annotations=lambda wildcards: plain(TRACK_SETS[wildcards.annotations]),
        genome=lambda wildcards: genome_for(TRACK_SETS[wildcards.annotations]),
        folder=str(Path(study.pathvars.resources, "tracks")),
        code=code("annotate_tracks"),
    script:
        "../scripts/annotate_tracks.py"
