"""Saved models of both kinds are safe to open, and a risk model and its report are safe to pass on."""

import io
import json
import pickle
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annorisk.config.algorithms import ALGORITHMS
from annorisk.config.cohorts import Cohort
from annorisk.errors import InputError
from annorisk.evaluation.crossvalidation import CrossValidation, plan_of
from annorisk.evaluation.saved_models import load_model, save_model
from annorisk.formats.risk_model import read_risk_model, write_risk_model, write_scoring_file
from annorisk.report.page import write_page
from annorisk.report.risk import cohort_section
from annorisk.risk.evaluation import evaluate
from annorisk.risk.final_model import fit_final_model
from annorisk.risk.loading import load_cohort
from fuzzing import damaged_bytes

PEOPLE, SITES = 137, 40
LOADERS = {"variant.npz": load_model, "risk.npz": read_risk_model}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("saved")


@pytest.fixture(scope="module")
def cohort(folder):
    """Every name of a person or a family holds `secret`. One person lacks genotypes, and one a status."""
    random = np.random.default_rng(1)
    names, calls = [f"secret{number}" for number in range(PEOPLE + 2)], random.binomial(2, 0.3, (SITES, PEOPLE + 1))
    lines = ["#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT " + " ".join(names[:-1])]
    for site, row in enumerate(np.array(["0/0", "0/1", "1/1"])[calls], 1):
        lines.append(f"1 {site}000 rs{site} A C . . . GT {' '.join(row)}")
    (folder / "a.vcf").write_text("\n".join([*lines, ""]).replace(" ", "\t"))
    status = [None, *(calls[0, 1:] + random.normal(size=PEOPLE) > 0.6).astype(int), 1]
    table = pd.DataFrame({"sample": names, "status": status, "age": random.normal(50, 9, len(names))})
    table.assign(kin=[f"secret_kin{number // 2}" for number in table.index]).to_csv(folder / "a.csv", index=False)
    files = {"genotypes": str(folder / "a.vcf"), "phenotypes": str(folder / "a.csv")}
    settings = Cohort(**files, covariates="age", family="kin", models=["eb"], predict_with="eb", folds=2)
    people, facts = load_cohort(settings)
    model, fitted = fit_final_model(people, settings, 1)
    write_risk_model(model, folder / "risk.npz")
    write_scoring_file(model, folder / "weights.txt")
    return people, settings, facts | fitted


@pytest.fixture(scope="module", params=LOADERS)
def saved(request, folder, cohort):
    """A good file, and what opens it."""
    if request.param == "variant.npz":
        features = pd.DataFrame(np.random.default_rng(1).normal(size=(400, 2)), columns=["a", "b"], dtype="float32")
        variants = pd.DataFrame({"chrom": (features.index % 8 + 1).astype(str), "fold": features.index % 2 + 1})
        variants["label"] = (features.sum(axis=1) + np.sin(features.index) > 0.5) * 1
        validation = CrossValidation(features, variants, "held_out")
        save_model(validation.run(plan_of(ALGORITHMS["elastic_net"], None)).model, folder / request.param)
    LOADERS[request.param](folder / request.param)
    return folder / request.param, LOADERS[request.param]


class Trap:
    def __init__(self, mark):
        self.mark = mark

    def __reduce__(self):
        return Path.touch, (self.mark,)


def test_opening_a_model_runs_no_code(saved, tmp_path):
    (good, load), bad, trap = saved, tmp_path / "bad.npz", Trap(tmp_path / "ran")
    arrays = dict(np.load(good))
    for name in (*arrays, "another"):
        np.savez(bad, **arrays | {name: np.array([trap], object)})
        with pytest.raises(InputError, match="not a saved annorisk model"):
            load(bad)
    (tmp_path / "bare.npz").write_bytes(pickle.dumps(trap))
    with pytest.raises(InputError, match="not a saved annorisk model"):
        load(tmp_path / "bare.npz")
    assert not trap.mark.exists()
    np.load(bad, allow_pickle=True)["another"]
    assert trap.mark.exists()


def leaves(value):
    """Every container within JSON, with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from leaves(value[key])


ODD_VALUES = [None, -1, 10**12, 0.5, float("nan"), "os.system", [], {}, [[]], True, {"array": "description"}]
ODD_ARRAYS = [lambda a: a[:0], lambda a: a[1:], lambda a: a[None], lambda a: a.astype(str), lambda a: a.astype(bool)]


def test_a_damaged_model_is_refused_or_opened(saved, tmp_path):
    good, load = saved

    @st.composite
    def rewritten(draw):
        arrays = dict(np.load(good))
        description = json.loads(arrays.pop("description").tobytes())
        if draw(st.booleans()):
            holder, key = (places := list(leaves(description)))[draw(st.sampled_from(range(len(places))))]
            holder[key] = draw(st.sampled_from(ODD_VALUES))
        else:
            name = draw(st.sampled_from(sorted(arrays)))
            arrays[name] = draw(st.sampled_from(ODD_ARRAYS))(np.atleast_1d(arrays[name]))
        np.savez(file := io.BytesIO(), description=np.frombuffer(json.dumps(description).encode(), np.uint8), **arrays)
        return file.getvalue()

    @given(rewritten() | damaged_bytes(good.read_bytes()))
    def survives(data):
        (tmp_path / "bad.npz").write_bytes(data)
        with suppress(InputError):
            load(tmp_path / "bad.npz")

    survives()


def test_no_name_or_genotype_reaches_the_model_or_the_report(folder, cohort):
    people, settings, facts = cohort
    protocols = {"new_people": evaluate("new_people", people, settings, 1, 1)}
    section = cohort_section("mine", protocols, facts, folder / "figures", set(), True)
    write_page([section], folder / "report.html", name="mine")
    page = (folder / "report.html").read_text()
    assert len(people) == PEOPLE and f"{PEOPLE} people" in page

    with zipfile.ZipFile(folder / "risk.npz") as model:
        members = [model.read(name) for name in model.namelist()]
    for content in (*members, page.encode(), (folder / "weights.txt").read_bytes()):
        assert b"secret" not in content
    # Nothing has room for a value a person: the arrays are by site, but for the fixed quantiles.
    stored = read_risk_model(folder / "risk.npz")
    assert (len(stored.variants), len(stored.reference)) == (SITES, 201) and len(stored.unseen) <= SITES
    arrays = dict(np.load(folder / "risk.npz"))
    assert len(list(leaves(json.loads(arrays.pop("description").tobytes())))) < PEOPLE
    columns = (f"{table}.{name}" for table in ("variants", "unseen", "reference") for name in getattr(stored, table))
    assert arrays.keys() == set(columns)
    tables = [block["rows"] for block in section.blocks if block["kind"] == "table"]
    assert tables and all(len(rows) < PEOPLE > len(rows[0]) for rows in tables)
