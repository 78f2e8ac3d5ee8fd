# The gene model, read once for all studies that use it.

GENES = []

if study.reference.genes:
    _genes, _chains = study.reference.genes, chains_for(study.reference.genes)
    _needed = study.chromosomes if study.classifiers else []
    _key = key_of(_genes, files_of(_genes), study.build, _chains, _needed)
    GENES = [f"<resources>/genes/{_key}.parquet"]

    rule read_genes:
        """Read the transcripts, exons and coding parts of the gene model."""
        input:
            genes=files_of(_genes),
            chain=files_of(_chains),
        output:
            GENES[0],
        log:
            f"<results>/logs/genes/{_key}.log",
        conda:
            ENVIRONMENT
        resources:
            mem_mb=2000,
            runtime=10,
        params:
            build=_genes.build or study.build,
            chromosomes=_needed,
            code=code("read_genes"),
        script:
            "../scripts/read_genes.py"
