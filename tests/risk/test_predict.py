"""A saved model on new people's files."""

import subprocess
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from annorisk.cli import main
from annorisk.config.cohorts import Analysis
from annorisk.errors import InputError
from annorisk.formats.risk_model import read_risk_model, write_risk_model, write_scoring_file
from annorisk.risk.calls import Calls
from annorisk.risk.final_model import fit_final_model
from annorisk.risk.people import Variants
from annorisk.risk.prediction import predict
from annorisk.risk.protocols import MODELS
from annorisk.risk.training import Training
from annorisk.simulate.cohort_files import write_people, write_vcf
from annorisk.variants.liftover import reverse_complement
from support import needs

SETTINGS = Analysis(sweeps=200, prevalence=0.3)
NAMES = [f"new{number + 1:05}" for number in range(60)]


@pytest.fixture(scope="module")
def saved(small, tmp_path_factory):
    """At every fifth variant the reference allele is the minor one."""
    folder = tmp_path_factory.mktemp("predict")
    table = small.exome.variants.table.assign(alt_is_minor=np.arange(3_000) % 5 > 0)
    training, new = (replace(people, variants=Variants.of(table)) for people in (small.people, small.new.people))
    write_risk_model(fit_final_model(training, SETTINGS, 1)[0], folder / "model.npz")
    new = new.in_replicates(np.arange(1))
    write_people(new, "new", folder / "all.vcf", folder / "all.tsv")
    model, calls = read_risk_model(folder / "model.npz"), new.calls.of_people(np.arange(60))
    write_vcf(table, calls, NAMES, folder / "some.vcf")

    def run(table=table, calls=calls, names=NAMES, model=model, **options):
        write_vcf(table, calls, names, folder / "changed.vcf")
        return predict(model, [folder / "changed.vcf"], folder / "all.tsv", **options)

    return SimpleNamespace(
        folder=folder, training=training, new=new, model=model, table=table, calls=calls, run=run, clean=run().people
    )


def assert_same(found, expected):
    pd.testing.assert_frame_equal(found.reset_index(drop=True), expected.reset_index(drop=True), atol=1e-9, rtol=0)


def test_risks_are_calibrated_and_percentiles_even(saved, small):
    people = predict(saved.model, [saved.folder / "all.vcf"], saved.folder / "all.tsv").people
    thirds = pd.qcut(people["absolute_risk"], 3)
    observed = pd.Series(saved.new.status[0]).groupby(thirds).mean()
    assert list(people["absolute_risk"].groupby(thirds).mean()) == pytest.approx(list(observed), abs=0.04)
    assert list(people["relative_risk"]) == pytest.approx(list(people["absolute_risk"] / 0.3))
    for column in ("percentile", "genetic_percentile"):
        assert list(people[column].quantile([0.1, 0.5, 0.9])) == pytest.approx([10, 50, 90], abs=5)


@pytest.mark.parametrize("rule", ["adjusted", "jc"])
def test_the_saved_model_scores_as_the_fit_did(saved, rule):
    settings = SETTINGS.model_copy(update={"predict_with": rule, "genes": 10})
    training = Training(saved.training, settings, 1)
    expected = MODELS[rule](training).predictor.risk(training.encode(saved.new.only(np.arange(60))))[0]
    people = saved.run(model=fit_final_model(saved.training, settings, 1)[0]).people
    assert list(people["log_odds_ratio"]) == pytest.approx(expected - np.log(0.3 / 0.7))


def test_absolute_risk_needs_a_prevalence_and_follows_it(saved):
    without = saved.run(model=replace(saved.model, prevalence=None)).people
    rare = saved.run(model=replace(saved.model, prevalence=0.001)).people
    assert "absolute_risk" not in without
    odds = without["relative_risk"] * 0.001 / 0.999
    assert list(rare["absolute_risk"]) == pytest.approx(list(odds / (1 + odds)))


def test_one_person_scores_the_same_alone(saved):
    alone = saved.calls.of_people(np.array([7]))
    assert_same(saved.run(calls=alone, names=NAMES[7:8]).people, saved.clean[7:8])
    carried = np.flatnonzero(np.where(saved.table["alt_is_minor"], alone.dense()[0] > 0, alone.dense()[0] < 2))
    only_carried = (saved.table.loc[carried], alone.of_variants(carried), NAMES[7:8])
    with pytest.raises(InputError, match="give --absent reference"):
        saved.run(*only_carried)
    assert_same(saved.run(*only_carried, absent="reference").people, saved.clean[7:8])


def test_swapped_lower_case_and_other_strand_alleles(saved):
    table = saved.table
    swapped = table.assign(
        ref=table["alt"].str.lower(), alt=table["ref"].str.lower(), alt_is_minor=~table["alt_is_minor"]
    )
    turned = table.assign(ref=reverse_complement(table["ref"]), alt=reverse_complement(table["alt"]))
    for changed, outcome in ((swapped, "alleles swapped"), (turned, "other strand")):
        result = saved.run(changed.assign(chrom="chr" + table["chrom"]))
        assert_same(result.people, saved.clean)
        assert set(result.variants["outcome"]) == {outcome}

    mixed = saved.run(turned.where(table["pos"] % 2 == 0, table), absent="average").variants
    palindromic = reverse_complement(mixed["ref"]) == mixed["alt"]
    assert set(mixed["outcome"][palindromic]) == {"strand unclear", "new, not used"}
    assert set(mixed["outcome"][~palindromic]) == {"matched", "other strand"}


