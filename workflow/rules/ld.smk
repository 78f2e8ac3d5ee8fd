# LD in the reference panel, a job a chromosome. Studies that share a panel share these files.

from annorisk.config.ld_inputs import ld_inputs

LD_INPUTS = ld_inputs(study)
LD_CODE = code("compute_ld")
PANEL = {chrom: f"<resources>/ld/{key_of(inputs, LD_CODE)}/{chrom}.arrow" for chrom, inputs in LD_INPUTS.items()}


rule compute_ld:
    """Find the proxies of every site of one chromosome."""
    input:
        lambda wildcards: files_of(LD_INPUTS[wildcards.chrom]),
    output:
        "<resources>/ld/{key}/{chrom}.arrow",
    log:
        "<results>/logs/compute_ld/{key}/{chrom}.log",
    wildcard_constraints:
        chrom=one_of(PANEL),
    conda:
        ENVIRONMENT
    threads: thread_for_each(120, packed_genotypes)
    resources:
        mem_mb=memory(500, 8, most_mb=4000),
        runtime=minutes(5, 10),
    params:
        inputs=lambda wildcards: plain(LD_INPUTS[wildcards.chrom]),
    script:
        "../scripts/compute_ld.py"
