import numpy as np
import pandas as pd
import pytest

from annorisk.ranking.prior_model import fit_prior_model


@pytest.fixture(scope="session")
def fit(tmp_path_factory):
    """Fits a model for priors. Sites lie every 100 bases, and hits favour those at multiples of 500 sixfold."""
    folder, rng = tmp_path_factory.mktemp("prior"), np.random.default_rng(0)
    sites = pd.DataFrame({"chrom": np.repeat([*"12345X"], 500), "pos": np.tile(np.arange(1, 501) * 100, 6)})
    planted = sites["pos"] % 500 == 0
    for name, values in {"planted": planted, "noise": rng.random(len(sites)) < 0.5}.items():
        sites.assign(**{name: values.astype(int)}).to_csv(folder / f"{name}.tsv", sep="\t", index=False)
    sets = {name: {"table": {"file": [str(folder / f"{name}.tsv")]}} for name in ("planted", "noise")}
    declaration = {"build": "GRCh37", "chromosomes": [*"12345X"], "chains": {}, "resources": str(folder), "sets": sets}
    variants = sites.assign(label=(rng.random(len(sites)) < np.where(planted, 0.36, 0.06)).astype(int), maf=0.2)
    variants = variants.assign(fold=sites.index // 500 % 5 + 1, id=None, ref=None, alt=None)
    variants = variants.astype(dict.fromkeys(("id", "ref", "alt"), "str"))

    def fit(names=("planted",), title="ClinVar against ESP", kind="disease"):
        variants.attrs = {"title": title, "kind": kind}
        return fit_prior_model(variants, declaration, "mine", [(name, "elastic_net") for name in names])

    return fit


@pytest.fixture(scope="session")
def model(fit):
    return fit()
