# Figures and sections, and the page that gathers the sections of every stage.

CLASSIFIER_FIGURES = "<results>/figures/classifiers/{classifier}"
REPLICATION_FIGURES = "<results>/figures/replication/{study}"


rule report_classifier:
    input:
        **EVALUATED,
    output:
        section="<results>/work/sections/classifiers/{classifier}.json",
        figures=report(
            directory(CLASSIFIER_FIGURES),
            patterns=["{figure}.png"],
            caption="../report/classifier.rst",
            category="Classifiers",
            subcategory="{classifier}",
            labels={"figure": "{figure}"},
        ),
    log:
        "<results>/logs/report_classifier/{classifier}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(700),
        runtime=minutes(20),
    params:
        metric=lambda wildcards: study.classifiers[wildcards.classifier].metric,
        simulated=study.simulated,
        code=code("report_classifier"),
    script:
        "../scripts/report_classifier.py"


rule report_replication:
    input:
        **REPLICATED,
        variants="<results>/work/replication/{study}/variants.parquet",
    output:
        section="<results>/work/sections/replication/{study}.json",
        figures=report(
            directory(REPLICATION_FIGURES),
            patterns=["{figure}.png"],
            caption="../report/replication.rst",
            category="Replication",
            subcategory="{study}",
            labels={"figure": "{figure}"},
        ),
    log:
        "<results>/logs/report_replication/{study}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(700),
        runtime=minutes(10),
    params:
        window=lambda wildcards: (
            study.replication[wildcards.study].p_significant,
            study.replication[wildcards.study].p_suggestive,
        ),
        simulated=study.simulated,
        code=code("report_replication"),
    script:
        "../scripts/report_replication.py"


SECTIONS.extend(expand(rules.report_classifier.output.section, classifier=study.classifiers))
SECTIONS.extend(expand(rules.report_replication.output.section, study=study.replication))
TARGETS.extend(expand(CLASSIFIER_FIGURES, classifier=study.classifiers))
TARGETS.extend(expand(REPLICATION_FIGURES, study=study.replication))


rule report_page:
    """The last job, so that a report stands only beside a finished study."""
    input:
        sections=SECTIONS,
        results=list(TARGETS),
    output:
        page=report(
            "<results>/report.html",
            caption="../report/page.rst",
            category="Findings",
            labels={"page": "The study's report"},
        ),
    log:
        "<results>/logs/report_page.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(700),
        runtime=minutes(30),
    params:
        study=plain(study),
        addresses={path: download.url for path, download in study.downloads.items()},
        notices=study.notices,
        code=code("report_page", "report/templates"),
    script:
        "../scripts/report_page.py"


TARGETS.append("<results>/report.html")
