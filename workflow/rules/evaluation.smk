# From test scores to tables: accuracy and its intervals, comparisons between models, and replication.

from annorisk.formats.result_columns import CLASSIFIER_TABLES, REPLICATION_TABLES, RESULT_TABLES

EVALUATED = {name: f"<results>/work/evaluation/{{classifier}}/{name}.parquet" for name in CLASSIFIER_TABLES}
REPLICATED = {name: f"<results>/work/replication/{{study}}/tested/{name}.parquet" for name in REPLICATION_TABLES}
FIT = "<results>/work/classifiers/{}/{}/fits/{}/{}"


rule evaluate_classifier:
    input:
        variants=lambda wildcards: expand(
            FIT_VARIANTS, classifier=wildcards.classifier, protocol=study.protocols_of(wildcards.classifier)
        ),
        scores=lambda wildcards: [
            FIT.format(wildcards.classifier, protocol, *fit) + ".scores.parquet"
            for protocol in study.protocols_of(wildcards.classifier)
            for fit in study.fits(wildcards.classifier, protocol)
        ],
        importances=lambda wildcards: [
            FIT.format(wildcards.classifier, protocol, *fit) + ".importance.parquet"
            for protocol in study.protocols_of(wildcards.classifier)
            for fit in study.trained(wildcards.classifier)
        ],
    output:
        **EVALUATED,
    log:
        "<results>/logs/evaluate_classifier/{classifier}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(600, 12),
        runtime=minutes(10, 50),
    params:
        protocols=lambda wildcards: study.protocols_of(wildcards.classifier),
        # Snakemake does not watch the order of inputs, which is that of the rows.
        order=lambda wildcards: [study.trained(wildcards.classifier), study.scores_of(wildcards.classifier)],
        seed=study.seed,
        code=code("evaluate_classifier"),
    script:
        "../scripts/evaluate_classifier.py"


rule evaluate_replication:
    input:
        variants="<results>/work/replication/{study}/variants.parquet",
        scores="<results>/work/replication/{study}/scores.parquet",
    output:
        **REPLICATED,
    log:
        "<results>/logs/evaluate_replication/{study}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(700),
        runtime=minutes(10),
    params:
        protocols=lambda wildcards: replicating(wildcards)[1],
        trained=lambda wildcards: study.trained(replicating(wildcards)[0]),
        replicated_p=lambda wildcards: study.replication[wildcards.study].p_significant,
        code=code("evaluate_replication"),
    script:
        "../scripts/evaluate_replication.py"


if study.classifiers:
    _parts = {name: expand(EVALUATED[name], classifier=study.classifiers) for name in [*RESULT_TABLES, "runtimes"]}
    if study.replication:
        _parts["replication"] = expand(REPLICATED["replication"], study=study.replication)
    # Run times differ from run to run, and everything under tables/ does not.
    _tables = {name: f"<results>/tables/{name}.tsv" for name in _parts} | {"runtimes": "<results>/runtimes.tsv"}
    TARGETS.extend(_tables.values())

    rule gather_tables:
        input:
            **_parts,
        output:
            **{
                name: report(path, caption="../report/tables.rst", category="Tables", labels={"table": name})
                for name, path in _tables.items()
            },
        log:
            "<results>/logs/gather_tables.log",
        conda:
            ENVIRONMENT
        resources:
            mem_mb=memory(700),
            runtime=minutes(10),
        params:
            order=[*study.classifiers, *study.replication],
            simulated=study.simulated,
            code=code("gather_tables"),
        script:
            "../scripts/gather_tables.py"
