# The gene model, read once for all studies that use it.

GENES = []

if study.reference.genes:
    _genes = study.reference.genes
    # Only labelled variants need genes on every chromosome of the study.
    _genome = genome_for(_genes) | ({} if study.classifiers else {"chromosomes": []})
    _key = key_of(_genes, files_of(_genes), _genome, code("read_genes"))
    GENES = [f"<resources>/genes/{_key}.parquet"]

    rule read_genes:
        """Read the transcripts, exons and coding parts of the gene model."""
        input:
            genes=files_of(_genes),
            chain=files_of(chains_for(_genes)),
        output:
            GENES[0],
        log:
            f"<results>/logs/genes/{_key}.log",
        conda:
            ENVIRONMENT
        resources:
            mem_mb=memory(450, 15, most_mb=2000, of=TEXT),
            runtime=minutes(5, 10, TEXT),
        params:
            build=_genes.build or study.build,
            genome=_genome,
        script:
            "../scripts/read_genes.py"
