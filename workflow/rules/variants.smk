# From a classifier's lists to each protocol's hits and controls.


include: "wiring/variants.smk"


rule collect_variants:
    """Read the hits and the pool of controls, and put them on the study's build."""
    input:
        lists=lambda wildcards: files_of(labelling(wildcards), chains_for(labelling(wildcards))),
        genes=GENES,
    output:
        candidates="<results>/work/classifiers/{classifier}/collected.parquet",
        significant="<results>/work/classifiers/{classifier}/significant.parquet",
        dropped="<results>/work/classifiers/{classifier}/collected.dropped.parquet",
    log:
        "<results>/logs/classifiers/{classifier}/collect_variants.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(550, 9, most_mb=4000, of=collected_text),
        runtime=minutes(5, 5, TEXT),
    params:
        settings=collect_settings,
        genome=lambda wildcards: genome_for(labelling(wildcards)),
        code=code("collect_variants"),
    script:
        "../scripts/collect_variants.py"


rule prune_ld:
    """Remove the controls that tag a hit, and find each signal's lead hit."""
    input:
        candidates=rules.collect_variants.output.candidates,
        significant=rules.collect_variants.output.significant,
        panel=list(PANEL.values()),
    output:
        candidates="<results>/work/classifiers/{classifier}/pruned.parquet",
        dropped="<results>/work/classifiers/{classifier}/pruned.dropped.parquet",
    log:
        "<results>/logs/classifiers/{classifier}/prune_ld.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(550, 450, of=measured(million_rows, "candidates", "significant")),
        runtime=minutes(5, 1000, measured(million_rows, "candidates", "significant")),
    params:
        ld=plain(study.ld) if PANEL else {},
        code=code("prune_ld"),
    script:
        "../scripts/prune_ld.py"


rule draw_controls:
    """Draw or match a protocol's controls, and split the rows into folds."""
    input:
        rules.prune_ld.output.candidates,
    output:
        variants="<results>/work/classifiers/{classifier}/{protocol}/variants.parquet",
        dropped="<results>/work/classifiers/{classifier}/{protocol}/dropped.parquet",
        table="<results>/variants/{classifier}/{protocol}.tsv.gz",
    log:
        "<results>/logs/classifiers/{classifier}/{protocol}/draw_controls.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(450, 800, of=measured(million_rows)),
        runtime=minutes(5, 1000, measured(million_rows)),
    params:
        settings=draw_settings,
        code=code("draw_controls"),
    script:
        "../scripts/draw_controls.py"


rule list_dropped:
    """Every input row that an analysis left out, with the reason."""
    input:
        LEDGERS,
    output:
        "<results>/tables/dropped.tsv.gz",
    log:
        "<results>/logs/list_dropped.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(600, 2, most_mb=800),
        runtime=minutes(5, 10),
    params:
        code=code("list_dropped"),
    script:
        "../scripts/list_dropped.py"
