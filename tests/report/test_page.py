import hashlib
import re
import subprocess
from html import unescape

import numpy as np
import pandas as pd
import pytest

from annorisk.config.study import Study
from annorisk.evaluation.replication import evaluate_replication
from annorisk.report.classifier import classifier_section
from annorisk.report.page import write_page
from annorisk.report.provenance import provenance_of, provenance_section
from annorisk.report.replication import quantile_figure, replication_section
from annorisk.report.section import Section
from annorisk.report.wording import labelled
from fabricated import evaluated, replication_inputs
from support import needs

NET = ("gagliano", "elastic_net")


def page_of(folder, *sections):
    write_page(list(sections), folder / "report.html", name="study")
    return (folder / "report.html").read_text()


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    shifts = {NET: 1, ("gagliano", "svm"): None, ("consequence", "baseline"): 0.2}
    tables = evaluated(shifts, ("paper", "held_out"), published="hgmd", notes=["<script>alert(1)</script>"])
    classifier_section("hgmd", tables, folder / "figures", simulated=True).save(folder / "work/section.json")
    moved = folder.rename(folder.with_name("moved results"))
    return moved, page_of(moved, Section.load(moved / "work/section.json"))


def test_the_page_needs_no_other_file_and_names_no_folder(results):
    folder, page = results
    assert {source[:22] for source in re.findall(r'src="([^"]*)', page)} == {"data:image/png;base64,"}
    assert str(folder.parent) not in page
    links = [link for link in re.findall(r'<a href="([^"]*)', page) if not link.startswith("#")]
    assert {folder / link for link in links} == set(folder.glob("figures/*.pdf"))
    assert len(links) == 10


def test_users_text_stays_text(results):
    _, page = results
    assert "<b>" not in page
    assert "<script" not in page
    assert "&lt;b&gt;x&lt;/b&gt;" in page


def test_the_page_names_the_real_source_and_what_failed(results):
    text = unescape(results[1])
    assert "<h2>ClinVar against ESP" in text
    assert "on HGMD against 1000 Genomes variants within 1 kb. This run: ClinVar against ESP." in text
    assert "Not fitted. No column varies." in text
    assert "Simulated data." in text


@needs("pdftotext")
def test_every_figure_is_marked_as_simulated_and_shows_names_as_they_are(results):
    texts = {
        pdf.stem: subprocess.check_output(["pdftotext", pdf, "-"], text=True)
        for pdf in results[0].glob("figures/*.pdf")
    }
    assert all("SIMULATED DATA" in text for text in texts.values())
    assert {"$x$", "<b>x</b>", "_first"} <= set(texts["importances_gagliano"].split())


@pytest.mark.parametrize(("shift", "figures"), [(1, 7), (None, 0)])
def test_a_single_model_gives_a_page_whether_or_not_it_was_fitted(tmp_path, shift, figures):
    page = page_of(tmp_path, classifier_section("mine", evaluated({NET: shift}), tmp_path / "figures"))
    assert page.count("<img") == figures
    assert "imulated" not in page
    assert "Gagliano et al." not in page


def test_replication_with_nothing_to_compare_says_so_and_plots_no_infinity(tmp_path):
    variants, scores = replication_inputs([NET], rows=60, protocols=["held_out"])
    variants["mlog10p_later"] = np.resize([9, 2134, np.inf], 60)
    tables = evaluate_replication("s", variants, scores, {"held_out": [NET]}, 5e-8)
    section = replication_section("s", tables | {"variants": variants}, tmp_path, window=(5e-8, 1e-6))
    assert section.answer == ["There is nothing to compare.", "Every variant in the window replicates."]
    assert {path.stem for path in tmp_path.glob("*.pdf")} == {"qq_by_annotations_held_out", "qq_by_model_held_out"}
    lines = quantile_figure(labelled(tables["quantile_pairs"]), "model", 5e-8).axes[0].lines
    assert {value for line in lines[:2] for value in line.get_ydata()} == {9, 50}


def test_sections_come_in_their_order_with_cells_formatted(tmp_path):
    late, early = Section("Late", ["Second."], order=70), Section("Early", ["First."], order=10)
    late.table(pd.DataFrame({"n": pd.array([12345, None], "Int64"), "x": [-0.0001, -0.25]}))
    page = page_of(tmp_path, late, early)
    assert page.index("First.") < page.index("Second.")
    assert re.findall(r"<td[^>]*>([^<]*)", page) == ["12,345", "0.000", "–", "−0.250"]


def test_inputs_have_checksums_and_keep_secrets(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (genes := tmp_path / "genes.gtf").write_bytes(b"genes")
    remote = {"file": "http://user:secret@127.0.0.1/scores.tsv.gz?token=secret", "remote": True}
    reference = {"genes": {"file": str(genes), "stamp": [f"{genes} 5 0"]}}
    study = Study.model_validate({"reference": reference, "published_scores": {"far": remote}})
    page = page_of(tmp_path, provenance_section(provenance_of(study, {})))
    assert hashlib.sha256(b"genes").hexdigest() in page
    assert "~/genes.gtf" in page
    assert "queried remotely" in page
    assert "secret" not in page
    assert str(tmp_path) not in page
