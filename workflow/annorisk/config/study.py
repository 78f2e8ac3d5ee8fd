"""The whole config, and which fits it asks for."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, PrivateAttr

from annorisk.config.algorithms import ALGORITHMS
from annorisk.config.annotations import AnnotationSet
from annorisk.config.base import Build, Name, OneOrMore, Settings, walk
from annorisk.config.classifiers import AlgorithmName, Classifier, Protocol
from annorisk.config.cohorts import Cohort
from annorisk.config.genome import AUTOSOMES, CHROMOSOMES, chromosome_named
from annorisk.config.reference import Ld, Reference
from annorisk.config.replication import Replication
from annorisk.config.scoring import CHOSEN, ModelName, ScoreInput
from annorisk.config.sources import Source


def _in_genome_order(names: list[str]) -> list[str]:
    if unknown := [name for name in names if name not in CHROMOSOMES]:
        raise ValueError(f"{unknown[0]} is not a human chromosome")
    return [name for name in CHROMOSOMES if name in names]


Chromosomes = Annotated[
    OneOrMore[Annotated[str, BeforeValidator(chromosome_named)]],
    AfterValidator(_in_genome_order),
    Field(min_length=1),
]


class Download(Settings):
    url: str
    sha256: str | None = None


class Folders(Settings):
    results: str = "results"
    """Where the study's results and logs go."""
    resources: str = "resources"
    """Where downloads, LD and track indexes go. Studies can share it."""


