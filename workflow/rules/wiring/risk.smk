# Paths and input functions of ../risk.smk.

from annorisk.config.cohorts import SIMULATED_COHORT_FILES, Analysis
from annorisk.config.inputs import DEMO_FOLDER

PEOPLE = "<results>/work/risk/{cohort}/people.npz"
TESTED = "<results>/work/risk/{cohort}/{protocol}"
COHORT_FIGURES = "<results>/figures/risk/{cohort}"
DEMO_COHORT = [f"{DEMO_FOLDER}cohorts/{name}" for name in SIMULATED_COHORT_FILES]


def cohort_build(wildcards):
    """A scoring file must not claim a build that is only the study's default."""
    return study.cohorts[wildcards.cohort].genotypes.build or (study.build if "build" in config else None)


def cohort_inputs(wildcards):
    """What reading a cohort depends on, so that another model or prevalence does not read it again."""
    cohort = study.cohorts[wildcards.cohort]
    defaults = {key: field.default for key, field in Analysis.model_fields.items()}
    inputs = cohort.model_copy(update=defaults | {"truth": None, "protocols": None})
    on_study_build = cohort.genotypes.build in (None, study.build)
    return {"cohort": inputs, "chains": chains_for(inputs) if on_study_build else {}}


def analysis(wildcards, *unused):
    settings = plain(study.cohorts[wildcards.cohort])
    return {key: value for key, value in settings.items() if key in Analysis.model_fields and key not in unused}
