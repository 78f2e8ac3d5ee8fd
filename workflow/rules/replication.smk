# An earlier GWAS's suggestive variants, and every model's scores of them.


include: "wiring/replication.smk"


rule select_suggestive:
    """Take the earlier GWAS's window of p-values, look it up in the later one, and clump it."""
    input:
        gwas=lambda wildcards: files_of(gwas_pair(wildcards), chains_for(gwas_pair(wildcards))),
        panel=list(PANEL.values()),
    output:
        variants="<results>/work/replication/{study}/variants.parquet",
        dropped="<results>/work/replication/{study}/dropped.parquet",
    log:
        "<results>/logs/replication/{study}/select_suggestive.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(600, 10, most_mb=1500),
        runtime=minutes(5, 5),
    params:
        settings=lambda wildcards: plain(gwas_pair(wildcards)),
        genome=lambda wildcards: genome_for(gwas_pair(wildcards)),
        ld=plain(study.ld) if PANEL else {},
        code=code("select_suggestive"),
    script:
        "../scripts/select_suggestive.py"


rule score_suggestive:
    input:
        variants=rules.select_suggestive.output.variants,
        features=lambda wildcards: [
            f"<results>/work/replication/{wildcards.study}/features/{name}.parquet"
            for name in replicating_sets(wildcards)
        ],
        models=replicating_models,
    output:
        "<results>/work/replication/{study}/scores.parquet",
    log:
        "<results>/logs/replication/{study}/score_suggestive.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(600, 5),
        runtime=minutes(5),
    params:
        annotations=replicating_sets,
        published=replicating_scores,
        code=code("score_suggestive", "models"),
    script:
        "../scripts/score_suggestive.py"
