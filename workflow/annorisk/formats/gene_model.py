"""Gene models from GTF, GFF3 and UCSC's gene tables, as the table that `variants.genes` describes."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from annorisk.errors import InputError
from annorisk.formats.interval_layout import find_shape
from annorisk.formats.intervals import attribute, iter_intervals
from annorisk.formats.text import FilePath
from annorisk.formats.values import integers, refuse

KIND = pd.CategoricalDtype(["transcript", "exon", "cds"])

# GENCODE and Ensembl leave the stop codon out of the CDS, where UCSC and RefSeq have it inside.
_GFF_KINDS = {"exon": "exon", "CDS": "cds", "stop_codon": "cds"}
_GENE_NAMES = ("gene_name", "gene", "gene_id")
_PART_COLUMNS = ["chrom", "start", "end", "strand", "kind", "transcript", "gene"]


def read_gene_model(
    paths: Iterable[FilePath], build: str, where: Mapping[str, Sequence[str]] | None = None
) -> pd.DataFrame:
    files = [_read_parts(path, build, where) for path in paths]
    parts = pd.concat(files, keys=range(len(files)), names=["file"]).reset_index("file")
    # An identifier can stand on two chromosomes, as in the pseudoautosomal regions.
    parts["transcript"] = parts.groupby(["file", "chrom", "strand", "transcript"], observed=True).ngroup()
    return with_transcripts(parts[_PART_COLUMNS].astype({"strand": "category", "kind": KIND, "gene": "category"}))


def with_transcripts(parts: pd.DataFrame) -> pd.DataFrame:
    """Exon and cds rows, and a row for each transcript that spans them."""
    spans = parts.groupby("transcript", as_index=False).agg(
        {"chrom": "first", "start": "min", "end": "max", "strand": "first", "gene": "first"}
    )
    spans["kind"] = pd.Series("transcript", spans.index, KIND)
    return pd.concat([spans[_PART_COLUMNS], parts[_PART_COLUMNS]], ignore_index=True)


def _read_parts(path: FilePath, build: str, where: Mapping[str, Sequence[str]] | None) -> pd.DataFrame:
    shape = find_shape(path, {})
    if shape.kind == "gff":
        columns = {name: name for name in ("type", "strand", "attributes")}
        parts = _gff_parts(iter_intervals(path, shape, build, columns, where), path)
    elif shape.kind == "genepred":
        columns = {name: name for name in ("strand", "cdsStart", "cdsEnd", "exonStarts", "exonEnds")}
        columns["gene"] = next((name for name in ("name2", "geneName") if shape.place(name) is not None), "name")
        parts = pd.concat(_table_parts(rows, path) for rows in iter_intervals(path, shape, build, columns, where))
    else:
        raise InputError("a gene model must be GTF, GFF3, or a UCSC gene table such as knownGene or refGene", path)
    if not (parts["kind"] == "exon").any():
        raise InputError("the gene model has no exons" + (" that pass `where`" if where else ""), path)
    return parts.fillna({"strand": "."})


def _gff_parts(blocks: Iterable[pd.DataFrame], path: FilePath) -> pd.DataFrame:
    parts, parents = [], []
    for rows in blocks:
        is_part = rows["type"].isin(list(_GFF_KINDS))
        parts.append(_of_transcripts(rows[is_part], path))
        others = rows["attributes"][~is_part]
        others = others[others.str.contains("ID=", regex=False)]
        parents.append(pd.DataFrame({key: attribute(others, key) for key in ("ID", "Parent", "Name")}))
    table = pd.concat(parts, ignore_index=True)
    if (unnamed := table["gene"].isna()).any():
        # Ensembl's GFF3 names a gene only on its own line, two levels above the exon.
        by_id = pd.concat(parents).dropna(subset="ID").drop_duplicates("ID").set_index("ID")
        transcripts = table["transcript"][unnamed]
        genes = transcripts.map(by_id["Parent"]).astype("str").fillna(transcripts)
        table.loc[unnamed, "gene"] = genes.map(by_id["Name"]).astype("str").fillna(genes)
    return table


def _of_transcripts(rows: pd.DataFrame, path: FilePath) -> pd.DataFrame:
    is_gff3 = rows["attributes"].head(1).str.contains("Parent=", regex=False).any()
    parts = rows[["chrom", "start", "end", "strand"]].assign(
        kind=rows["type"].map(_GFF_KINDS),
        transcript=attribute(rows["attributes"], "Parent" if is_gff3 else "transcript_id"),
        gene=pd.Series(index=rows.index, dtype="str"),
    )
    if parts["transcript"].hasnans:
        refuse(rows, parts["transcript"].isna(), "attributes", path, "have neither transcript_id nor Parent")
    for key in _GENE_NAMES:
        if parts["gene"].hasnans:
            parts["gene"] = parts["gene"].fillna(attribute(rows["attributes"], key))
    if is_gff3 and parts["transcript"].str.contains(",", regex=False).any():
        return parts.assign(transcript=parts["transcript"].str.split(",")).explode("transcript")
    return parts


def _table_parts(rows: pd.DataFrame, path: FilePath) -> pd.DataFrame:
    lists = {name: rows[name].fillna("").str.rstrip(",").str.split(",") for name in ("exonStarts", "exonEnds")}
    if (uneven := lists["exonStarts"].str.len() != lists["exonEnds"].str.len()).any():
        refuse(rows, uneven, "exonEnds", path, "and exonStarts differ in length")
    coding = {name: integers(rows, name, path) for name in ("cdsStart", "cdsEnd")}
    exons = rows.assign(**lists, **coding).explode(list(lists), ignore_index=True).astype(dict.fromkeys(lists, "str"))
    start, end = (integers(exons, name, path) for name in lists)
    # A row is a transcript: refGene repeats a name for each place that the transcript aligns to.
    exons = exons.assign(start=start, end=end, kind="exon", transcript=exons["line"].astype("str"))
    cds = exons.assign(start=np.maximum(start, exons["cdsStart"]), end=np.minimum(end, exons["cdsEnd"]), kind="cds")
    return pd.concat([exons, cds[cds["start"] < cds["end"]]])[_PART_COLUMNS]
