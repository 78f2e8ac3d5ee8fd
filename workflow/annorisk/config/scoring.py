"""The `score` section: a user's own variants or GWAS, to be ranked."""

from typing import Literal, NamedTuple

from pydantic import Field

from annorisk.config.base import OneOrMore
from annorisk.config.discovery import Testing
from annorisk.config.sources import Source

CHOSEN = "chosen"  # stands for both the annotation set and the algorithm of the model that inner folds choose


class ModelName(NamedTuple):
    classifier: str
    annotations: str = CHOSEN
    model: str = CHOSEN
    protocol: str = "ranking"


class Export(NamedTuple):
    label: str
    files: tuple[str, ...]
    takes_priors: bool = False


EXPORTS = {
    "tabix": Export("tabix", ("scores.tsv.gz", "scores.tsv.gz.tbi")),
    "polyfun": Export("PolyFun", ("polyfun.tsv.gz",), takes_priors=True),
    "susie": Export("SuSiE", ("susie_prior_weights.txt", "susie.tsv.gz"), takes_priors=True),
    "ldsc": Export("LDSC", ("ldsc/annorisk.{chrom}.annot.gz",)),
    "regenie": Export("regenie", ("regenie.anno", "regenie.setlist", "regenie.masks"), takes_priors=True),
}
PRIOR_MODEL_HINT = (
    "Catalog hits mostly tag the causal variant, so priors need causal labels, such as HGMD, ClinVar or fine-mapped "
    "variants. Name such a classifier in `prior_model`, as `classifier` or `classifier/annotations/model`"
)


class ScoreInput(Testing, Source):
    """A variant list, VCF or summary statistics. A path alone is enough."""

    model: str | None = Field(None, pattern=r"^[^/]+(/[^/]+/[^/]+(/(paper|held_out|ranking))?)?$")
    """`classifier`, or `classifier/annotations/model`, or that and `/protocol`. The default is the `ranking` model of
    `gwas_catalogue` (or of the only classifier) whose annotation set and algorithm do best on inner folds."""
    discover: bool = False
    """Use the scores as p-value weights, to find more loci. Needs a whole GWAS."""
    exports: OneOrMore[Literal["tabix", "polyfun", "susie", "ldsc", "regenie"]] = []
    """The tools to write files for."""
    prior_model: str | None = Field(None, pattern=r"^[^/]+(/[^/]+/[^/]+)?$")
    """`classifier` or `classifier/annotations/model`, for the weights of PolyFun, SuSiE and regenie. The default is
    the study's one classifier that is not the Catalog's."""
    sample_size: int | None = Field(None, ge=1)
    """The `N` for PolyFun, in place of the file's column."""

    def reading(self) -> Source:
        """Only what decides the rows that are read, so that other settings score nothing again."""
        return Source.model_construct(**{key: getattr(self, key) for key in Source.model_fields})
