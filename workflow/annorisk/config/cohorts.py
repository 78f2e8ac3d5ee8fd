"""The `cohorts` section: people with genotypes and a disease status, from whom risk is learnt."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from annorisk.config.base import OneOrMore, Settings
from annorisk.config.sources import GenotypeSource, Source

LinearModel = Literal["adjusted", "eb", "web", "jc"]
RiskModel = Literal["adjusted", "eb", "web", "jc", "forest", "logistic", "network1", "network2"]
RiskProtocol = Literal["new_people", "replicates", "one_replicate"]
GeneCount = Literal["error", "auc", "efron"] | Annotated[int, Field(ge=0)]

SIMULATED_COHORT_FILES = ("genotypes.vcf.gz", "phenotypes.tsv.gz", "truth.tsv", "new_people.vcf.gz", "new_people.tsv")


class Analysis(Settings):
    """How a cohort is modelled."""

    models: OneOrMore[RiskModel] = list(get_args(RiskModel))
    """The models to compare. Covariates alone, and covariates with ancestry, are always among them."""
    predict_with: LinearModel = "adjusted"
    """The model that is saved and exported, and whose gain the report leads with."""
    prevalence: float | None = Field(default=None, gt=0, lt=1)
    """The share of the population with the disease. Without it, `annorisk predict` gives no absolute risk."""
    folds: int = Field(default=5, ge=2, le=20)
    """Folds of people under `new_people` and `one_replicate`."""
    splits: int = Field(default=5, ge=1)
    """Random splits under `replicates`, and replicates used under `one_replicate`."""
    genes: GeneCount = "error"
    """How many genes `eb`, `web` and `jc` use: a number, the best held-out `error` or `auc`, or `efron`'s stop."""
    web_covariates: OneOrMore[str] | None = None
    """The covariates that `web` adjusts its weights for. By default all."""
    principal_components: int = Field(default=10, ge=0, le=50)
    """The most components of ancestry to adjust for. Those that do not stand out from noise are left out."""
    missingness_p: float = Field(default=1e-4, ge=0, lt=1)
    """Leave out a variant whose call rate differs between training cases and controls at this p. 0 keeps all."""
    sweeps: int = Field(default=600, ge=60)
    """The length of `adjusted`'s Markov chain."""
    trees: int = Field(default=500, ge=1)
    """The forest's trees, shared among the training replicates."""


class Cohort(Analysis):
    """A cohort of cases and controls."""

    genotypes: GenotypeSource
    """VCF, BCF, `.bed` or `.pgen`: one file, or several with the same people."""
    variants: Source | None = None
    """A table of each variant's `gene` and `consequence`. By default the VCF's own VEP or SnpEff field."""
    phenotypes: Source
    """A table with a `sample` column. Several files are one replicate each."""
    status: OneOrMore[str] = Field(default=["status"], min_length=1)
    """The column of disease status. Several columns, or a pattern such as `status_*`, are one replicate each."""
    case: str | None = None
    """The status of a case, where it is not 1 (against 0), 2 (against 1), `case`, `affected`, `yes` or `true`."""
    replicate: str | None = None
    """The column that names the replicate, in a table with a row for each person in each replicate."""
    covariates: OneOrMore[str] = []
    """Columns that the genes have to add to, such as age and smoking."""
    categorical: OneOrMore[str] = []
    """Covariates whose numbers are codes, such as a centre. Text is always taken as categories."""
    family: str | None = None
    """The column that names each person's family. Relatives are also found from the genotypes."""
    variant_weights: Source | None = None
    """A table with `chrom`, `pos` and `score`: higher where a variant is likelier to matter."""
    truth: Source | None = None
    """A table whose `gene` column lists the truly causal genes of a simulation, to mark them in the report."""
    protocols: OneOrMore[RiskProtocol] | None = None
    """By default `new_people`, and with replicates the two published protocols too. `new_people` always runs."""

    @property
    def has_replicates(self) -> bool:
        several = len(self.status) > 1 or len(self.phenotypes.file) > 1
        return several or self.replicate is not None or "*" in self.status[0]

    @property
    def chosen_protocols(self) -> list[str]:
        published = ["replicates", "one_replicate"] if self.has_replicates else []
        return list(dict.fromkeys(["new_people", *(published if self.protocols is None else self.protocols)]))

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if "replicates" in self.chosen_protocols and not self.has_replicates:
            raise ValueError("the protocol `replicates` needs several status columns, files or a `replicate`")
        for key in ("categorical", "web_covariates"):
            if strangers := [name for name in getattr(self, key) or [] if name not in self.covariates]:
                raise ValueError(f"`{key}` names {strangers[0]}, which is not among the `covariates`")
        if {name.lower() for name in self.status} & {name.lower() for name in self.covariates}:
            raise ValueError("the `status` column cannot also be a covariate")
        if len(set(self.covariates)) < len(self.covariates):
            raise ValueError("a covariate is listed twice")
        return self
