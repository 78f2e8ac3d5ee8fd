# CADD's annotations, expanded to features.

CADD_SETS = {name: sets.cadd for name, sets in study.annotations.items() if sets.cadd}


def searched_files(source):
    return files_of(source, chains_for(source))


def search_settings(source):
    """The arguments of a `Search`, after the variants."""
    chain = chains_for(source).get(source.build)
    return {
        "source": plain(source),
        "build": study.build,
        "chain": chain.file[0] if chain else None,
        "cache": f"{study.pathvars.resources}/tabix",
    }


def search_minutes(source, variants, attempt):
    """A server takes far longer to answer than a disk, and a file without an index is read whole."""
    per_mb = 600 if source.remote else 2
    streamed = [Path(file) for file in files_of(source) if not Path(f"{file}.tbi").exists()]
    streamed_mb = sum(file.stat().st_size for file in streamed if file.exists()) / 1e6
    return attempt * int(5 + per_mb * megabytes(variants) + streamed_mb / 100)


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
        mem_mb=lambda wildcards, input, attempt: attempt * int(900 + 80 * megabytes(input.variants)),
        runtime=lambda wildcards, input, attempt: search_minutes(
            CADD_SETS[wildcards.annotations], input.variants, attempt
        ),
    params:
        search=lambda wildcards: search_settings(CADD_SETS[wildcards.annotations]),
        chains=lambda wildcards: plain(chains_for(CADD_SETS[wildcards.annotations])),
        code=code("expand_cadd"),
    script:
        "../scripts/expand_cadd.py"
