# The simulated genome, for a study that says `simulated: true` and names files in resources/demo.

from annorisk.config.inputs import DEMO_FOLDER

SIMULATED_FILES = [file for file in files_of(study) if Path(file).parent == Path(DEMO_FOLDER)]


if study.simulated and SIMULATED_FILES:

    rule simulate_genome:
        output:
            SIMULATED_FILES,
            f"{DEMO_FOLDER}truth.tsv",
            f"{DEMO_FOLDER}planted_variants.tsv",
        log:
            "<results>/logs/simulate_genome.log",
        conda:
            ENVIRONMENT
        resources:
            mem_mb=memory(1000),
            runtime=minutes(5),
        params:
            seed=study.seed,
            code=code("simulate_genome"),
        script:
            "../scripts/simulate_genome.py"
