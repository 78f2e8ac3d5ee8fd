"""The lines of a VCF or BCF file as text, through its index where it has one."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from annorisk.config.genome import chromosome_named
from annorisk.errors import InputError
from annorisk.formats.limits import MAX_LINE_BYTES, VCF_BYTES_PER_SAMPLE
from annorisk.formats.text import head_lines, open_input

ENDS_IN_DIPLOID_CALL = re.compile(rb"\t(\d+|\.)[/|](\d+|\.)(:[^\t]*)?$")

# A line's number is 0 unless the file is text, read from its start.
Line = tuple[int, bytes]


def header_lines(path: Path) -> list[str]:
    """The ## lines and the line of column names."""
    if _is_bcf(path):
        return _open_bcf(path).raw_header.splitlines()
    return [line.rstrip() for line in head_lines(path, 1)]


def record_lines(path: Path, chrom: str | None, samples: int) -> Iterator[Line]:
    """The lines below the header: all, or those of one chromosome however the file spells it."""

    @cache
    def wanted(name: bytes) -> bool:
        return chrom is None or chromosome_named(name.decode(errors="replace")) == chrom

    index = _index_of(path) if chrom else None
    if _is_bcf(path):
        lines = _bcf_lines(path, chrom if index else None)
    else:
        lines = _tabix_lines(path, index, chrom) if index else _text_lines(path, samples)
    for number, line in lines:
        if line.startswith((b"#", b"\xef\xbb\xbf#")) or line.isspace():
            if b"\r" in line.strip():
                raise InputError("its lines end in carriage returns alone: save it with Unix line ends", path, number)
            continue
        if not line.endswith(b"\n") and not ENDS_IN_DIPLOID_CALL.search(line):
            raise InputError("the last line ends early, so the file is cut off", path, number)
        if wanted(line[: line.find(b"\t")]):
            yield number, line


def _text_lines(path: Path, samples: int) -> Iterator[Line]:
    # Rare variants' lines are nearly all 0|0, and pack as tightly as any bomb. One line is held at a time.
    with open_input(path, MAX_LINE_BYTES + VCF_BYTES_PER_SAMPLE * samples, any_packing=True) as stream:
        yield from enumerate(stream, 1)


def _tabix_lines(path: Path, index: Path, chrom: str | None) -> Iterator[Line]:
    import pysam

    pysam.set_verbosity(0)
    try:
        with pysam.TabixFile(str(path), index=str(index), encoding="latin-1") as file:
            for name in file.contigs:
                if chromosome_named(name) == chrom:
                    yield from ((0, f"{line}\n".encode("latin-1")) for line in file.fetch(name))
    except OSError, ValueError:
        raise InputError(f"it is damaged, or {index.name} is not its index", path) from None


def _bcf_lines(path: Path, chrom: str | None) -> Iterator[Line]:
    file = _open_bcf(path)
    names = [name for name in file.seqnames if chrom and chromosome_named(name) == chrom]
    try:
        for records in map(file, names) if chrom else [file]:
            yield from ((0, str(record).encode()) for record in records)
    except Exception as error:  # cyvcf2 raises no narrower class
        raise InputError(f"it is cut off or damaged ({error})", path) from None


def _open_bcf(path: Path) -> Any:
    import cyvcf2

    cyvcf2.cyvcf2.set_htslib_log_level(0)
    try:
        return cyvcf2.VCF(str(path), lazy=True)
    except Exception as error:
        raise InputError(f"its header is cut off or damaged ({error})", path) from None


def _is_bcf(path: Path) -> bool:
    with open_input(path) as stream:
        return stream.read(3) == b"BCF"


def _index_of(path: Path) -> Path | None:
    """An index older than its file may describe an earlier one, and would hide lines without a sign."""
    for suffix in (".tbi", ".csi"):
        index = path.with_name(path.name + suffix)
        if index.is_file() and int(index.stat().st_mtime) >= int(path.stat().st_mtime):
            return index
    return None
