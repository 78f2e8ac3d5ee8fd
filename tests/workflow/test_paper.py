"""The ready configs. No real address is contacted: paper.yaml is served locally, the others are only planned."""

import hashlib
import re
import shutil
from pathlib import Path
from urllib.parse import quote, urlsplit

import numpy as np
import pandas as pd
import pytest
import yaml

from annorisk.config.loading import load_study
from annorisk.config.sources import is_url
from annorisk.config.study import Study
from annorisk.simulate.files import write_files
from annorisk.simulate.gwava_files import gwava_features
from annorisk.simulate.world import simulate
from loopback import Cut, Loopback
from support import ROOT, planned_jobs, run_workflow

CHROMOSOMES = ("20", "21", "22")
CUT, GONE, DAMAGED = "hg19.100way.phyloP100way.bw", "wgRna.txt.gz", "hg38ToHg19.over.chain.gz"


def ready_config(name):
    return (ROOT / "config" / f"{name}.yaml").read_text()


def inputs_of(config):
    sources = Study.model_validate(config).sources()
    return {file for _, source in sources for file in source.paths(CHROMOSOMES)}


def test_the_published_study_runs_to_its_report_through_faulty_downloads(tmp_path):
    run, served = tmp_path / "run", tmp_path / "served"
    world = simulate(1, CHROMOSOMES, 8_000_000)
    with Loopback(served) as server:
        config = yaml.safe_load(re.sub("https://", f"{server.url}/", ready_config("paper")))
        config["chromosomes"] = list(CHROMOSOMES)
        urls = {file for file in inputs_of(config) if is_url(file)}
        assert all(url.startswith(f"{server.url}/") for url in urls)
        write_files(world, [served / urlsplit(url).path.lstrip("/") for url in urls])

        chain = next(served.rglob(DAMAGED))
        whole = chain.read_bytes()
        config["chains"]["GRCh38"]["sha256"] = hashlib.sha256(whole).hexdigest()
        chain.write_bytes(whole[:-1])
        server.faults[CUT], server.faults[GONE] = [Cut(5_001)], [404]

        failed = run_workflow(run, config, "--keep-going", "--until", "download", check=False)
        assert failed.returncode
        assert "Traceback" not in failed.stdout
        opening, *problems = failed.stdout.split("\nannorisk: ")
        for asked in ("hgmd_public.tsv. In BioMart", "pgc.scz.full.2012-04.txt. Download", " GB in resources"):
            assert asked in opening
        assert len(problems) == 2
        assert any(f"{GONE}: the server answers 404" in problem for problem in problems)
        assert any(f"{DAMAGED}: its sha256 is" in problem for problem in problems)
        fetched = {path.name: path for path in run.glob("resources/downloads/*/*")}
        assert not [name for name in fetched if name.startswith((GONE, DAMAGED)) or ".part" in name]
        assert server.offsets(CUT) == [0, 5_000]
        assert fetched[CUT].read_bytes() == next(served.rglob(CUT)).read_bytes()

        chain.write_bytes(whole)
        write_files(world, [run / file for file in inputs_of(config) - urls])
        server.requests.clear()
        run_workflow(run, config)
        assert not fetched.keys() & {name for name, _ in server.requests}

    results = run / "results/paper"
    aucs = pd.read_csv(results / "tables/auc.tsv", sep="\t")
    trained = aucs[aucs["model"] != "baseline"]
    assert trained.groupby("protocol").size().to_dict() == {"held_out": 27, "paper": 27}
    assert aucs[aucs["annotations"].isin(["cadd_score", "gwava_score"])]["auc"].count() == 3 * 2 * 2
    # The planted annotations reach the models through every set.
    assert (trained.groupby(["classifier", "annotations"])["auc"].mean() > 0.55).all()
    replication = pd.read_csv(results / "tables/replication.tsv", sep="\t")
    assert len(replication.drop_duplicates(["annotations", "model"])) >= 9 + 2
    work = results / "work/classifiers/gwas_catalogue/paper"
    computed = pd.read_parquet(work / "features/gwava.parquet")
    sites = pd.MultiIndex.from_frame(pd.read_parquet(work / "variants.parquet").loc[computed.index, ["chrom", "pos"]])
    expected = gwava_features(world).set_axis(pd.MultiIndex.from_frame(world.sites[["chrom", "pos"]]))
    assert np.allclose(computed[expected.columns], expected.loc[sites], atol=1e-5)
    assert "HGMD" in (results / "report.html").read_text()
    assert not list(run.rglob("whole_genome_SNVs_inclAnno.tsv.gz"))


@pytest.mark.parametrize(("name", "fits"), [("grch38", 3 * 2 * 3), ("traitgym", 2 * 3)])
def test_an_open_config_can_be_planned_with_nothing_fetched_by_hand(tmp_path, name, fits):
    study = load_study(yaml.safe_load(ready_config(name)))
    assert not study.notices
    assert sum(len(study.trained(classifier)) for classifier in study.classifiers) == fits
    assert planned_jobs(tmp_path, ready_config(name))["download"] == len(study.downloads)
    assert not list(tmp_path.glob("resources/**/*"))


@pytest.mark.parametrize("name", ["paper", "grch38", "traitgym"])
def test_every_source_counts_towards_the_disk_estimate(name):
    study = Study.model_validate(yaml.safe_load(ready_config(name)))
    assert [key for key, source in study.sources() if source.size_gb is None and not source.remote] == []


def test_an_upgrade_downloads_nothing_again(tmp_path):
    name = "odd name; $(x) 'q'.gtf.gz"
    (tmp_path / name).write_text("some data")
    with Loopback(tmp_path) as server:
        config = {"reference": {"genes": f"{server.url}/{quote(name)}?a=1&b={{2}}"}}
        (target,) = load_study(config).downloads
        run_workflow(tmp_path / "run", config, target)
        upgraded = tmp_path / "upgraded"
        shutil.copytree(ROOT / "workflow", upgraded / "workflow", copy_function=shutil.copy)
        shutil.copy(ROOT / "Snakefile", upgraded)
        with Path(upgraded, "workflow/annorisk/formats/download.py").open("a") as module:
            module.write("CHANGED = True\n")
        second = run_workflow(tmp_path / "run", config, target, root=upgraded)
    assert (tmp_path / "run" / target).read_text() == "some data"
    assert "Nothing to be done" in second.stdout
    assert len(server.requests) == 1
