"""A track: where its intervals or scores come from, and the one column that is measured on them."""

import re
from collections.abc import Sequence
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from annorisk.config.base import OneOrMore
from annorisk.config.sources import Source

Format = Literal["variants", "bedgraph", "bigwig", "wig", "tabix", "fasta"]
Feature = Literal["gene", "exon", "cds", "splice", "tss"]
Measure = Literal[
    "overlap",
    "count",
    "value",
    "mean",
    "sum",
    "coverage",
    "log_coverage",
    "distance",
    "log_distance",
    "coarse_distance",
    "signed_distance",
    "contrast",
]

PER_BASE_FORMATS = ("bigwig", "wig", "tabix", "fasta")
OF_VALUES = ("value", "mean", "sum")
DISTANCES = ("distance", "log_distance", "signed_distance")
COLUMNS = ("chrom", "start", "end", "pos", "value", "label", "strand")
NEED_A_WINDOW = ("coarse_distance", "contrast")
MAX_REACH = 10_000_000

# Files of intervals are told apart by their first lines, not by their names.
_ENDINGS: dict[Format, str] = {
    "bigwig": "bw|bigwig",
    "wig": "wig|wigfix",
    "bedgraph": "bedgraph|bdg|bg",
    "fasta": "fa|fna|fasta",
}


class Track(Source):
    """One column of an annotation set. A path alone is enough, and several files are pooled."""

    format: Format | None = None
    """Needed only where a file's name and first lines do not tell."""
    columns: dict[str, str] = {}
    """The name or number of the column that holds `value`, `label`, `strand` or a coordinate."""
    where: dict[str, OneOrMore[str]] = {}
    """Keep the rows in which each of these columns holds one of the terms given, as in `{type: miRNA}`."""
    label: str | None = None
    """Use the rows that have this text in the `label` column. A file is indexed once for all its labels."""
    feature: Feature | None = None
    """Read the file as a gene model, and take this part of it."""
    flank: int = Field(0, ge=0, le=MAX_REACH)
    """Widen every interval by this many bases on each side. For `splice`, from the boundary: 5 by default."""
    bases: str | None = Field(None, pattern="^([ACGT]+|CpG)$")
    """The bases of a FASTA file that score 1, such as `GC`; or `CpG` for both bases of each CG."""
    measure: Measure | None = None
    """What the column holds. The default is `overlap`, or for scores `value` (`mean` in a window)."""
    window: int = Field(0, ge=0, le=MAX_REACH)
    """Measure over this many bases on each side of the variant."""
    scale: float = Field(1.0, gt=0, allow_inf_nan=False)
    """Multiply the column by this."""
    sparse: bool = False
    """The track is whole, although it has thousands of intervals and none on some autosome."""

    @property
    def per_base(self) -> bool:
        """Whether the file gives a score to each base, as opposed to listing intervals."""
        return self.format in PER_BASE_FORMATS

    @property
    def in_place(self) -> bool:
        """Whether the file has an index of its own, and so needs none of ours."""
        return self.format in ("bigwig", "tabix")

    def needed_files(self, chromosomes: Sequence[str]) -> list[str]:
        paths = self.paths(chromosomes)
        return paths + [f"{path}.tbi" for path in paths if self.format == "tabix"]

    @model_validator(mode="after")
    def _complete(self) -> Self:
        self.format = self.format or _format_of(self.file) or ("tabix" if self.remote else None)
        if self.measure is None:
            scores = self.per_base or self.format == "bedgraph" or "value" in self.columns
            self.measure = ("mean" if self.window else "value") if scores else "overlap"
        if faults := [fault for fault, found in self._faults().items() if found]:
            raise ValueError("; ".join(faults))
        return self

    def _faults(self) -> dict[str, Any]:
        selects = self.where or self.label or self.feature or self.flank or self.member
        return {
            f"`columns` can name only {', '.join(COLUMNS)}": set(self.columns) - set(COLUMNS),
            f"a {self.format} file is measured by value, mean or sum": self.per_base and self.measure not in OF_VALUES,
            f"where, label, feature, flank and member do not apply to a {self.format} file": self.per_base and selects,
            "`bases` goes with a FASTA file, and a FASTA file needs it": (self.format == "fasta")
            != (self.bases is not None),
            f"{self.measure} is measured at the variant itself, so it takes no window": self.window
            and self.measure in ("value", *DISTANCES),
            f"{self.measure} needs a window": self.measure in NEED_A_WINDOW and not self.window,
            "`label` needs the column that holds it, as in columns: {label: 4}": self.label is not None
            and "label" not in self.columns,
            "the parts of a gene model have no values or labels": self.feature
            and (self.measure in OF_VALUES or self.label),
            "the value of a tabix file is given by its column's number, 4 or more": self.format == "tabix"
            and not re.fullmatch(r"[4-9]|[1-9]\d+", self.columns.get("value", "4")),
            "only a tabix-indexed file of scores can stay remote": self.remote and self.format != "tabix",
        }


def _format_of(files: list[str]) -> Format | None:
    for name, endings in _ENDINGS.items():
        named = [re.search(rf"\.({endings})(\.b?gz|\.zip)?$", file, re.IGNORECASE) for file in files]
        if all(named):
            return name
        if any(named):
            raise ValueError(f"{name} files can be pooled only with one another")
    return None
