# CADD's annotations, expanded to features.

CADD_SETS = {name: sets.cadd for name, sets in study.annotations.items() if sets.cadd}


def searched_files(source):
    return files_of(source, chains_for(source))


def search_settings(source):
    """The arguments of a `Search`, after the variants."""
    return {"source": plain(source), "genome": genome_for(source), "cache": f"{study.pathvars.resources}/tabix"}


def search_memory(base_mb, per_variants_mb):
    """Memory follows the variants, not the source, which may be hundreds of gigabytes."""
    return lambda wildcards, input, attempt: attempt * int(base_mb + per_variants_mb * megabytes(input.variants))


def search_minutes(sources):
    """A server takes far longer to answer than a disk, and a file without an index is read whole."""

    def estimate(wildcards, input, attempt):
        per_mb = 600 if sources[wildcards.annotations].remote else 5
        streamed_mb = sum(megabytes(file) for file in input.files if not Path(f"{file}.tbi").exists())
        return attempt * int(5 + per_mb * megabytes(input.variants) + streamed_mb / 100)

    return estimate


def megabytes(path):
    return Path(path).stat().st_size / 1e6


rule expand_cadd:
    input:
        variants="<results>/work/{subject}/variants.parquet",
        files=lambda wildcards: searched_files(CADD_SETS[wildcards.annotations]),
    output:
        "<results>/work/{subject}/features/{annotations}.parquet",
    log:
        "<results>/logs/{subject}/features/{annotations}.log",
    wildcard_constraints:
        annotations=one_of(CADD_SETS),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=search_memory(900, 100),
        runtime=search_minutes(CADD_SETS),
    params:
        search=lambda wildcards: search_settings(CADD_SETS[wildcards.annotations]),
        code=code("expand_cadd"),
    script:
        "../scripts/expand_cadd.py"
