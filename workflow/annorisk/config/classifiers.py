"""A classifier: a way of labelling variants as hits and controls."""

import datetime
from copy import deepcopy
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from annorisk.config.algorithms import ALGORITHMS
from annorisk.config.base import OneOrMore, Settings, suggestion
from annorisk.config.sources import Source


def _known_algorithm(name: str) -> str:
    if name not in ALGORITHMS:
        raise ValueError(f"there is no model {name}{suggestion(name, ALGORITHMS)}")
    return name


AlgorithmName = Annotated[str, AfterValidator(_known_algorithm)]
Protocol = Literal["paper", "held_out", "ranking"]
Kind = Literal["catalogue", "disease", "lists"]
Property = Literal["maf", "ld", "tss_distance", "consequence"]


class HitFilter(Settings):
    p_max: float = Field(5e-8, gt=0, le=1)
    """Where the hits have p-values, the largest that makes a hit."""
    added_until: datetime.date | None = None
    """Use the Catalog as it stood on this day, such as 2014-08-07."""
    pubmed_until: int | None = None
    """Use only studies up to this PubMed ID."""
    exclude_pubmed: OneOrMore[int] = []
    """Studies to leave out, by PubMed ID."""
    significance: OneOrMore[str] = ["Pathogenic", "DM"]
    """The ClinVar `CLNSIG` or HGMD `CLASS` terms that make a hit."""
    trait: OneOrMore[str] = []
    """Only the Catalog's hits whose trait holds one of these phrases, such as `[cholesterol, triglycerides]`."""


class Labelling(HitFilter):
    """The settings that decide which variants a classifier holds."""

    hits: Source | None = None
    """The GWAS Catalog, HGMD, ClinVar, or any variant list as a table or VCF."""
    controls: Source | None = None
    """The pool that controls are drawn from: one list or several."""
    labelled: Source | None = None
    """In place of `hits` and `controls`: one table with a `label` column, and perhaps a `match_group`."""
    kind: Kind | None = None
    """`catalogue`, `disease` or `lists`, where it is not to follow from the inputs and the other settings."""
    controls_per_hit: int = Field(10, ge=1)
    """The most controls drawn for each hit."""
    controls_within_bp: int | None = Field(None, ge=1)
    """Controls lie no further than this from a hit. 1,000 for `hgmd` and `hgmd_nonexonic`."""
    exclude_exons: bool = False
    """Keep only variants outside the gene model's exons. On for `hgmd_nonexonic`."""
    match: OneOrMore[Property] | None = None
    """What `held_out` matches on: `maf`, `ld`, `tss_distance`, `consequence`. The default depends on `kind`."""


class Classifier(Labelling):
    annotations: OneOrMore[str] | None = None
    """The annotation sets and published scores that this classifier meets. The default is all."""
    models: OneOrMore[AlgorithmName] | None = None
    """The models that it meets. The default is the study's."""
    protocols: OneOrMore[Protocol] | None = None
    """The protocols that it is run under. The default is the study's."""
    metric: Literal["auc", "auprc_by_chromosome"] = "auc"
    """The measure that the report leads with. TraitGym's is `auprc_by_chromosome`."""
    borrow_from: str | None = None
    """With `trait`: the all-trait classifier, which lends its hits and every setting of the labels not given here.
    The default is `gwas_catalogue`, or the only classifier without a trait."""
    borrow: bool = True
    """With `trait`: blend each model with one of the other traits' hits."""

    @model_validator(mode="after")
    def _has_labels(self) -> Self:
        if self.borrow_from and not self.trait:
            raise ValueError("`borrow_from` needs a `trait`")
        if self.trait:
            if self.labelled:
                raise ValueError("`trait` chooses among the GWAS Catalog's `hits`, so does not go with `labelled`")
        elif bool(self.labelled) == bool(self.hits) or bool(self.hits) != bool(self.controls):
            raise ValueError("give either both `hits` and `controls`, or `labelled`")
        return self

    def complete(self, name: str) -> None:
        """Fill in what the three published classifiers' names imply."""
        if name.startswith("hgmd") and not self.labelled and "controls_within_bp" not in self.model_fields_set:
            self.controls_within_bp = 1000
        if name == "hgmd_nonexonic" and "exclude_exons" not in self.model_fields_set:
            self.exclude_exons = True

    def inherit(self, lender: Classifier) -> None:
        """A cut-off date, say, then holds for the trait and for all that it borrows."""
        for key in lender.model_fields_set.intersection(Labelling.model_fields) - self.model_fields_set:
            setattr(self, key, deepcopy(getattr(lender, key)))

    def labelling(self) -> Labelling:
        return Labelling.model_construct(**{key: getattr(self, key) for key in Labelling.model_fields})
