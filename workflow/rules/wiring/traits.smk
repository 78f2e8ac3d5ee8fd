# Paths and input functions of ../traits.smk.

BORROWING_TABLE = "<results>/tables/borrowing/{classifier}.tsv"
BORROWING_SECTION = "<results>/work/sections/borrowing/{classifier}.json"


def borrowing_fits(wildcards):
    name = wildcards.classifier
    return [
        {"classifier": name, "annotations": annotations, "model": model, "protocol": protocol}
        for protocol in study.protocols_of(name)
        for annotations, model in study.trained(name)
        if study.lender(name, protocol)
    ]


def for_borrowing_fits(pattern):
    return lambda wildcards: [pattern.format(**fit) for fit in borrowing_fits(wildcards)]


def all_trait_models(wildcards):
    lender = {"classifier": study.lender(wildcards.classifier)}
    return [SAVED_MODEL.format(**fit | lender) for fit in borrowing_fits(wildcards)]


for _name in study.classifiers:
    if study.trained(_name) and any(study.lender(_name, each) for each in study.protocols_of(_name)):
        TARGETS.append(BORROWING_TABLE.format(classifier=_name))
        SECTIONS.append(BORROWING_SECTION.format(classifier=_name))
