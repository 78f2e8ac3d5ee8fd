"""Any list of variants, whatever its format, as blocks of one table. A new format is a function in `_FORMATS`."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
import pyarrow as pa

from annorisk.errors import InputError
from annorisk.formats import gwas_catalog, vcf_sites
from annorisk.formats.cadd_rows import row_preference
from annorisk.formats.parquet import is_parquet, open_parquet, parquet_batches
from annorisk.formats.table import Layout, find_layout, iter_rows, positional_layout, recognise
from annorisk.formats.text import head_lines
from annorisk.formats.values import integers, numbers
from annorisk.formats.variant_columns import build_mentioned, fields_for, typed


@dataclass(frozen=True)
class VariantList:
    blocks: Iterable[pd.DataFrame]
    """`line chrom pos id ref alt problem`, and those wanted fields that the file has."""
    origin: str | None = None
    """The database that the file is known to come from."""
    build: str | None = None
    """The build that the file itself states."""


@dataclass(frozen=True)
class _Request:
    path: str
    renamed: Mapping[str, str]
    wanted: Collection[str]
    lines: list[str]


def open_variant_list(path: str, renamed: Mapping[str, str], wanted: Collection[str] = ()) -> VariantList:
    """`wanted` names fields of `variant_columns.SPELLINGS` to read besides a variant's identity."""
    if is_parquet(path):
        return _parquet(_Request(path, renamed, wanted, []))
    request = _Request(path, renamed, wanted, head_lines(path))
    return next(found for reader in _FORMATS if (found := reader(request)))


def _catalog(request: _Request) -> VariantList | None:
    if not gwas_catalog.is_catalog(request.lines):
        return None
    layout = gwas_catalog.catalog_layout(request.path, request.renamed)
    blocks = (gwas_catalog.catalog_variants(rows, request.path) for rows in iter_rows(layout))
    return VariantList(blocks, "GWAS Catalog", _build_in_names(layout))


def _vcf(request: _Request) -> VariantList | None:
    if not vcf_sites.is_vcf(request.lines):
        return None
    layout = vcf_sites.vcf_layout(request.path)
    blocks = (vcf_sites.vcf_variants(rows, layout.path, request.wanted, layout.preamble) for rows in iter_rows(layout))
    return VariantList(blocks, vcf_sites.vcf_origin(layout.preamble), vcf_sites.vcf_build(layout.preamble))


def _ucsc_array(request: _Request) -> VariantList | None:
    """UCSC's snpArray tables: BED behind a `bin` column. Their alleles are on either strand, and so left out."""
    first = _first_row(request.lines)
    if not re.match(r"\d+\tchr\w+\t\d+\t\d+\t\S+\t\d+\t[+\-?.]\t", first):
        return None
    is_affymetrix = first.count("\t") == 8
    columns = {"chrom": 1, "start": 2, "pos": 3, "id": 8 if is_affymetrix else 4}
    return VariantList(_single_bases(positional_layout(request.path, columns), only_rs=True))


def _bed(request: _Request) -> VariantList | None:
    first = _first_row(request.lines)
    if not (re.search(r"(?i)\.bed(\.b?gz|\.zip)?$", request.path) and re.match(r"\w+\s+\d+\s+\d+(\s|$)", first)):
        return None
    columns = {"chrom": 0, "start": 1, "pos": 2} | ({"id": 3} if len(first.split()) > 3 else {})
    return VariantList(_single_bases(positional_layout(request.path, columns, request.lines.index(first))))


def _bim(request: _Request) -> VariantList | None:
    if not re.search(r"\.bim(\.gz)?$", request.path):
        return None
    layout = positional_layout(request.path, {"chrom": 0, "id": 1, "pos": 3, "a1": 4, "a2": 5})
    return VariantList(typed(rows, layout.path) for rows in iter_rows(layout))


