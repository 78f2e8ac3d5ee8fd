# The loci of a user's own GWAS, with its scores as weights on its p-values.

DISCOVERING = [name for name, scored in study.score.items() if scored.discover]


rule discover_loci:
    input:
        scores="<results>/work/scores/{name}/ranking.parquet",
        model=scoring_model,
        annotations=scoring_files,
        panel=list(PANEL.values()),
        genes=GENES,
    output:
        loci=report(
            "<results>/loci/{name}.tsv",
            caption="../report/discovery.rst",
            category="More loci",
            subcategory="{name}",
            labels={"figure": "table of loci"},
        ),
        section="<results>/work/sections/loci/{name}.json",
        figures=report(
            directory("<results>/figures/loci/{name}"),
            patterns=["{figure}.png"],
            caption="../report/discovery.rst",
            category="More loci",
            subcategory="{name}",
            labels={"figure": "{figure}"},
        ),
    log:
        "<results>/logs/scores/{name}/discover_loci.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(900, 80, of=SCORE_ROWS),
        runtime=minutes(5, 200, SCORE_ROWS),
    params:
        file=lambda wildcards: study.score[wildcards.name].file[0],
        testing=lambda wildcards: study.score[wildcards.name].testing(),
        ld=plain(study.ld) if PANEL else {},
        build=study.build,
        simulated=study.simulated,
        code=code("discover_loci"),
    script:
        "../scripts/discover_loci.py"


SECTIONS.extend(expand(rules.discover_loci.output.section, name=DISCOVERING))
TARGETS.extend(expand(["<results>/loci/{name}.tsv", "<results>/figures/loci/{name}"], name=DISCOVERING))
