# Annotation sets made of tracks. Each file is indexed once, whichever sets and studies measure it.


include: "wiring/tracks.smk"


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
        mem_mb=memory(450, 5, most_mb=2000, of=TEXT),
        runtime=minutes(5, 3, TEXT),
    params:
        reading=lambda wildcards: plain(READINGS[wildcards.key]),
    script:
        "../scripts/index_track.py"


rule annotate_tracks:
    """Measure each track of a set at the variants, and at their proxies."""
    input:
        variants="<results>/work/{subject}/variants.parquet",
        tracks=lambda wildcards: track_files(wildcards.annotations),
        panel=lambda wildcards: list(PANEL.values()) if TRACK_SETS[wildcards.annotations].uses_ld else [],
    output:
        "<results>/work/{subject}/features/{annotations}.parquet",
    log:
        "<results>/logs/{subject}/features/{annotations}.log",
    wildcard_constraints:
        annotations=one_of(TRACK_SETS),
    conda:
        ENVIRONMENT
    threads: thread_for_each(0.1, annotating_work)
    resources:
        mem_mb=memory(600, 1, of=annotating_mb),
        runtime=annotation_minutes,
    params:
        annotations=lambda wildcards: plain(TRACK_SETS[wildcards.annotations]),
        genome=lambda wildcards: genome_for(TRACK_SETS[wildcards.annotations]),
        folder=str(Path(study.pathvars.resources, "tracks")),
        code=code("annotate_tracks"),
    script:
        "../scripts/annotate_tracks.py"
