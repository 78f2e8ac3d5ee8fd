"""`annorisk check`."""

import gzip
import shutil

import pytest
import yaml
from click.testing import CliRunner

from annorisk.cli import main
from cadd_support import row, write_cadd
from support import ROOT, SHARED, needs_shared
from tiny_study import write_tiny_study

VCF = "#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT a b\n1 5 . A C . . . GT 0|1 1|1\n".replace(" ", "\t")


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def check(config, **files):
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        (tmp_path / "config.yaml").write_text(config if isinstance(config, str) else yaml.safe_dump(config))
        before = set(tmp_path.rglob("*"))
        result = CliRunner().invoke(main, ["check"], catch_exceptions=False)
        assert set(tmp_path.rglob("*")) == before
        return result.exit_code, result.output

    return check


def test_a_good_study_passes_and_says_what_was_recognised(check, tmp_path):
    code, output = check(write_tiny_study(tmp_path))
    assert code == 0
    assert "classifiers.gwas_catalogue.controls: variants with chrom, pos, id, maf\n" in output


def test_all_problems_are_listed_with_both_lines(check):
    config = """\
modles: [svm]
chains: {GRCh38: page}
reference: {genes: bed, genotypes: vcf, samples: people}
classifiers:
  a: {hits: list, controls: absent, added_until: 2014-08-07}
  b: {labelled: list}
annotations:
  c: {tracks: {good: bed, far: far}}
  d: {cadd: scores}
  e: {table: features}
published_scores: {f: list}
replication: {g: {earlier: gwas, later: list}}
cohorts: {h: {genotypes: vcf, phenotypes: people, variants: list}}
"""
    code, output = check(
        config,
        page="<html>",
        bed="1\t5\t9\n",
        far="1\t5\t9\n17\t83000000\t83000100\n",
        vcf=VCF,
        people="sample status\nx 1\n",
        list="chr bp\n1 5\n",
        gwas="chr bp p\n1 5 0.1\n1 6 7.3\n",
        scores="#Chrom\tPos\tRef\tAlt\tRawScore\tPHRED\n1\t5\tA\tC\t0.1\t3\n",
        features="chr bp gerp\n1 5 0.1\n1 6 0.2\n1 7 high\n",
    )
    expected = [
        "line 1: modles: unknown key",
        "line 5: classifiers.a.controls: there is no file absent",
        "line 2: chains.GRCh38: page, line 1: this is a web page",
        "line 3: reference.genes: bed: a gene model must be",
        "line 3: reference.samples: people: it lists none of the genotypes' samples",
        "line 5: classifiers.a.hits: list: `added_until` needs",
        "line 6: classifiers.b.labelled: list: no column for label",
        "line 8: annotations.c.tracks.far: far, line 2: position 83,000,100 is past the end",
        "line 9: annotations.d.cadd: scores, line 1: 61 of CADD's annotation columns are missing",
        "line 10: annotations.e.table: features, line 4: gerp 'high' is not a number",
        "line 11: published_scores.f: list, line 1: no column for score",
        "line 12: replication.g.earlier: gwas, line 3: p '7.3' is no p-value",
        "line 12: replication.g.later: list: no column for p",
        "line 13: cohorts.h.phenotypes: people: none of its samples is in the genotypes",
        "line 13: cohorts.h.variants: list, line 1: no column for gene",
    ]
    problems = [line.removeprefix("  config.yaml, ") for line in output.splitlines() if line.startswith("  ")]
    assert code == 1
    assert [line[: len(start)] for line, start in zip(problems, expected, strict=True)] == expected


def test_only_the_head_is_read_unless_it_cannot_tell(check, tmp_path):
    (tmp_path / "long").write_bytes(gzip.compress(b"1\t5\t9\n" * 5000 + b"not a row\n"))
    config = {"annotations": {"a": {"tracks": {"long": "long", "late": "late"}}}}
    assert check(config, late="GL000192.1\t5\t9\n" * 5000 + "1\t5\t9\n")[0] == 0


def test_an_index_is_tried_too(check, tmp_path):
    for name, chrom in (("a.tsv", "1"), ("b.tsv", "2")):
        write_cadd(tmp_path / name, [row(chrom, 5, "A", "C", ConsScore=0, RawScore=1)], indexed=True)
    config = {"annotations": {"a": {"cadd": "a.tsv.gz"}}}
    assert "annotations.a.cadd: 949 features" in check(config)[1]
    shutil.copy(tmp_path / "b.tsv.gz.tbi", tmp_path / "a.tsv.gz.tbi")
    assert "a.tsv.gz: its index does not lead to its first rows" in check(config)[1]


@pytest.mark.parametrize("file", sorted(ROOT.glob("config/*.yaml")), ids=lambda file: file.stem)
def test_files_that_a_run_fetches_or_simulates_are_no_problem(check, file):
    code, output = check(file.read_text())
    assert code == 0 and "not read, as a run fetches or makes it" in output


@needs_shared
@pytest.mark.parametrize("name", ["asthma", "catalogue", "catalogue_ld", "clinvar", "discovery", "ncvardb"])
def test_the_real_studies_pass(check, name):
    config = (SHARED.parent / "studies" / f"{name}.yaml").read_text().replace("../shared/data", str(SHARED))
    code, output = check(config)
    assert code == 0 and "not read" not in output
