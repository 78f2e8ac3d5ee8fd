"""What one chromosome's LD depends on, and so what names its file."""

from pathlib import Path
from typing import Any

from annorisk.config.inputs import SIMULATED_STAMP
from annorisk.config.study import Study


def ld_inputs(study: Study) -> dict[str, dict[str, Any]]:
    """For each chromosome, its own genotype files and the options, but nothing else of the study."""
    genotypes = study.reference.genotypes
    if genotypes is None:
        return {}
    build = genotypes.build or study.build
    inputs = {}
    for chrom in study.chromosomes:
        own = tuple(f"{Path(file).resolve()} " for file in genotypes.needed_files([chrom]))
        stamp = [entry for entry in genotypes.stamp if entry.startswith((*own, SIMULATED_STAMP))]
        inputs[chrom] = {
            "genotypes": genotypes.model_copy(update={"file": genotypes.paths([chrom]), "stamp": stamp}),
            "samples": study.reference.samples,
            "populations": study.reference.populations,
            "build": build,
            "chain": None if build == study.build else study.chains[build],
            "options": study.ld.model_dump(include={"r2", "window_bp", "min_maf"}),
        }
    return inputs
