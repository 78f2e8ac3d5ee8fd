"""Tables to the bytes of a file, compressed as its name says and the same on every run."""

import gzip
from collections.abc import Mapping
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute
import pyBigWig
import pysam


def as_text(table: pd.DataFrame, header: bool = False, separator: str = "\t", missing: str = "") -> bytes:
    columns = pa.Table.from_pandas(table, preserve_index=False).columns
    text = pa.table([column.cast(pa.string()).fill_null(missing) for column in columns], list(map(str, table)))
    rows = pa.compute.binary_join_element_wise(*text.columns, separator).to_pylist()
    return "\n".join([*([separator.join(table.columns)] if header else []), *rows, ""]).encode()


def compress(text: bytes) -> bytes:
    return gzip.compress(text, compresslevel=1, mtime=0)


def save(path: Path, text: bytes) -> None:
    path.write_bytes(compress(text) if path.suffix in (".gz", "") else text)


def save_indexed(path: Path, text: bytes, **tabix_options: object) -> None:
    """Block-compressed, with a tabix index beside it."""
    with pysam.BGZFile(str(path), "wb1", None) as stream:  # type: ignore[arg-type]
        stream.write(text)
    pysam.tabix_index(str(path), force=True, **tabix_options)  # type: ignore[arg-type]


def ucsc_bin(bed: pd.DataFrame) -> pd.DataFrame:
    """With the leading column that makes a UCSC table no BED file."""
    return pd.concat([(585 + bed["start"] // 2**17).rename("bin"), bed], axis=1)


def write_bigwig(rows: pd.DataFrame, lengths: Mapping[str, int], path: Path) -> None:
    """`rows` has `chrom start end value`, in the order of `lengths` and then of start."""
    with pyBigWig.open(str(path), "w") as file:
        file.addHeader(list(lengths.items()))
        chrom, start, end, value = (rows[name].tolist() for name in ("chrom", "start", "end", "value"))
        file.addEntries(chrom, start, ends=end, values=value)
