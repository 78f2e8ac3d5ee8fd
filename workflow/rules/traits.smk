# What a trait's models gain from the hits of other traits. They are fitted by the rules of models.smk.


include: "wiring/traits.smk"


rule measure_borrowing:
    input:
        variants=for_borrowing_fits(FIT_VARIANTS),
        features=for_borrowing_fits(FIT_FEATURES),
        borrowed=for_borrowing_fits(SAVED_MODEL),
        all_trait=all_trait_models,
    output:
        table=BORROWING_TABLE,
        section=BORROWING_SECTION,
    log:
        "<results>/logs/classifiers/{classifier}/measure_borrowing.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(700, 20),
        runtime=minutes(20),
    params:
        fits=borrowing_fits,
        lender=lambda wildcards: study.lender(wildcards.classifier),
        seed=study.seed,
        simulated=study.simulated,
        code=code("measure_borrowing", "models"),
    script:
        "../scripts/measure_borrowing.py"
