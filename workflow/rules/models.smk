# A job for each classifier, annotation set, model and protocol, and the baselines beside them.


include: "wiring/models.smk"


rule declare_files:
    """Settings and checksums, for the saved models."""
    input:
        lambda wildcards: files_of(declared(wildcards)),
    output:
        "<results>/work/declarations/{what,annotations|pool}/{name}.json",
    log:
        "<results>/logs/declare_files/{what}/{name}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(350),
        runtime=minutes(5, 0.5),
    params:
        declaration=declaration,
        code=code("declare_files"),
    script:
        "../scripts/declare_files.py"


rule fit_model:
    input:
        variants=FIT_VARIANTS,
        features=FIT_FEATURES,
        declarations=fit_declarations,
        chooser=column_chooser,
        lender=lender_files,
    output:
        **FIT_OUTPUTS,
        model=SAVED_MODEL,
    log:
        "<results>/logs/classifiers/{classifier}/{protocol}/fits/{annotations}/{model}.log",
    wildcard_constraints:
        annotations=one_of(study.annotations),
        model=one_of(ALGORITHMS),
    conda:
        ENVIRONMENT
    threads: thread_for_each(20, fit_work)
    resources:
        mem_mb=memory(700, 16, of=fit_cells),
        runtime=minutes(10, 150, fit_work),
    params:
        seed=study.seed,
        code=lambda wildcards: estimator_code("fit_model", ALGORITHMS[wildcards.model]),
    script:
        "../scripts/fit_model.py"


rule fit_baseline:
    input:
        variants=FIT_VARIANTS,
    output:
        **fit_outputs("baseline"),
    log:
        "<results>/logs/classifiers/{classifier}/{protocol}/fits/{annotations}/baseline.log",
    wildcard_constraints:
        annotations=one_of(BASELINES),
    conda:
        ENVIRONMENT
    threads: thread_for_each(0.5, boosted_rows)
    resources:
        mem_mb=memory(500, 600, of=VARIANT_ROWS),
        runtime=minutes(5, 5000, VARIANT_ROWS),
    params:
        seed=study.seed,
        code=lambda wildcards: estimator_code("fit_baseline", BASELINES[wildcards.annotations]),
    script:
        "../scripts/fit_baseline.py"


rule take_published_score:
    input:
        variants=FIT_VARIANTS,
        features=FIT_FEATURES,
    output:
        **fit_outputs("baseline"),
    log:
        "<results>/logs/classifiers/{classifier}/{protocol}/fits/{annotations}/baseline.log",
    wildcard_constraints:
        annotations=one_of(study.published_scores),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(300, 10),
        runtime=minutes(5),
    params:
        code=code("take_published_score"),
    script:
        "../scripts/take_published_score.py"
