"""CADD's output, from v1.0 on: its columns, release and build."""

import re
from collections.abc import Mapping, Sequence

from annorisk.errors import InputError
from annorisk.formats.table import Layout, find_layout
from annorisk.formats.text import FilePath
from annorisk.formats.variant_files import KEY_FIELDS

_KEYS = ("chrom", "pos", "ref", "alt")


def cadd_layout(path: FilePath, required: Sequence[str], optional: Sequence[str], renamed: Mapping[str, str]) -> Layout:
    """The variant's columns and the named annotations, which are found by name since their order changes."""
    fields = {key: KEY_FIELDS[key] for key in _KEYS} | {name: (name,) for name in (*required, *optional)}
    layout = find_layout(path, fields, _KEYS, renamed)
    absent = [name for name in required if name not in layout.columns]
    if stated_build(layout) != "GRCh38":
        absent += [name for name in optional if name not in layout.columns]
    if absent:
        raise InputError(
            f"{len(absent)} of CADD's annotation columns are missing: {', '.join(absent)}. A file of scores "
            "alone cannot feed a `cadd` set: tick 'Include annotations' on CADD's site, or use a file named inclAnno",
            path,
            layout.skip,
        )
    return layout


def stated_release(layout: Layout) -> str | None:
    """Such as v1.7. None for a file that is not CADD's, or has lost its first line."""
    title = " ".join(layout.preamble)
    if named := re.search(r"## ?CADD (?:GRCh3[78]-)?(v\d+\.\d+)", title):
        return named[1]
    return "v1.0" if title.startswith("## (c) University of Washington") else None


def stated_build(layout: Layout) -> str | None:
    """The build that CADD's first line names, or that its columns give away."""
    if named := re.search(r"## ?CADD (GRCh3[78])", " ".join(layout.preamble)):
        return named[1]
    if "EncodeDNase-max" in layout.header:
        return "GRCh38"
    # Releases name their build from v1.4, the first to have two.
    return "GRCh37" if stated_release(layout) or "EncOCDNaseSig" in layout.header else None
