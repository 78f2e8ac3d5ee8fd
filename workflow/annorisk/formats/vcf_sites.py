"""The sites of a VCF, without genotypes: ClinVar, HGMD, population variants, or anyone's list."""

import re
from collections.abc import Collection, Sequence

import pandas as pd

from annorisk.config.genome import LENGTHS, chromosome_named
from annorisk.formats.table import Layout, find_layout
from annorisk.formats.text import FilePath
from annorisk.formats.variant_columns import build_mentioned, typed

_FIELDS = {
    "chrom": ("CHROM", "CHR"),
    "pos": ("POS",),
    "id": ("ID",),
    "ref": ("REF",),
    "alt": ("ALT",),
    "info": ("INFO",),
}
# What stands before each value in INFO, and the value.
_INFO = {
    "significance": ("(?:CLNSIG|CLASS)=", "[^;]*"),
    "maf": ("M?AF=", "[^;]*"),
    "consequence": (r"MC=SO:\d+\|", "[^;,]*"),
}


def is_vcf(lines: Sequence[str]) -> bool:
    header = r'(?i)"?#CHR(OM)?\W+POS\W+ID\W+REF\W+ALT\W+QUAL'
    return any(re.match(header, line) for line in lines)


def vcf_layout(path: FilePath) -> Layout:
    return find_layout(path, _FIELDS, tuple(_FIELDS))


def vcf_origin(preamble: Sequence[str]) -> str | None:
    header = "\n".join(preamble)
    if re.search(r"(?i)^##source=clinvar", header, re.MULTILINE):
        return "ClinVar"
    return "HGMD" if "ID=CLASS," in header and "hgmd" in header.lower() else None


def vcf_build(preamble: Sequence[str]) -> str | None:
    """The build that the contigs' lengths or the `##reference` line give."""
    for line in preamble:
        if contig := re.match(r"##contig=<ID=(\w+),.*length=(\d+)", line):
            chrom, length = chromosome_named(contig[1]), int(contig[2])
            builds = [build for build, lengths in LENGTHS.items() if lengths.get(chrom) == length]
            if builds and chrom != "MT":
                return builds[0]
    return build_mentioned(" ".join(line for line in preamble if line.startswith("##reference")))


def vcf_variants(rows: pd.DataFrame, path: FilePath, wanted: Collection[str], preamble: Sequence[str]) -> pd.DataFrame:
    described = "\n".join(preamble)
    # In a VCF that is not HGMD's, CLASS can mean anything.
    graded = vcf_origin(preamble) or "ID=CLNSIG," in described or rows["info"].str.contains("CLNSIG=").any()
    for name, (key, value) in _INFO.items():
        if name in wanted and (name != "significance" or graded):
            found = rows["info"].str.replace(f"^(?:.*?;)??{key}({value}).*$", r"\1", regex=True)
            rows[name] = found.where((found != rows["info"]) & (found != "."))
    return typed(rows.drop(columns="info"), path)
