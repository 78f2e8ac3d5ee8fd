"""The `score` section: a user's own variants or GWAS, to be ranked."""

from typing import NamedTuple

from pydantic import Field

from annorisk.config.sources import Source

CHOSEN = "chosen"  # stands for both the annotation set and the algorithm of the model that inner folds choose


class ModelName(NamedTuple):
    classifier: str
    annotations: str = CHOSEN
    model: str = CHOSEN
    protocol: str = "ranking"


class ScoreInput(Source):
    """A variant list, VCF or summary statistics. A path alone is enough."""

    model: str | None = Field(None, pattern=r"^[^/]+(/[^/]+/[^/]+(/(paper|held_out|ranking))?)?$")
    """`classifier`, or `classifier/annotations/model`, or that and `/protocol`. The default is the `ranking` model of
    `gwas_catalogue` (or of the only classifier) whose annotation set and algorithm do best on inner folds."""
    discover: bool = False
    """Use the scores as p-value weights, to find more loci. Needs a whole GWAS."""

    def reading(self) -> Source:
        """Only what decides the rows that are read, so that other settings score nothing again."""
        return Source.model_construct(**{key: getattr(self, key) for key in Source.model_fields})
