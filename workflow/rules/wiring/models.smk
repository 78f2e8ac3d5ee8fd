# Paths and input functions of ../models.smk.

from annorisk.config.algorithms import ALGORITHMS, BASELINES

SAVED_MODEL = "<results>/models/{classifier}/{annotations}/{model}/{protocol}.npz"
FIT_VARIANTS = "<results>/work/classifiers/{classifier}/{protocol}/variants.parquet"
FIT_FEATURES = "<results>/work/classifiers/{classifier}/{protocol}/features/{annotations}.parquet"
FIT_OUTPUTS = {
    "scores": "<results>/work/classifiers/{classifier}/{protocol}/fits/{annotations}/{model}.scores.parquet",
    "importance": "<results>/work/classifiers/{classifier}/{protocol}/fits/{annotations}/{model}.importance.parquet",
    "predictions": "<results>/predictions/{classifier}/{annotations}/{model}/{protocol}.tsv.gz",
}
SET_DECLARATION = "<results>/work/declarations/annotations/{annotations}.json"
POOL_DECLARATION = "<results>/work/declarations/pool/{classifier}.json"


def fit_declarations(wildcards):
    patterns = [SET_DECLARATION, POOL_DECLARATION] if wildcards.protocol == "ranking" else [SET_DECLARATION]
    return [pattern.format(**wildcards) for pattern in patterns]


def fit_outputs(model):
    return {name: pattern.replace("{model}", model) for name, pattern in FIT_OUTPUTS.items()}


def column_chooser(wildcards):
    """The model that chooses this one's columns is its input, whether or not the config lists it."""
    chooser = ALGORITHMS[wildcards.model].columns_from
    return [SAVED_MODEL.format(**dict(wildcards.items(), model=chooser))] if chooser else []


def lender_files(wildcards):
    """The features and variants that a trait's model borrows from."""
    lender = study.lender(wildcards.classifier, wildcards.protocol)
    names = dict(wildcards.items(), classifier=lender)
    return [pattern.format(**names) for pattern in (FIT_FEATURES, FIT_VARIANTS) if lender]


def estimator_code(script, algorithm):
    return [code(script, f"models/{algorithm.estimator.partition('.')[0]}.py"), repr(algorithm)]


def declared_sets(annotations):
    return {name: study.annotations[name] for name in (annotations, *study.annotations[annotations].union)}


def pool_of(classifier):
    """Population variants near disease variants are too many to read again, and tell a model nothing."""
    settings = study.classifiers[classifier]
    return None if settings.controls_within_bp else settings.controls


def declared(wildcards):
    """What a saved model needs to score new variants: an annotation set, or what the `ranking` protocol looks up."""
    panel = (
        {"panel": Source(file=[str(Path(study.pathvars.resources, file.partition("/")[2])) for file in PANEL.values()])}
        if PANEL
        else {}
    )
    if wildcards.what == "annotations":
        sets = declared_sets(wildcards.name)
        uses_panel = any(each.uses_ld for each in sets.values())
        return {"sets": sets, "chains": chains_for(sets)} | (panel if uses_panel else {})
    pool = pool_of(wildcards.name)
    return {"chains": CHAINS} | ({"pool": pool} if pool else {}) | panel


def declaration(wildcards):
    facts = study.model_dump(include={"build", "chromosomes", "simulated"})
    return plain(declared(wildcards)) | facts | {"resources": study.pathvars.resources}


for _name in study.classifiers:
    for _protocol in study.protocols_of(_name):
        for _annotations, _model in study.fits(_name, _protocol):
            _fit = {"classifier": _name, "annotations": _annotations, "model": _model, "protocol": _protocol}
            TARGETS.append(fit_outputs(_model)["predictions"].format(**_fit))
            TARGETS.extend([SAVED_MODEL.format(**_fit)] if _model != "baseline" else [])
