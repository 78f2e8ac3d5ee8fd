"""A job for each classifier, annotation set, model and protocol, and the baselines beside them."""

from annorisk.config.algorithms import ALGORITHMS, BASELINES

SAVED_MODEL = "<results>/models/{classifier}/{annotations}/{model}/{protocol}.npz"
FIT_VARIANTS = "<results>/work/classifiers/{classifier}/{protocol}/variants.parquet"
FIT_FEATURES = "<results>/work/classifiers/{classifier}/{protocol}/features/{annotations}.parquet"


def fit_outputs(model):
    fit = "<results>/work/classifiers/{classifier}/{protocol}/fits/{annotations}/" + model
    return {
        "scores": f"{fit}.scores.parquet",
        "importance": f"{fit}.importance.parquet",
        "predictions": "<results>/predictions/{classifier}/{annotations}/" + model + "/{protocol}.tsv.gz",
    }


def column_chooser(wildcards):
    """The model that chooses this one's columns is its input, whether or not the config lists it."""
    chooser = ALGORITHMS[wildcards.model].columns_from
    return [SAVED_MODEL.format(**dict(wildcards.items(), model=chooser))] if chooser else []


def estimator_code(script, algorithm):
    return [code(script, f"models/{algorithm.estimator.partition('.')[0]}.py"), repr(algorithm)]


def declared_sets(wildcards):
    names = [wildcards.annotations, *study.annotations[wildcards.annotations].union]
    return {name: study.annotations[name] for name in names}


def declaration(wildcards):
    sets = declared_sets(wildcards)
    return {"sets": plain(sets), "simulated": study.simulated, **genome_for(sets)}


for _name in study.classifiers:
    for _protocol in study.protocols_of(_name):
        for _annotations, _model in study.fits(_name, _protocol):
            _fit = {"classifier": _name, "annotations": _annotations, "model": _model, "protocol": _protocol}
            TARGETS.append(fit_outputs(_model)["predictions"].format(**_fit))
            TARGETS += [SAVED_MODEL.format(**_fit)] if _model != "baseline" else []


rule describe_annotations:
    """A set's declaration with the checksums of its files, for the saved models."""
    input:
        lambda wildcards: files_of(declared_sets(wildcards), chains_for(declared_sets(wildcards))),
    output:
        "<results>/work/annotations/{annotations}.json",
    log:
        "<results>/logs/describe_annotations/{annotations}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(200),
        runtime=minutes(30),
    params:
        declaration=declaration,
        code=code("describe_annotations"),
    script:
        "../scripts/describe_annotations.py"


rule fit_model:
    input:
        variants=FIT_VARIANTS,
        features=FIT_FEATURES,
        declaration=rules.describe_annotations.output[0],
        chooser=column_chooser,
    output:
        **fit_outputs("{model}"),
        model=SAVED_MODEL,
    log:
        "<results>/logs/classifiers/{classifier}/{protocol}/fits/{annotations}/{model}.log",
    wildcard_constraints:
        annotations=one_of(study.annotations),
        model=one_of(ALGORITHMS),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(700, 60),
        runtime=minutes(15, 2000),
    params:
        seed=study.seed,
        code=lambda wildcards: estimator_code("fit_model", ALGORITHMS[wildcards.model]),
    script:
        "../scripts/fit_model.py"


rule fit_baseline:
    input:
        variants=FIT_VARIANTS,
    output:
        **fit_outputs("baseline"),
    log:
        "<results>/logs/classifiers/{classifier}/{protocol}/fits/{annotations}/baseline.log",
    wildcard_constraints:
        annotations=one_of(BASELINES),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(500, 20),
        runtime=minutes(5, 200),
    params:
        seed=study.seed,
        code=lambda wildcards: estimator_code("fit_baseline", BASELINES[wildcards.annotations]),
    script:
        "../scripts/fit_baseline.py"


rule take_published_score:
    input:
        variants=FIT_VARIANTS,
        features=FIT_FEATURES,
    output:
        **fit_outputs("baseline"),
    log:
        "<results>/logs/classifiers/{classifier}/{protocol}/fits/{annotations}/baseline.log",
    wildcard_constraints:
        annotations=one_of(study.published_scores),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(300, 10),
        runtime=minutes(5),
    params:
        code=code("take_published_score"),
    script:
        "../scripts/take_published_score.py"
