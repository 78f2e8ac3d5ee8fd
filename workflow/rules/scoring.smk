# Scores for the user's own variants, by default from the model that inner folds choose.


include: "wiring/scoring.smk"


rule try_candidate:
    """Measure one annotation set and algorithm on the inner folds of the `ranking` protocol."""
    input:
        variants=FIT_VARIANTS.replace("{protocol}", "ranking"),
        features=FIT_FEATURES.replace("{protocol}", "ranking"),
    output:
        "<results>/work/classifiers/{classifier}/ranking/trials/{annotations}/{model}.parquet",
    log:
        "<results>/logs/classifiers/{classifier}/ranking/trials/{annotations}/{model}.log",
    conda:
        ENVIRONMENT
    threads: thread_for_each(20, fit_work)
    resources:
        mem_mb=memory(700, 16, of=fit_cells),
        runtime=minutes(10, 150, fit_work),
    params:
        seed=study.seed,
        code=lambda wildcards: estimator_code("try_candidate", ALGORITHMS[wildcards.model]),
    script:
        "../scripts/try_candidate.py"


rule fit_chosen:
    input:
        variants=FIT_VARIANTS.replace("{protocol}", "ranking"),
        trials=lambda wildcards: [
            rules.try_candidate.output[0].format(**wildcards, annotations=name, model=model)
            for name, model in candidates(wildcards)
        ],
        features=lambda wildcards: [
            FIT_FEATURES.format(**wildcards, protocol="ranking", annotations=name)
            for name in candidate_sets(wildcards)
        ],
        declarations=lambda wildcards: [SET_DECLARATION.format(annotations=name) for name in candidate_sets(wildcards)],
        pool=POOL_DECLARATION,
    output:
        model=SAVED_MODEL.format(classifier="{classifier}", annotations=CHOSEN, model=CHOSEN, protocol="ranking"),
        choices=CHOICES,
    log:
        "<results>/logs/classifiers/{classifier}/ranking/fit_chosen.log",
    conda:
        ENVIRONMENT
    threads: thread_for_each(20, fit_work)
    resources:
        mem_mb=memory(700, 16, of=fit_cells),
        runtime=minutes(10, 150, fit_work),
    params:
        candidates=lambda wildcards: [list(candidate) for candidate in candidates(wildcards)],
        sets=candidate_sets,
        seed=study.seed,
        code=code("fit_chosen", "models"),
    script:
        "../scripts/fit_chosen.py"


rule score_variants:
    input:
        variants=lambda wildcards: files_of(scored_input(wildcards), chains_for(scored_input(wildcards))),
        model=scoring_model,
        annotations=scoring_files,
    output:
        "<results>/work/scores/{name}/ranking.parquet",
    log:
        "<results>/logs/scores/{name}/score_variants.log",
    conda:
        ENVIRONMENT
    threads: scoring_threads(study.scoring_model, 50, VARIANT_TEXT)
    resources:
        mem_mb=memory(900, 1, of=scoring_mb),
        runtime=scoring_minutes(study.scoring_model, 20, VARIANT_TEXT),
    params:
        source=lambda wildcards: plain(scored_input(wildcards)),
        genome=lambda wildcards: genome_for(scored_input(wildcards)),
        code=code("score_variants", "models"),
    script:
        "../scripts/score_variants.py"


rule list_scores:
    input:
        scores=rules.score_variants.output[0],
    output:
        "<results>/scores/{name}.tsv.gz",
    log:
        "<results>/logs/scores/{name}/list_scores.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(600, 200, most_mb=1100, of=SCORE_ROWS),
        runtime=minutes(5, 200, SCORE_ROWS),
    params:
        code=code("list_scores"),
    script:
        "../scripts/list_scores.py"


rule report_scores:
    input:
        scores="<results>/work/scores/{name}/ranking.parquet",
        model=scoring_model,
        choices=scoring_choices,
    output:
        "<results>/work/sections/scores/{name}.json",
    log:
        "<results>/logs/scores/{name}/report_scores.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(700, 200, most_mb=1100, of=SCORE_ROWS),
        runtime=minutes(5, 200, SCORE_ROWS),
    params:
        simulated=study.simulated,
        code=code("report_scores"),
    script:
        "../scripts/report_scores.py"


SECTIONS.extend(expand(rules.report_scores.output, name=study.score))
