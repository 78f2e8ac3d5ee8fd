import hashlib
import os

import pytest
import yaml

from annorisk.config.inputs import opening_message, verify_checksums
from annorisk.config.loading import load_study, read_config
from annorisk.errors import InputError


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("hits.tsv", "pool.tsv", "a.bed"):
        (tmp_path / name).write_text("x")

    def load(text):
        (tmp_path / "c.yaml").write_text(text)
        return load_study(yaml.safe_load(text), ["c.yaml"])

    return load


def test_all_faults_are_listed_at_once_with_their_lines(load):
    text = """\
seed: 1
seed: 2
modles: [svm]
protocols: [heldout]
classifiers:
  mine:
    hits: {file: hits.tsv, biuld: GRCh38}
    controls: absent.tsv
    models: [elasticnet]
annotations:
  two words: {tracks: {a: a.bed}}
"""
    with pytest.raises(InputError) as raised:
        load(text)
    lines = str(raised.value).splitlines()[1:]
    expected = [
        "line 2: seed: this key is given twice",
        "line 3: modles: unknown key; did you mean models?",
        "line 4: protocols.0: should be 'paper', 'held_out' or 'ranking', not 'heldout'",
        "line 7: classifiers.mine.hits.biuld: unknown key; did you mean build?",
        "line 8: classifiers.mine.controls: there is no file absent.tsv",
        "line 9: classifiers.mine.models.0: there is no model elasticnet; did you mean elastic_net?",
        "line 11: annotations.two words: a name may hold only letters, digits, _ . and -",
    ]
    assert sorted(lines) == sorted(f"  c.yaml, {line}" for line in expected)


def test_settings_are_read_as_people_type_them(load):
    study = load(
        "build: hg19\nchromosomes: [chr22, 2, 23]\nmodels: svm\nreplication:\n"
        "classifiers: {hgmd_nonexonic: {hits: hits.tsv, controls: pool.tsv, p_max: 5e-9, exclude_exons: no}}"
    )
    classifier = study.classifiers["hgmd_nonexonic"]
    assert (study.build, study.chromosomes, study.models) == ("GRCh37", ["2", "22", "X"], ["svm"])
    assert (classifier.p_max, classifier.controls_within_bp, classifier.exclude_exons) == (5e-9, 1000, False)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"ld:\n\tr2: 0.5\n", "line 2: this is not YAML"),
        ("seed:\xa01\nbuild: hg19\n".encode(), "line 2: this is not YAML"),
        ("seed: 1".encode("utf-16"), "UTF-8"),
        (b"# nothing yet\n", "has none"),
        (b"classifiers: {a: {added_until: 2014-13-01}}", "month must be"),
        (b"classifiers: {a: {added_until: 07/08/2014}}", "write a date as 2014-08-07"),
        (b"cohorts: {a: {case: yes}}", "put the word in quotes"),
    ],
)
def test_a_config_as_mistyped_names_the_cause(tmp_path, content, message):
    (file := tmp_path / "c.yaml").write_bytes(content)
    with pytest.raises(InputError, match=f"c.yaml.*{message}"):
        load_study(read_config(file), [file])


@pytest.mark.parametrize("others", [("pvar", "psam"), ("pvar.zst", "psam"), ("bim", "fam")])
def test_a_pgen_file_needs_the_companions_that_it_has(load, tmp_path, others):
    files = [f"panel.{ending}" for ending in ("pgen", *others)]
    for file in files:
        (tmp_path / file).touch()
    assert load("reference: {genotypes: panel.pgen}").reference.genotypes.needed_files(["1"]) == files
    (tmp_path / files[1]).unlink()
    with pytest.raises(InputError, match=r"there is no file panel\.pvar$"):
        load("reference: {genotypes: panel.pgen}")


def test_another_build_needs_its_chain(load):
    with pytest.raises(InputError, match=r"line 2: .*give the chain from there to GRCh37"):
        load("classifiers:\n  mine: {hits: {file: hits.tsv, build: hg38}, controls: pool.tsv}")


def test_what_needs_a_licensed_file_waits_and_the_rest_runs(load):
    study = load("""
classifiers:
  open: {hits: hits.tsv, controls: {file: "http://localhost/pool.tsv.gz", size_gb: 1.5}}
  licensed: {hits: {file: hgmd.vcf, obtain: Buy a licence.}, controls: pool.tsv}
replication:
  pair: {earlier: hits.tsv, later: hits.tsv, classifier: licensed}
""")
    assert (list(study.classifiers), list(study.replication)) == (["open"], [])
    assert opening_message(study).splitlines() == [
        "Missing: hgmd.vcf. Buy a licence.",
        "Left out until then: classifiers.licensed, replication.pair.",
        "Downloads will take about 1.5 GB in resources.",
    ]
    assert study.downloads[study.classifiers["open"].controls.file[0]].url == "http://localhost/pool.tsv.gz"


def test_a_file_swapped_for_an_older_one_changes_the_settings(load):
    text = "annotations: {set: {tracks: {a: a.bed}}}"
    before = load(text).model_dump()
    assert load(text).model_dump() == before
    os.utime("a.bed", (0, 0))
    assert load(text).model_dump() != before


def test_a_local_file_is_held_against_its_checksum(load):
    text = "annotations: {set: {tracks: {a: {file: a.bed, sha256: '%s'}}}}"
    verify_checksums(load(text % hashlib.sha256(b"x").hexdigest()))
    with pytest.raises(InputError, match=r"a.bed: its sha256 is 2d71"):
        verify_checksums(load(text % ("0" * 64)))
