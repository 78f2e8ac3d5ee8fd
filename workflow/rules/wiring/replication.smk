# Paths and input functions of ../replication.smk.


def gwas_pair(wildcards):
    return study.replication[wildcards.study].model_copy(update={"classifier": None})


def replicating(wildcards):
    """The classifier whose models rank the variants, and the protocols that they are tested under."""
    classifier = study.replication[wildcards.study].classifier
    return classifier, [protocol for protocol in study.protocols_of(classifier) if protocol != "ranking"]


def replicating_sets(wildcards):
    classifier, _ = replicating(wildcards)
    return list(dict.fromkeys([name for name, _ in study.trained(classifier)] + study.scores_of(classifier)))


def replicating_models(wildcards):
    classifier, protocols = replicating(wildcards)
    return [
        SAVED_MODEL.format(classifier=classifier, annotations=annotations, model=model, protocol=protocol)
        for protocol in protocols
        for annotations, model in study.trained(classifier)
    ]


def replicating_scores(wildcards):
    classifier, protocols = replicating(wildcards)
    return [[name, protocol] for protocol in protocols for name in study.scores_of(classifier)]