class Study(Settings):
    pathvars: Folders = Folders()
    """The folders for results and resources."""
    simulated: bool = False
    """The inputs are simulated, and every page and figure says so."""
    build: Build = "GRCh37"
    """The genome build that the study works on."""
    seed: int = Field(1, ge=0, lt=2**32)
    """Seeds every draw of controls, folds and bootstrap samples."""
    chromosomes: Chromosomes = list(AUTOSOMES)
    """The chromosomes that models are trained on. The default is 1 to 22."""
    chains: dict[Build, Source] = {}
    """For each other build among the inputs, the chain file from it to the study's."""
    reference: Reference = Reference()
    """Genes and genotypes."""
    ld: Ld = Ld()
    """What counts as LD."""
    classifiers: dict[Name, Classifier] = {}
    """The ways of labelling variants."""
    annotations: dict[Name, AnnotationSet] = {}
    """The annotation sets."""
    published_scores: dict[Name, Source] = {}
    """Scores that are compared as they are. A `cadd` set brings CADD's own, under its name and `_score`."""
    models: OneOrMore[AlgorithmName] = ["elastic_net", "random_forest", "svm"]
    """The algorithms: `elastic_net`, `random_forest`, `random_forest_full`, `svm`, `boosting`, `neural_net`, `svm_rbf`,
    `ensemble`."""
    protocols: OneOrMore[Protocol] = ["paper", "held_out"]
    """Any of `paper`, `held_out` and `ranking`: see [protocols](../docs/protocols.md)."""
    replication: dict[Name, Replication] = {}
    """Pairs of an earlier and a later GWAS."""
    score: dict[Name, ScoreInput] = {}
    """The user's own variant lists or GWAS, to be ranked."""
    cohorts: dict[Name, Cohort] = {}
    """People whose risk is to be predicted."""

    _downloads: dict[str, Download] = PrivateAttr(default_factory=dict)
    _notices: list[str] = PrivateAttr(default_factory=list)

    @property
    def downloads(self) -> dict[str, Download]:
        """What to fetch, by the local path that stands in the settings in place of the URL."""
        return self._downloads

    @property
    def notices(self) -> list[str]:
        """Files that the user has yet to get, and what waits for them."""
        return self._notices

    def sources(self) -> list[tuple[str, Source]]:
        """Every input, with its dotted key."""
        return list(walk(self, Source))

    def protocols_of(self, classifier: str) -> list[str]:
        return list(dict.fromkeys(self.classifiers[classifier].protocols or self.protocols))

    def trained(self, classifier: str) -> list[tuple[str, str]]:
        """The annotation sets and models that a classifier meets."""
        models = dict.fromkeys(self.classifiers[classifier].models or self.models)
        return [(name, model) for name in self.annotations if self._meets(classifier, name) for model in models]

    def scores_of(self, classifier: str) -> list[str]:
        return [name for name in self.published_scores if self._meets(classifier, name)]

    def baselines(self, classifier: str, protocol: str) -> list[str]:
        names = ["confounders"]
        if protocol == "paper":
            names.append("position")
        if self.classifiers[classifier].controls_within_bp:
            names.append("consequence")
        return names

    def fits(self, classifier: str, protocol: str) -> list[tuple[str, str]]:
        """The annotations and model of each of the classifier's rows in the table of AUCs."""
        untrained = self.scores_of(classifier) + self.baselines(classifier, protocol)
        return self.trained(classifier) + [(name, "baseline") for name in untrained]

    def main_classifier(self) -> str | None:
        """The classifier whose models rank a GWAS, unless the config names another."""
        if "gwas_catalogue" in self.classifiers:
            return "gwas_catalogue"
        names = self.lenders() or list(self.classifiers)
        return names[0] if len(names) == 1 else None

    def lender(self, classifier: str, protocol: str = "held_out") -> str | None:
        """The classifier that a trait's models borrow from. A random split would let it see the test loci."""
        settings = self.classifiers[classifier]
        borrows = settings.borrow and protocol != "paper" and settings.borrow_from in self.classifiers
        return settings.borrow_from if borrows else None

    def candidates(self, classifier: str) -> list[tuple[str, str]]:
        """What the default model for ranking is chosen from. The linear SVM gives no probability, and stays out."""
        pairs = self.trained(classifier)
        eligible = [(name, model) for name, model in pairs if not ALGORITHMS[model].columns_from]
        return eligible or list(dict.fromkeys((name, "elastic_net") for name, _ in pairs))

    def scoring_model(self, name: str) -> ModelName:
        model = ModelName(*(self.score[name].model or "").split("/"))
        if model.annotations == CHOSEN and model.classifier in self.classifiers and self.lender(model.classifier):
            # One trait's hits are too few to choose among models.
            return ModelName(model.classifier, *next(iter(self.candidates(model.classifier)), ()))
        return model

    def prior_model(self, name: str) -> ModelName | None:
        """The model for priors, if the config names one or there is just one classifier that may have causal labels."""
        if named := self.score[name].prior_model:
            return ModelName(*named.split("/"))
        causal = self.causal_classifiers()
        return ModelName(causal[0]) if len(causal) == 1 else None

    def complete(self) -> None:
        """Fill in the settings that follow from others."""
        for name, classifier in self.classifiers.items():
            classifier.complete(name)
            if classifier.trait:
                lenders, main = self.lenders(), self.main_classifier()
                classifier.borrow_from = classifier.borrow_from or (main if main in lenders else None)
                if classifier.borrow_from in lenders:
                    classifier.inherit(self.classifiers[classifier.borrow_from])
        for name, annotations in self.annotations.items():
            if annotations.cadd:
                self.published_scores.setdefault(f"{name}_score", annotations.cadd.model_copy(deep=True))
        for pair in self.replication.values():
            pair.classifier = pair.classifier or self.main_classifier()
        for scored in self.score.values():
            scored.model = scored.model or self.main_classifier()

    def lenders(self) -> list[str]:
        """The classifiers that could lend to a trait."""
        return [name for name, classifier in self.classifiers.items() if not classifier.trait]

    def causal_classifiers(self) -> list[str]:
        """Those that may have causal labels, as far as the config shows. A job checks what the hits really are."""
        return [
            name
            for name, each in self.classifiers.items()
            if name != "gwas_catalogue" and each.kind != "catalogue"
            if not (each.trait or each.added_until or each.pubmed_until)
        ]

    def _meets(self, classifier: str, name: str) -> bool:
        listed = self.classifiers[classifier].annotations
        comes_with = name.removesuffix("_score") if name in self.published_scores else name
        return listed is None or name in listed or comes_with in listed
