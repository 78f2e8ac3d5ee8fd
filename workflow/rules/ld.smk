# LD in the reference panel, a job a chromosome. Studies that share a panel share these files.


def ld_inputs(chrom):
    """All that one chromosome's LD depends on: neither other chromosomes' files nor the rest of the study."""
    genotypes = study.reference.genotypes
    own = tuple(f"{Path(file).resolve()} " for file in genotypes.needed_files([chrom]))
    stamp = [entry for entry in genotypes.stamp if entry.startswith(own)]
    return {
        "genotypes": genotypes.model_copy(update={"file": genotypes.paths([chrom]), "stamp": stamp}),
        "samples": study.reference.samples,
        "chain": chains_for(genotypes).get(genotypes.build),
        "populations": study.reference.populations,
        "build": genotypes.build or study.build,
        "options": study.ld.model_dump(include={"r2", "window_bp", "min_maf"}),
    }


PANEL = {
    chrom: f"<resources>/ld/{key_of(ld_inputs(chrom))}/{chrom}.arrow"
    for chrom in (study.chromosomes if study.reference.genotypes else [])
}


rule compute_ld:
    """Find the proxies of every site of one chromosome."""
    input:
        lambda wildcards: files_of(ld_inputs(wildcards.chrom)),
    output:
        "<resources>/ld/{key}/{chrom}.arrow",
    log:
        "<results>/logs/compute_ld/{key}/{chrom}.log",
    wildcard_constraints:
        chrom=one_of(PANEL),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=lambda wildcards, input, attempt: attempt * min(1000 + 12 * int(input.size_mb), 4000),
        runtime=lambda wildcards, input, attempt: attempt * (5 + int(input.size_mb) // 100),
    params:
        code=code("compute_ld"),
        inputs=lambda wildcards: plain(ld_inputs(wildcards.chrom)),
    script:
        "../scripts/compute_ld.py"