def _table(request: _Request) -> VariantList:
    fields = fields_for(request.wanted, request.renamed)
    layout = find_layout(request.path, fields, renamed=request.renamed)
    _require_identity(layout.columns, layout.header, request.path, layout.skip)
    if {"AF_Allele2", "p.value"} <= set(layout.header) and not request.renamed.keys() & {"a1", "a2"}:
        # SAIGE alone gives the effect of the second allele.
        alleles = {"a1": layout.header.index("Allele2"), "a2": layout.header.index("Allele1")}
        layout = replace(layout, columns=layout.columns | alleles)
    is_cadd = {"ConsScore", "FeatureID"} <= set(layout.header) and "consequence" in layout.columns
    if is_cadd:
        places = {"preference": layout.header.index("ConsScore"), "feature": layout.header.index("FeatureID")}
        layout = replace(layout, columns=layout.columns | places)
    blocks = (
        typed(_with_preference(rows, request.path) if is_cadd else rows, layout.path) for rows in iter_rows(layout)
    )
    cadd_header = " ".join(line for line in layout.preamble if "CADD" in line)
    origin = "HGMD" if any(re.search(r"HGMD[-_](PUBLIC|MUTATION)", line) for line in request.lines) else None
    return VariantList(blocks, origin, _build_in_names(layout) or build_mentioned(cadd_header))


def _parquet(request: _Request) -> VariantList:
    names = open_parquet(request.path).schema_arrow.names
    places = recognise(names, fields_for(request.wanted, request.renamed), request.renamed)
    if absent := [column for field, column in request.renamed.items() if field not in places]:
        raise InputError(f"there is no column {absent[0]}", request.path)
    _require_identity(places, names, request.path, None)
    return VariantList(_parquet_variants(request.path, places, len(names)))


def _parquet_variants(path: str, places: Mapping[str, int], width: int) -> Iterator[pd.DataFrame]:
    line = 1
    for batch in parquet_batches(path, width):
        try:
            rows = pa.table({field: batch[at].cast(pa.large_string()) for field, at in places.items()}).to_pandas()
        except pa.ArrowException as error:
            raise InputError(f"a column holds neither numbers nor text ({error})", path) from None
        yield typed(rows.assign(line=range(line, line + len(rows))), path)
        line += len(rows)


_FORMATS: tuple[Callable[[_Request], VariantList | None], ...] = (_catalog, _vcf, _ucsc_array, _bed, _bim, _table)


def _first_row(lines: list[str]) -> str:
    return next((line for line in lines if line.strip() and not line.startswith(("#", "track", "browser"))), "")


def _with_preference(rows: pd.DataFrame, path: str) -> pd.DataFrame:
    """CADD has a row for each transcript. The one that gives a variant its features must give its consequence too."""
    return rows.assign(preference=row_preference(rows["consequence"], numbers(rows, "preference", path)))


def _single_bases(layout: Layout, only_rs: bool = False) -> Iterator[pd.DataFrame]:
    """Intervals of one base as variants: the position is the interval's end."""
    for rows in iter_rows(layout):
        start = integers(rows, "start", layout.path)
        variants = typed(rows.drop(columns="start"), layout.path)
        variants.loc[(variants["pos"] - start != 1).fillna(True), "problem"] = "not a single base"
        if only_rs:
            variants.loc[~variants["id"].str.startswith("rs"), "problem"] = "an array probe without an rsID"
        yield variants


def _require_identity(columns: Collection[str], header: Collection[str], path: str, line: int | None) -> None:
    absent = [field for field in ("chrom", "pos") if field not in columns]
    if absent and not (len(absent) == 2 and "id" in columns):
        found = ", ".join(list(header)[:30])[:400]
        cause = f"no column for {' or '.join(absent)}. The header has: {found}. Name the column under `columns`"
        raise InputError(cause, path, line)


def _build_in_names(layout: Layout) -> str | None:
    names = (layout.header[layout.columns[field]] for field in ("pos", "chrom") if field in layout.columns)
    return next(filter(None, map(build_mentioned, names)), None)


def origin_in_name(path: str) -> str | None:
    """The database that a file's name points to."""
    known = {"clinvar": "ClinVar", "hgmd": "HGMD", "esp6500": "ESP", "ncvar": "ncVarDB", "hapmap": "HapMap"}
    known |= {"snparray": "array SNPs", "1000g": "1000 Genomes", "all.chr": "1000 Genomes", "all.wgs": "1000 Genomes"}
    return next((name for word, name in known.items() if word in Path(path).name.lower()), None)
