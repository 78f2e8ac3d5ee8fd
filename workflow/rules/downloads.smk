# Inputs that the config gives as URLs.


include: "wiring/downloads.smk"


# A shell rule on Snakemake's own Python, with neither a digest of its code nor an environment: a change to either
# would fetch everything again after an upgrade.
rule download:
    output:
        "<resources>/downloads/{folder}/{name}",
    log:
        "<results>/logs/downloads/{folder}/{name}.log",
    localrule: True
    conda:
        lambda wildcards: None
    resources:
        mem_mb=200,
    params:
        url=lambda wildcards: download_of(wildcards).url,
        sha256=lambda wildcards: download_of(wildcards).sha256 or "",
    shell:
        'PYTHONPATH="$ANNORISK_PATH" "$ANNORISK_PYTHON" -m annorisk.formats.download'
        " --sha256={params.sha256:q} --log={log:q} -- {params.url:q} {output:q}"
