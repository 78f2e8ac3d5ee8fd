"""Settings that are each valid, but do not fit together."""

from collections.abc import Iterator

from annorisk.config.algorithms import ALGORITHMS, BASELINES
from annorisk.config.base import suggestion
from annorisk.config.classifiers import Classifier
from annorisk.config.scoring import CHOSEN, EXPORTS, PRIOR_MODEL_HINT, ModelName
from annorisk.config.study import Study

Fault = tuple[str, str]  # a dotted key, and what is wrong there


def contradictions(study: Study) -> Iterator[Fault]:
    for faults in (_set_faults, _classifier_faults, _replication_faults, _score_faults, _reference_faults):
        yield from faults(study)


def model_faults(study: Study, model: ModelName) -> Iterator[str]:
    if model.classifier not in study.classifiers:
        yield f"it must name one of the study's classifiers{suggestion(model.classifier, study.classifiers)}"
    elif model == ModelName(model.classifier):
        if not study.candidates(model.classifier):
            yield f"classifier {model.classifier} has no annotation set to score with"
    elif model.annotations not in study.annotations:
        yield f"there is no set {model.annotations}{suggestion(model.annotations, study.annotations)}"
    elif model.model not in ALGORITHMS:
        yield f"there is no model {model.model}{suggestion(model.model, ALGORITHMS)}"


def _set_faults(study: Study) -> Iterator[Fault]:
    sets = [*study.annotations, *study.published_scores]
    for name in sets:
        if name in (*BASELINES, CHOSEN) or sets.count(name) > 1:
            section = "annotations" if name in study.annotations else "published_scores"
            yield f"{section}.{name}", "this name is taken by a baseline or a published score"
    for name, annotations in study.annotations.items():
        for part in annotations.union:
            if part not in study.annotations or study.annotations[part].union:
                cause = f"{part} must be another set, and no union itself{suggestion(part, study.annotations)}"
                yield f"annotations.{name}.union", cause


def _classifier_faults(study: Study) -> Iterator[Fault]:
    sets = [*study.annotations, *study.published_scores]
    for name, classifier in study.classifiers.items():
        for listed in classifier.annotations or []:
            if listed not in sets:
                yield f"classifiers.{name}.annotations", f"there is no set {listed}{suggestion(listed, sets)}"
        yield from ((f"classifiers.{name}", cause) for cause in _trait_faults(classifier, study.lenders()))
        if classifier.exclude_exons and not study.reference.genes:
            yield f"classifiers.{name}", "leaving out exons needs `reference.genes`"


def _trait_faults(classifier: Classifier, lenders: list[str]) -> Iterator[str]:
    lender = classifier.borrow_from
    if lender and lender not in lenders:
        yield f"`borrow_from` must name a classifier without a trait{suggestion(lender, lenders)}"
    elif lender and classifier.labelled:
        yield f"{lender} is a labelled table, which has no traits: name another under `borrow_from`"
    elif classifier.trait and classifier.borrow and lenders and not lender:
        yield "name the all-trait classifier under `borrow_from`, or give `borrow: false`"
    elif classifier.trait and not (classifier.hits and classifier.controls):
        yield "give `hits` and `controls`, or under `borrow_from` a classifier that has them"


def _replication_faults(study: Study) -> Iterator[Fault]:
    for name, pair in study.replication.items():
        if pair.classifier not in study.classifiers:
            yield f"replication.{name}", "`classifier` must name one of the study's classifiers"


def _score_faults(study: Study) -> Iterator[Fault]:
    for name, scored in study.score.items():
        yield from ((f"score.{name}.model", cause) for cause in model_faults(study, study.scoring_model(name)))
        if "ldsc" in scored.exports and not study.reference.genotypes:
            yield f"score.{name}.exports", "ldsc needs `reference.genotypes`: the panel whose variants it must list"
        if "regenie" in scored.exports and not study.reference.genes:
            yield f"score.{name}.exports", "regenie needs `reference.genes`"
        if scored.prior_model or any(EXPORTS[tool].takes_priors for tool in scored.exports):
            yield from ((f"score.{name}.prior_model", cause) for cause in _prior_faults(study, name))


def _prior_faults(study: Study, name: str) -> Iterator[str]:
    if model := study.prior_model(name):
        yield from model_faults(study, model)
    elif causal := study.causal_classifiers():
        yield f"say which classifier gives the priors: one of {', '.join(causal)}"
    else:
        yield f"the study has no classifier but the Catalog's. {PRIOR_MODEL_HINT}"


def _reference_faults(study: Study) -> Iterator[Fault]:
    if study.reference.populations and not study.reference.samples:
        yield "reference.populations", "this needs `reference.samples`, the file that gives each person's population"
    for key, source in study.sources():
        if source.build not in (None, study.build, *study.chains) and not key.startswith(("chains", "cohorts")):
            yield key, f"it is on {source.build}: give the chain from there to {study.build} under `chains`"
