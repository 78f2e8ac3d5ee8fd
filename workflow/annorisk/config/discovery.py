"""How a GWAS is tested for more loci."""

from typing import Self

from pydantic import Field, model_validator

from annorisk.config.base import Settings


class Testing(Settings):
    p_threshold: float = Field(5e-8, gt=0, le=1e-5)
    """With `discover`: the threshold for p and for weighted p. The weights keep its family-wise error."""
    alpha: float | None = Field(None, gt=0, le=0.1)
    """With `discover`: a family-wise error. The threshold is then this over the number of variants."""
    fdr: float | None = Field(None, gt=0, le=0.25)
    """With `discover`: a false discovery rate over loci, which then sets the threshold."""
    locus_gap_bp: int = Field(500_000, ge=10_000, le=5_000_000)
    """With `discover`: significant variants up to this far apart are one locus."""

    @model_validator(mode="after")
    def _has_one_threshold(self) -> Self:
        given = [key for key in ("p_threshold", "alpha", "fdr") if self._differs(key)]
        if len(given) > 1:
            raise ValueError(f"`{given[0]}` and `{given[1]}` both set the threshold: give one")
        return self

    def testing(self) -> dict[str, float]:
        """Those of these settings that are not at their default."""
        return {key: getattr(self, key) for key in Testing.model_fields if self._differs(key)}

    def _differs(self, key: str) -> bool:
        return getattr(self, key) != Testing.model_fields[key].default
