# CADD's annotations, expanded to features.


include: "wiring/search.smk"


CADD_SETS = {name: sets.cadd for name, sets in study.annotations.items() if sets.cadd}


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
