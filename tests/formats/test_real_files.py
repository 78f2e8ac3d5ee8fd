"""Every real layout, whole, against a plain reading by pandas that is told the columns."""

import numpy as np
import pandas as pd
import pytest

from annorisk.annotations.track_indexing import track_rows
from annorisk.config.reference import Genome
from annorisk.config.sources import Source
from annorisk.config.tracks import Track
from annorisk.formats.variant_columns import ASSOCIATION
from annorisk.variants.reading import read_variants
from support import SHARED, needs_shared

pytestmark = needs_shared
SUMSTATS, TRACKS = SHARED / "variants/sumstats_formats", SHARED / "variants/tracks_hg19/original_formats"

# The build, the columns of id, chrom, pos, effect allele and n, and formulas for −log10 p and z.
GWAS = {
    "bolt_lmm_example.stats.gz": ("GRCh37", "SNP CHR BP ALLELE1 -", "-log10(P_BOLT_LMM)", "BETA / SE"),
    "gwas_ssf_GCST90293086.h.tsv.gz": (
        "GRCh38",
        "rsid chromosome base_pair_location effect_allele n",
        "-log10(p_value)",
        "beta / standard_error",
    ),
    "metal_glucose_samplesize.tbl.gz": ("GRCh37", "MarkerName - - Allele1 Weight", "-log10(`P-value`)", "Zscore"),
    "metal_glucose_stderr.tbl.gz": ("GRCh37", "MarkerName - - Allele1 -", "-log10(`P-value`)", "Effect / StdErr"),
    "pgc1_mdd_2012_hg18_head.txt.gz": ("NCBI36", "snpid hg18chr bp a1 -", "-log10(pval)", "log(OR) / se"),
    "pgc2_scz_snp_results_head.txt.gz": ("GRCh37", "snpid hg19chrc bp a1 -", "-log10(p)", "log(OR) / se"),
    "pgc_mdd3_top_hits.daner.gz": ("GRCh37", "SNP CHR BP A1 -", "-log10(P)", "log(OR) / SE"),
    "plink2_example.PHENO.glm.linear.gz": ("GRCh37", "ID #CHROM POS A1 OBS_CT", "-log10(P)", "BETA / SE"),
    "regenie_example.regenie.gz": ("GRCh37", "ID CHROM GENPOS ALLELE1 N", "LOG10P", "BETA / SE"),
}
# The places of start and end, what the start counts from, and the place of the signal.
INTERVALS = {
    "gencode.v19.TSS.notlow.gff.gz": (3, 4, 1, None),
    "wgEncodeAwgDnaseUwdukeGm12878UniPk.narrowPeak.gz": (1, 2, 0, 6),
    "wgEncodeBroadHistoneGm12878H3k27acStdPk.broadPeak.gz": (1, 2, 0, 6),
}


def bare(chromosomes):
    return chromosomes.astype(str).str.removeprefix("chr").replace({"23": "X", "M": "MT"}).tolist()


def test_no_file_is_left_out():
    assert {file.name for file in SUMSTATS.iterdir()} == GWAS.keys()
    assert {file.name for file in TRACKS.iterdir()} == INTERVALS.keys()


@pytest.mark.parametrize("name", GWAS)
def test_summary_statistics(name):
    build, columns, mlog10p, z = GWAS[name]
    id_, chrom, pos, allele, n = columns.split()
    plain = pd.read_csv(SUMSTATS / name, sep=r"\s+", dtype={id_: str, allele: str}).rename(columns={"or": "OR"})
    found = read_variants(Source(file=str(SUMSTATS / name)), Genome(build=build), ASSOCIATION)
    assert found["line"].tolist() == list(range(2, len(plain) + 2))
    assert found["id"].fillna(".").tolist() == plain[id_].fillna(".").tolist()
    assert found["a1"].tolist() == plain[allele].str.upper().tolist()
    if chrom != "-":
        assert (found["chrom"].tolist(), found["pos"].tolist()) == (bare(plain[chrom]), plain[pos].tolist())
    for field, formula in {"mlog10p": mlog10p, "z": z, **({} if n == "-" else {"n": n})}.items():
        expected = plain.eval(formula).astype(float)
        np.testing.assert_allclose(found[field], expected.mask(np.isinf(expected) & (field == "z")), atol=1e-12)


@pytest.mark.parametrize("name", INTERVALS)
def test_tracks(name):
    start, end, origin, signal = INTERVALS[name]
    plain = pd.read_table(TRACKS / name, header=None)
    track = Track(file=name, build="GRCh37", measure="value" if signal else "signed_distance")
    found = pd.concat(track_rows(track, TRACKS / name))
    assert found["chrom"].tolist() == bare(plain[0])
    np.testing.assert_array_equal(found[["start", "end"]], plain[[start, end]] - [origin, 0])
    assert found["value" if signal else "strand"].tolist() == pytest.approx(plain[signal or 6].tolist())
