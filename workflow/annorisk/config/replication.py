"""A pair of GWAS, to test whether the scores foretell which variants replicate."""

from typing import Self

from pydantic import Field, model_validator

from annorisk.config.base import Settings
from annorisk.config.sources import Source


class Replication(Settings):
    earlier: Source
    """The GWAS whose suggestive variants are ranked."""
    later: Source
    """The larger GWAS in which they are looked up. No classifier may have seen it."""
    classifier: str | None = None
    """Whose models rank them. The default is `gwas_catalogue`, or the only classifier."""
    p_significant: float = Field(5e-8, gt=0, lt=1)
    """The window's lower end, and the later p at which a variant has replicated."""
    p_suggestive: float = Field(1e-6, gt=0, le=1)
    """The window's upper end."""

    @model_validator(mode="after")
    def _has_window(self) -> Self:
        if self.p_suggestive <= self.p_significant:
            raise ValueError("`p_suggestive` must be above `p_significant`")
        return self
