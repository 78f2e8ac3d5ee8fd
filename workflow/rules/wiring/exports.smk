# Paths and input functions of ../exports.smk.

from annorisk.config.contradictions import model_faults
from annorisk.config.genome import CHROMOSOMES
from annorisk.config.scoring import CHOSEN, EXPORTS, ModelName

PRIOR_MODEL = "<results>/priors/{classifier}/{annotations}/{model}.npz"
SCORED_ROWS = "<results>/work/scores/{name}/ranking.parquet"
PRIOR_WEIGHTS = "<results>/work/scores/{name}/prior.parquet"
EXPORT_COUNTS = "<results>/work/scores/{name}/exports/{tool}.json"
EXPORT_SECTION = "<results>/work/sections/exports/{name}.json"


def export_outputs(tool):
    # LDSC knows chromosomes only by number.
    numbers = [str(CHROMOSOMES.index(chrom) + 1) for chrom in PANEL]
    files = [
        f"<results>/exports/{{name}}/{file.format(chrom=number)}"
        for file in EXPORTS[tool].files
        for number in (numbers if "{chrom}" in file else [None])
    ]
    return {"files": files, "counts": EXPORT_COUNTS.replace("{tool}", tool)}


def waiting_exports(name):
    """Those whose model was set aside, for a file that the user has yet to get."""
    model = study.prior_model(name)
    waits = model is None or any(model_faults(study, model))
    return [tool for tool in dict.fromkeys(study.score[name].exports) if waits and EXPORTS[tool].takes_priors]


def ready_exports(name):
    return [tool for tool in dict.fromkeys(study.score[name].exports) if tool not in waiting_exports(name)]


def export_counts(wildcards):
    return [EXPORT_COUNTS.format(name=wildcards.name, tool=tool) for tool in ready_exports(wildcards.name)]


def prior_candidates(wildcards):
    is_named = wildcards.model != CHOSEN
    return [(wildcards.annotations, wildcards.model)] if is_named else study.candidates(wildcards.classifier)


def prior_declarations(wildcards):
    return [SET_DECLARATION.format(annotations=name) for name in dict(prior_candidates(wildcards))]


def prior_annotations(wildcards):
    return model_files(ModelName(wildcards.classifier, wildcards.annotations, wildcards.model))


def prior_model(wildcards):
    return PRIOR_MODEL.format(**study.prior_model(wildcards.name)._asdict())


def prior_files(wildcards):
    is_used = any(EXPORTS[tool].takes_priors for tool in ready_exports(wildcards.name))
    return [prior_model(wildcards), PRIOR_WEIGHTS.format(name=wildcards.name)] if is_used else []


def first_scored_file(wildcards):
    return study.score[wildcards.name].file[0]


for _name, _scored in study.score.items():
    SECTIONS.extend([EXPORT_SECTION.format(name=_name)] if _scored.exports else [])
    for _tool in ready_exports(_name):
        TARGETS.extend(file.format(name=_name) for file in export_outputs(_tool)["files"])
