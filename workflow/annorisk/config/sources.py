"""An input of a study: where it is, and how to read it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, StringConstraints, model_validator

from annorisk.config.base import Build, OneOrMore, Settings

Checksum = Annotated[str, StringConstraints(pattern=r"^[0-9a-fA-F]{64}$", to_lower=True)]

# A PLINK file is one of three. The other two each have one of these endings, the preferred first.
COMPANIONS: dict[str, list[tuple[str, ...]]] = {
    ".bed": [(".bim",), (".fam",)],
    ".pgen": [(".pvar", ".pvar.zst", ".bim"), (".psam", ".fam")],
}


class Source(Settings):
    """A path or URL, a list of those, or these keys."""

    file: OneOrMore[str] = Field(min_length=1)
    """Paths or URLs. `{chrom}` stands for each of the study's chromosomes."""
    build: Build | None = None
    """`GRCh37`, `GRCh38` or `NCBI36` (or `hg19`, `hg38`, `hg18`), where it is not the study's."""
    columns: dict[str, str] = {}
    """Names of columns that are not recognised, such as `{pos: pos_hg19}`."""
    sha256: OneOrMore[Checksum] = []
    """The checksum that each file must have."""
    member: str | None = None
    """The files to read from an archive, as a pattern such as `*.signif_variant_gene_pairs.txt.gz`."""
    remote: bool = False
    """Query the URL through its tabix index in place of downloading it. On by itself for CADD's whole-genome files."""
    obtain: str | None = None
    """Where to get a file that needs a licence or a click. While it is missing, the rest of the study runs."""
    size_gb: float | None = Field(None, ge=0)
    """The size of the files, for the estimate of disk space."""
    stamp: list[str] = []
    """Set by the workflow: each file's real path, size and date."""

    @model_validator(mode="before")
    @classmethod
    def _from_short_form(cls, value: Any) -> Any:
        return {"file": value} if isinstance(value, str | list | tuple) else value

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.sha256 and (len(self.sha256) != len(self.file) or "{chrom}" in "".join(self.file)):
            raise ValueError("give one sha256 for each file, and list the files in place of {chrom}")
        if any(is_url(file) and "whole_genome_SNVs" in file for file in self.file):
            self.remote = True
        return self

    def paths(self, chromosomes: Sequence[str]) -> list[str]:
        """The files, with `{chrom}` filled in."""
        filled = (file.replace("{chrom}", chrom) for file in self.file for chrom in chromosomes)
        return list(dict.fromkeys(filled))

    def needed_files(self, chromosomes: Sequence[str]) -> list[str]:
        """Everything that a job reads of this input."""
        return self.paths(chromosomes)


class GenotypeSource(Source):
    """VCF, BCF, PLINK 1 (`.bed`) or PLINK 2 (`.pgen`) genotypes."""

    def needed_files(self, chromosomes: Sequence[str]) -> list[str]:
        paths = self.paths(chromosomes)
        return paths + [companion for path in paths for companion in plink_companions(path)]


def plink_companions(path: str) -> list[str]:
    """The files of variants and of samples that lie beside it, or else the usual names for them."""
    suffix = Path(path).suffix
    choices = ([path.removesuffix(suffix) + ending for ending in endings] for endings in COMPANIONS.get(suffix, ()))
    return [next((file for file in files if Path(file).is_file()), files[0]) for files in choices]


def is_url(file: str) -> bool:
    return file.startswith(("http://", "https://", "ftp://"))
