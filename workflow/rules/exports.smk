# Scores and priors in the formats of other tools.


include: "wiring/exports.smk"


rule fit_prior_model:
    """Fit and calibrate a model on each variant's own annotations."""
    input:
        variants=FIT_VARIANTS.replace("{protocol}", "ranking"),
        declarations=prior_declarations,
        annotations=prior_annotations,
    output:
        PRIOR_MODEL,
    log:
        "<results>/logs/classifiers/{classifier}/priors/{annotations}/{model}.log",
    conda:
        ENVIRONMENT
    threads: thread_for_each(20, prior_work)
    resources:
        mem_mb=memory(700, 16, of=prior_cells),
        runtime=with_sources(minutes(30, 150, prior_work), trained_for),
    params:
        candidates=lambda wildcards: [list(candidate) for candidate in prior_candidates(wildcards)],
        seed=study.seed,
        code=code("fit_prior_model", "models"),
    script:
        "../scripts/fit_prior_model.py"


rule weigh_variants:
    input:
        scores=SCORED_ROWS,
        model=prior_model,
        annotations=lambda wildcards: model_files(study.prior_model(wildcards.name)),
    output:
        PRIOR_WEIGHTS,
    log:
        "<results>/logs/scores/{name}/weigh_variants.log",
    conda:
        ENVIRONMENT
    threads: scoring_threads(study.prior_model, 1, SCORE_ROWS)
    resources:
        mem_mb=memory(700, 500, most_mb=1800, of=SCORE_ROWS),
        runtime=scoring_minutes(study.prior_model, 500, SCORE_ROWS),
    params:
        named=lambda wildcards: bool(study.score[wildcards.name].prior_model),
        code=code("weigh_variants", "models"),
    script:
        "../scripts/weigh_variants.py"


rule export_tabix:
    input:
        scores=SCORED_ROWS,
    output:
        **export_outputs("tabix"),
    log:
        "<results>/logs/scores/{name}/export_tabix.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(650, 75, of=SCORE_ROWS),
        runtime=minutes(5, 200, SCORE_ROWS),
    params:
        build=lambda wildcards: study.score[wildcards.name].build or study.build,
        simulated=study.simulated,
        code=code("export_tabix"),
    script:
        "../scripts/export_tabix.py"


rule export_polyfun:
    input:
        scores=SCORED_ROWS,
        weights=PRIOR_WEIGHTS,
    output:
        **export_outputs("polyfun"),
    log:
        "<results>/logs/scores/{name}/export_polyfun.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(800, 90, of=SCORE_ROWS),
        runtime=minutes(5, 200, SCORE_ROWS),
    params:
        source=first_scored_file,
        sample_size=lambda wildcards: study.score[wildcards.name].sample_size,
        code=code("export_polyfun"),
    script:
        "../scripts/export_polyfun.py"


rule export_susie:
    input:
        scores=SCORED_ROWS,
        weights=PRIOR_WEIGHTS,
    output:
        **export_outputs("susie"),
    log:
        "<results>/logs/scores/{name}/export_susie.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(650, 30, of=SCORE_ROWS),
        runtime=minutes(5, 200, SCORE_ROWS),
    params:
        code=code("export_susie"),
    script:
        "../scripts/export_susie.py"


rule export_regenie:
    input:
        scores=SCORED_ROWS,
        weights=PRIOR_WEIGHTS,
        genes=GENES,
    output:
        **export_outputs("regenie"),
    log:
        "<results>/logs/scores/{name}/export_regenie.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(750, 130, of=SCORE_ROWS),
        runtime=minutes(5, 200, SCORE_ROWS),
    params:
        source=first_scored_file,
        code=code("export_regenie"),
    script:
        "../scripts/export_regenie.py"


rule export_ldsc:
    input:
        model=scoring_model,
        annotations=scoring_files,
        panel=list(PANEL.values()),
    output:
        **export_outputs("ldsc"),
    log:
        "<results>/logs/scores/{name}/export_ldsc.log",
    conda:
        ENVIRONMENT
    threads: scoring_threads(study.scoring_model, 400, PANEL_SIZE)
    resources:
        mem_mb=memory(700, 1, of=scoring_mb),
        runtime=scoring_minutes(study.scoring_model, 2, PANEL_SIZE),
    params:
        chromosomes=list(PANEL),
        code=code("export_ldsc", "models"),
    script:
        "../scripts/export_ldsc.py"


rule report_exports:
    input:
        counts=export_counts,
        prior=prior_files,
    output:
        EXPORT_SECTION,
    log:
        "<results>/logs/scores/{name}/report_exports.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(500),
        runtime=minutes(5),
    params:
        ranking=lambda wildcards: list(study.scoring_model(wildcards.name)),
        waiting=lambda wildcards: waiting_exports(wildcards.name),
        simulated=study.simulated,
        code=code("report_exports"),
    script:
        "../scripts/report_exports.py"