def test_an_absent_variant_is_a_missing_call_and_is_reported(saved):
    weights = saved.model.variants
    gone = (weights["genetic"].abs() * (weights["frequency"] < 0.003)).idxmax()
    rest = np.delete(np.arange(3_000), gone)
    result = saved.run(saved.table.loc[rest], saved.calls.of_variants(rest))
    counts = saved.calls.dense()
    counts[:, gone] = -1
    assert_same(result.people, saved.run(calls=Calls.from_counts(counts.T.copy())).people)
    assert result.variants.query("outcome == 'absent'")["id"].tolist() == [weights["id"][gone]]
    shift = weights["genetic"][gone] * (2 * weights["frequency"][gone] - saved.calls.dense()[:, gone])
    assert list(result.people["genetic_score"] - saved.clean["genetic_score"]) == pytest.approx(shift)

    different = saved.table.assign(alt=saved.table["alt"].mask(saved.table.index == gone, "ACGT"))
    assert (saved.run(different).variants["outcome"] == "other alleles").sum() == 1


def test_sites_without_a_second_allele_are_calls(saved):
    fixed = (saved.calls.frequency() == 0) & saved.table["alt_is_minor"]
    result = saved.run(saved.table.assign(alt=saved.table["alt"].mask(fixed, ".")))
    assert_same(result.people, saved.clean)
    assert "one allele only" in set(result.variants["outcome"])


@pytest.mark.parametrize("absent", [None, "reference", "average"])
def test_another_build_is_refused(saved, absent):
    with pytest.raises(InputError, match="build"):
        saved.run(saved.table.assign(pos=saved.table["pos"] + 10_003), absent=absent)


def test_a_person_without_calls_gets_no_score(saved):
    counts = saved.calls.dense()
    counts[0] = -1
    people = saved.run(calls=Calls.from_counts(counts.T.copy())).people
    assert people.loc[0, ["absolute_risk", "genetic_score"]].isna().all() and people["coverage"][0] == 0
    assert people["absolute_risk"][1:].tolist() == pytest.approx(saved.clean["absolute_risk"][1:].tolist())


def test_a_new_variant_counts_by_its_gene(saved):
    gene, consequence, weight = saved.model.unseen.query("consequence == 'nonsynonymous'").nlargest(1, "weight").iloc[0]
    extra = saved.table[1:2].assign(pos=5, gene=gene, consequence=consequence)
    carriers = Calls.from_counts((np.arange(60) == 3).astype(np.int8)[None])
    result = saved.run(pd.concat([saved.table, extra], ignore_index=True), Calls.joined([saved.calls, carriers]))
    added = result.people["log_odds_ratio"] - saved.clean["log_odds_ratio"]
    assert weight > 0.1 and list(added) == pytest.approx(weight * (np.arange(60) == 3))


@pytest.mark.parametrize(
    ("row", "message"),
    [("new00001,40,W,0", "sex 'W' is none of the model's categories"), ("new00001,14600,male,0", "same unit")],
)
def test_strange_covariates_are_refused(saved, row, message):
    (saved.folder / "strange.csv").write_text(f"sample,age,sex,smoke\n{row}\n")
    with pytest.raises(InputError, match=message):
        predict(saved.model, [saved.folder / "some.vcf"], saved.folder / "strange.csv", absent="average")


@needs("plink2")
def test_plink_gives_our_genetic_scores(saved):
    folder = saved.folder
    counts = np.where(np.random.default_rng(1).random((60, 3_000)) < 0.05, -1, saved.calls.dense())
    ours = saved.run(calls=Calls.from_counts(counts.T.copy())).people
    write_scoring_file(saved.model, folder / "weights.txt")
    lines = (folder / "weights.txt").read_text().splitlines(keepends=True)
    (folder / "weights.tsv").write_text("".join(line for line in lines if not line.startswith("#")))
    write_people(saved.training, "person", folder / "training.vcf", folder / "training.tsv")
    score = "--read-freq out.afreq --score weights.tsv 7 3 5 header cols=scoresums"
    for arguments in ("--vcf training.vcf --freq", f"--vcf changed.vcf {score}"):
        subprocess.run(["plink2", "--out", "out", *arguments.split()], cwd=folder, check=True, capture_output=True)
    theirs = pd.read_csv(folder / "out.sscore", sep="\t")["SCORE1_SUM"]
    assert list(ours["genetic_score"]) == pytest.approx(list(theirs), abs=2e-5) and theirs.std() > 0.2


def test_the_command(saved, tmp_path):
    model, vcf, covariates = (str(saved.folder / name) for name in ("model.npz", "some.vcf", "all.tsv"))
    arguments = ["predict", model, vcf, "--covariates", covariates, "--output"]
    assert "variants: matched" in CliRunner().invoke(main, [*arguments, str(tmp_path / "risk.tsv")]).output
    written = pd.read_csv(tmp_path / "risk.tsv", sep="\t")
    assert list(written["absolute_risk"]) == pytest.approx(list(saved.clean["absolute_risk"]))
    assert set(pd.read_csv(tmp_path / "risk.variants.tsv.gz", sep="\t")["outcome"]) == {"matched"}
    assert "would be overwritten" in CliRunner().invoke(main, [*arguments, covariates]).output
    assert "not a saved annorisk model" in CliRunner().invoke(main, ["predict", vcf, vcf]).output
