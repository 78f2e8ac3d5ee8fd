# A person's risk: read a cohort, test the models under each protocol, and save one for new people.


include: "wiring/risk.smk"


wildcard_constraints:
    cohort=one_of(study.cohorts),


if study.simulated and set(DEMO_COHORT) & set(files_of(study.cohorts)):

    rule simulate_cohort:
        output:
            DEMO_COHORT,
        log:
            "<results>/logs/simulate_cohort.log",
        conda:
            ENVIRONMENT
        resources:
            mem_mb=memory(500),
            runtime=minutes(5),
        params:
            seed=study.seed,
            code=code("simulate_cohort"),
        script:
            "../scripts/simulate_cohort.py"


rule read_cohort:
    """Match genotypes to phenotypes and genes, and find relatives."""
    input:
        lambda wildcards: files_of(cohort_inputs(wildcards)),
    output:
        PEOPLE,
    log:
        "<results>/logs/read_cohort/{cohort}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(800, 10),
        runtime=minutes(15, 10),
    params:
        inputs=lambda wildcards: plain(cohort_inputs(wildcards)),
        build=cohort_build,
        chromosomes=study.chromosomes,
        code=code("read_cohort"),
    script:
        "../scripts/read_cohort.py"


rule evaluate_cohort:
    input:
        people=PEOPLE,
    output:
        directory(TESTED),
    log:
        "<results>/logs/evaluate_cohort/{cohort}/{protocol}.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=memory(900, 80, 64000),
        runtime=minutes(30, 6000),
    params:
        settings=lambda wildcards: analysis(wildcards, "prevalence"),
        seed=study.seed,
        code=code("evaluate_cohort"),
    script:
        "../scripts/evaluate_cohort.py"


rule fit_risk_model:
    input:
        people=PEOPLE,
    output:
        model="<results>/risk/{cohort}/model.npz",
        weights="<results>/risk/{cohort}/scoring_file.txt",
        facts="<results>/work/risk/{cohort}/facts.json",
    log:
        "<results>/logs/fit_risk_model/{cohort}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(800, 40, 32000),
        runtime=minutes(15, 1000),
    params:
        settings=lambda wildcards: analysis(wildcards, "models", "folds", "splits", "trees"),
        build=cohort_build,
        simulated=study.simulated,
        seed=study.seed,
        code=code("fit_risk_model"),
    script:
        "../scripts/fit_risk_model.py"


rule report_cohort:
    input:
        protocols=lambda wildcards: expand(
            TESTED, cohort=wildcards.cohort, protocol=study.cohorts[wildcards.cohort].chosen_protocols
        ),
        facts=rules.fit_risk_model.output.facts,
        truth=lambda wildcards: files_of(study.cohorts[wildcards.cohort].truth),
    output:
        auc="<results>/risk/{cohort}/auc.tsv",
        top="<results>/risk/{cohort}/top.tsv",
        roc="<results>/risk/{cohort}/roc.tsv",
        calibration="<results>/risk/{cohort}/calibration.tsv",
        section="<results>/work/sections/risk/{cohort}.json",
        figures=report(
            directory(COHORT_FIGURES),
            patterns=["{figure}.png"],
            caption="../report/cohort.rst",
            category="Risk prediction",
            subcategory="{cohort}",
            labels={"figure": "{figure}"},
        ),
    log:
        "<results>/logs/report_cohort/{cohort}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(700),
        runtime=minutes(10),
    params:
        truth=lambda wildcards: plain(study.cohorts[wildcards.cohort].truth),
        simulated=study.simulated,
        code=code("report_cohort"),
    script:
        "../scripts/report_cohort.py"


SECTIONS.extend(expand(rules.report_cohort.output.section, cohort=study.cohorts))
TARGETS.extend(expand([*rules.report_cohort.output, *rules.fit_risk_model.output], cohort=study.cohorts))
