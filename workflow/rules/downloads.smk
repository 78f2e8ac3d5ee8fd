# Inputs that the config gives as URLs.


include: "wiring/downloads.smk"


# A shell rule without a digest of its code, so that neither an upgrade nor a reinstall fetches anything again.
rule download:
    output:
        "<resources>/downloads/{folder}/{name}",
    log:
        "<results>/logs/downloads/{folder}/{name}.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=200,
    params:
        url=lambda wildcards: download_of(wildcards).url,
        sha256=lambda wildcards: download_of(wildcards).sha256 or "",
    shell:
        "PYTHONPATH={WORKFLOW:q} {sys.executable:q} -m annorisk.formats.download"
        " --sha256={params.sha256:q} --log={log:q} -- {params.url:q} {output:q}"
