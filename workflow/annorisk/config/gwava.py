"""GWAVA's 174 columns (Ritchie et al. 2014), declared on the files of its `source_data` folder."""

from typing import Any

from annorisk.config.tracks import Track

# Case matters: ERALPHAA and Eralphaa are two labels.
_FACTORS = """
    ATF3 BATF BCL11A BCL3 BCLAF1 BDP1 BHLHE40 BRCA1 BRF1 BRF2 CCNT2 CEBPB CHD2 CTBP2 CTCF CTCFL E2F1 E2F4
    E2F6 EBF1 EGR1 ELF1 ELK4 EP300 ERALPHAA ESRRA ETS1 Eralphaa FAM48A FOS FOSL1 FOSL2 FOXA1 FOXA2 GABPA
    GATA1 GATA2 GATA3 GTF2B GTF2F1 GTF3C2 HDAC2 HDAC8 HEY1 HMGN3 HNF4A HNF4G HSF1 IRF1 IRF3 IRF4 JUN JUNB
    JUND KAT2A MAFF MAFK MAX MEF2_complex MEF2A MXI1 MYC NANOG NFE2 NFKB1 NFYA NFYB NR2C2 NR3C1 NR4A1 NRF1
    PAX5 PBX3 POU2F2 POU5F1 PPARGC1A PRDM1 RAD21 RDBP REST RFX5 RXRA SETDB1 SIN3A SIRT6 SIX5 SLC22A2
    SMARCA4 SMARCB1 SMARCC1 SMARCC2 SMC3 SP1 SP2 SPI1 SREBF1 SREBF2 SRF STAT1 STAT2 STAT3 SUZ12 TAF1 TAF7
    TAL1 TBP TCF12 TCF7L2 TFAP2A TFAP2C THAP1 TRIM28 USF1 USF2 WRNIP1 XRCC4 YY1 ZBTB33 ZBTB7A ZEB1 ZNF143
    ZNF263 ZNF274 ZZZ3
"""
_HISTONES = "H2AFZ H3K27ac H3K27me3 H3K36me3 H3K4me1 H3K4me2 H3K4me3 H3K79me2 H3K9ac H3K9me1 H3K9me3 H4K20me1"
ENCODE_LABELS = f"{_FACTORS} {_HISTONES} POLR2A POLR2A_elongating POLR3A DNase FAIRE".split()
GENE_PARTS = ["EXON", "INTRON", "CDS", "UTR5", "UTR3", "START", "STOP", "DONOR", "ACCEPTOR"]
CHROMATIN_STATES = {
    "TSS": "TSS",
    "TSS_FLANK": "PF",
    "ENH": "E",
    "WEAK_ENH": "WE",
    "CTCF_REG": "CTCF",
    "TRAN": "T",
    "REP": "R",
}


def _counted(file: str, field: int, label: str) -> dict[str, Any]:
    return {"file": file, "columns": {"label": field}, "label": label, "measure": "count"}


_GERP = {"file": "gerp/gerp_whole_genome.bed.gz", "format": "tabix", "columns": {"value": 5}}
_PER_KILOBASE = {"columns": {"value": 5}, "measure": "sum", "window": 500, "scale": 0.001}
_SEQUENCE = "hg19/hg19.fa"
_DECLARATION: dict[str, dict[str, Any]] = {
    **{name: _counted("encode/encode_megamix.bed.gz", 6, name) for name in ENCODE_LABELS},
    "dnase_fps": {"file": "encode/all.footprints.bed.gz", "measure": "count"},
    "pwm": {"file": "ensembl/MotifFeatures.gff.gz"},
    "bound_motifs": {"file": "encode/bound_motifs.bed.gz", "measure": "count"},
    **{name: _counted("ensembl/segmentation.bed.gz", 4, state) for name, state in CHROMATIN_STATES.items()},
    **{name: _counted("ensembl/gene_regions.bed.gz", 5, name) for name in GENE_PARTS},
    "tss_dist": {"file": "encode/Gencodev10_TSS_May2012.gff.gz", "measure": "signed_distance"},
    "ss_dist": {"file": "ensembl/splice_sites.bed.gz", "measure": "signed_distance"},
    "gerp": _GERP,
    "avg_gerp": {**_GERP, "measure": "mean", "window": 50},
    "avg_het": {"file": "1kg/het_rates.bed.gz", **_PER_KILOBASE},
    "avg_daf": {"file": "1kg/daf.bed.gz", **_PER_KILOBASE},
    "GC": {"file": _SEQUENCE, "bases": "GC", "measure": "mean", "window": 50},
    "cpg_island": {"file": "ucsc/ucsc_cpg_islands.bed.gz"},
    "in_cpg": {"file": _SEQUENCE, "bases": "CpG"},
    **{f"seq_{base}": {"file": _SEQUENCE, "bases": base} for base in "ACGT"},
    "repeat": {"file": "ucsc/ucsc_repeats.bed.gz", "measure": "count"},
}

_SIZES_GB = {_SEQUENCE: 3.2, "1kg/het_rates.bed.gz": 0.45, "1kg/daf.bed.gz": 0.45, "encode/encode_megamix.bed.gz": 0.3}

GWAVA_COLUMNS = list(_DECLARATION)


def gwava_tracks(root: str) -> dict[str, Track]:
    """The 174 tracks, given the path or URL of `source_data`."""
    tracks = {}
    for name, declared in _DECLARATION.items():
        # GERP has a line for each base of the genome: far too much to download for the few that are read.
        remote = root.startswith(("http://", "https://")) and declared["file"] == _GERP["file"]
        place: dict[str, Any] = {"file": f"{root.rstrip('/')}/{declared['file']}", "build": "GRCh37", "remote": remote}
        place["size_gb"] = 0 if remote else _SIZES_GB.get(declared["file"], 0.05)
        tracks[name] = Track.model_validate(declared | place)
    return tracks
