"""The files are in the real formats: other tools read from them what was simulated."""

import gzip
import subprocess
import zipfile

import cyvcf2
import liftover
import numpy as np
import pandas as pd
import pyBigWig
import pysam
import pytest

from annorisk.errors import InputError
from annorisk.simulate.builds import on_build
from annorisk.simulate.files import WRITERS, write_files
from annorisk.simulate.gwava_files import gwava_features
from annorisk.simulate.world import simulate
from support import SHARED, needs, needs_shared

NAMES = [pattern.replace("chr*", "chr21").replace("*", "") for pattern in WRITERS]


def small_world(seed=1):
    return simulate(seed, ("21", "22"), 3_000_000)


@pytest.fixture(scope="module")
def world():
    return small_world()


@pytest.fixture(scope="module")
def folder(world, tmp_path_factory):
    folder = tmp_path_factory.mktemp("simulated")
    write_files(world, [folder / name for name in NAMES])
    return folder


def header(path):
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt") as lines:
        return next(line for line in lines if not line.startswith("##")).rstrip("\n")


def test_a_seed_gives_the_same_bytes_whichever_files_are_written_first(folder, tmp_path):
    write_files(small_world(), [tmp_path / name for name in reversed(NAMES)])
    assert [name for name in NAMES if (tmp_path / name).read_bytes() != (folder / name).read_bytes()] == []
    write_files(small_world(seed=2), [tmp_path / "clinvar.vcf.gz"])
    assert (tmp_path / "clinvar.vcf.gz").read_bytes() != (folder / "clinvar.vcf.gz").read_bytes()


def test_an_unknown_name_is_refused(world, tmp_path):
    with pytest.raises(InputError, match=r"mine\.bed: the simulator makes no file"):
        write_files(world, [tmp_path / "mine.bed"])


@needs_shared
def test_headers_are_those_of_the_real_files(folder):
    real = SHARED / "variants"
    with zipfile.ZipFile(folder / "gwas-catalog-associations.zip") as archive:
        catalogue = archive.read(archive.namelist()[0]).decode().partition("\n")[0]
    assert catalogue == header(real / "gwas_catalog/gwas_catalog_ebi_2022-11-29_excerpt.tsv.gz")
    cadd = header(folder / "whole_genome_SNVs_inclAnno.tsv.gz")
    assert cadd == header(real / "cadd/clinvar_20140303_pathogenic.cadd_v1.0.tsv.gz")
    earlier = header(folder / "pgc.scz.full.2012-04.txt")
    assert earlier == header(real / "sumstats_formats/pgc1_mdd_2012_hg18_head.txt.gz")
    ours = header(folder / "gwava_annotated.csv.gz").split(",")
    theirs = header(real / "gwava/gwava_annotated_example.csv.gz").split(",")
    assert (ours[:4], sorted(ours)) == (theirs[:4], sorted(theirs))


@pytest.mark.parametrize(("build", "name"), [("GRCh38", "hg38"), ("NCBI36", "hg18")])
def test_the_chain_brings_positions_back_or_loses_them_in_a_gap(world, folder, build, name):
    chain = liftover.ChainFile(str(folder / f"{name}ToHg19.over.chain.gz"), one_based=True)
    moved = on_build(world.sites, build)
    lifted = [chain[f"chr{chrom}"][pos] for chrom, pos in zip(moved["chrom"], moved["pos"], strict=True)]
    found = np.array([bool(places) for places in lifted])
    back = pd.DataFrame([places[0] for places in lifted if places], columns=["chrom", "pos", "strand"])
    assert 0.98 < found.mean() < 1
    assert back["pos"].tolist() == world.sites["pos"][found].tolist()
    assert (back["strand"] == "-").tolist() == (moved["ref"] != world.sites["ref"])[found].tolist()
    assert set(back["strand"]) == {"+", "-"}


def test_genotypes_and_alleles_agree_with_the_haplotypes_and_the_sequence(world, folder):
    sites = world.of_kind("common", "neighbour").query("chrom == '21'")
    records = [
        (record.POS, record.REF, record.genotype.array()[:, :2].ravel())
        for record in cyvcf2.VCF(str(folder / "ALL.chr21.genotypes.vcf.gz"))
    ]
    positions, bases, calls = zip(*records, strict=True)
    assert list(positions) == sites["pos"].tolist()
    assert np.array_equal(calls, world.haplotypes[sites.index])
    sequence = pysam.FastaFile(str(folder / "hg19.fa")).fetch("chr21")
    assert list(bases) == [sequence[pos - 1] for pos in positions]


def test_the_indexed_files_give_each_variant_its_own_conservation(world, folder):
    bigwig = pyBigWig.open(str(folder / "hg19.100way.phyloP100way.bw"))
    cadd = pysam.TabixFile(str(folder / "whole_genome_SNVs_inclAnno.tsv.gz"))
    columns = cadd.header[-1].split("\t")
    for site in world.sites.iloc[::7].itertuples():
        ((_, _, score),) = bigwig.intervals(f"chr{site.chrom}", site.pos - 1, site.pos)
        assert score == pytest.approx(site.phylop)
        lines = cadd.fetch(site.chrom, site.pos - 1, site.pos)
        rows = [dict(zip(columns, line.split("\t"), strict=True)) for line in lines]
        assert {row["Alt"] for row in rows} == set("ACGT") - {site.ref}
        assert {float(row["verPhyloP"]) for row in rows} == {site.phylop}


@needs("bedtools")
@pytest.mark.parametrize(
    ("name", "column"),
    [("wgEncodeRegDnaseClusteredV3.bed.gz", "DNase"), ("ucsc_repeats.bed.gz", "repeat")],
)
def test_bedtools_counts_the_same_overlaps(world, folder, name, column):
    points = world.bed(world.sites).to_csv(sep="\t", header=False, index=False)
    command = ["bedtools", "intersect", "-c", "-a", "stdin", "-b", folder / name]
    lines = subprocess.run(command, input=points, text=True, capture_output=True, check=True).stdout
    assert [int(line.split()[-1]) for line in lines.splitlines()] == gwava_features(world)[column].tolist()
