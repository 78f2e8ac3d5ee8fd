from job import Job, run

from annorisk.formats.chain import read_chain
from annorisk.variants.panel_build import build_panel


def main(job: Job) -> None:
    inputs = job.params.inputs
    build_panel(
        inputs["genotypes"]["file"],
        job.wildcards.chrom,
        job.output[0],
        build=inputs["build"],
        chain=inputs["chain"] and read_chain(inputs["chain"]["file"][0]),
        samples=inputs["samples"]["file"] if inputs["samples"] else [],
        populations=inputs["populations"],
        threads=job.threads,
        **inputs["options"],
    )


run(main)
