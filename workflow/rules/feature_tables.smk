# Features and scores that come ready in a table, and unions of sets.

GWAVA_TABLES = {name: sets.gwava for name, sets in study.annotations.items() if sets.gwava}
FEATURE_TABLES = {name: sets.table for name, sets in study.annotations.items() if sets.table}
UNIONS = {name: sets.union for name, sets in study.annotations.items() if sets.union}


rule read_gwava_tables:
    input:
        variants="<results>/work/{subject}/variants.parquet",
        files=lambda wildcards: searched_files(GWAVA_TABLES[wildcards.annotations]),
    output:
        "<results>/work/{subject}/features/{annotations}.parquet",
    log:
        "<results>/logs/{subject}/features/{annotations}.log",
    wildcard_constraints:
        annotations=one_of(GWAVA_TABLES),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=search_memory(900, 250),
        runtime=search_minutes(GWAVA_TABLES),
    params:
        search=lambda wildcards: search_settings(GWAVA_TABLES[wildcards.annotations]),
        code=code("read_gwava_tables"),
    script:
        "../scripts/read_gwava_tables.py"


rule read_feature_table:
    input:
        variants="<results>/work/{subject}/variants.parquet",
        files=lambda wildcards: searched_files(FEATURE_TABLES[wildcards.annotations]),
    output:
        "<results>/work/{subject}/features/{annotations}.parquet",
    log:
        "<results>/logs/{subject}/features/{annotations}.log",
    wildcard_constraints:
        annotations=one_of(FEATURE_TABLES),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(900, 20, most_mb=8000),
        runtime=search_minutes(FEATURE_TABLES),
    params:
        search=lambda wildcards: search_settings(FEATURE_TABLES[wildcards.annotations]),
        code=code("read_feature_table"),
    script:
        "../scripts/read_feature_table.py"


rule look_up_score:
    input:
        variants="<results>/work/{subject}/variants.parquet",
        files=lambda wildcards: searched_files(study.published_scores[wildcards.annotations]),
    output:
        "<results>/work/{subject}/features/{annotations}.parquet",
    log:
        "<results>/logs/{subject}/features/{annotations}.log",
    wildcard_constraints:
        annotations=one_of(study.published_scores),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=search_memory(700, 60),
        runtime=search_minutes(study.published_scores),
    params:
        search=lambda wildcards: search_settings(study.published_scores[wildcards.annotations]),
        code=code("look_up_score"),
    script:
        "../scripts/look_up_score.py"


rule unite_sets:
    input:
        lambda wildcards: [
            f"<results>/work/{wildcards.subject}/features/{part}.parquet" for part in UNIONS[wildcards.annotations]
        ],
    output:
        "<results>/work/{subject}/features/{annotations}.parquet",
    log:
        "<results>/logs/{subject}/features/{annotations}.log",
    wildcard_constraints:
        annotations=one_of(UNIONS),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(400, 100),
        runtime=minutes(5, 20),
    params:
        parts=lambda wildcards: UNIONS[wildcards.annotations],
        code=code("unite_sets"),
    script:
        "../scripts/unite_sets.py"
