"""Holds a file's positions and chromosome lengths against its stated build, and names the likelier one."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from annorisk.config.genome import AUTOSOMES, CHROMOSOMES, LENGTHS
from annorisk.errors import InputError
from annorisk.formats.text import FilePath

# The mitochondrion has two references, whatever the build.
_NUCLEAR = CHROMOSOMES[:-1]


def check_positions(rows: pd.DataFrame, build: str, path: FilePath) -> None:
    """Refuse a `pos` past the end of its `chrom`. The message has the row's `line`, if there is that column."""
    codes, names = pd.factorize(rows["chrom"])
    limits = np.array([*(LENGTHS[build][name] if name in _NUCLEAR else np.inf for name in names), np.inf])
    if (beyond := rows["pos"].to_numpy(np.int64) > limits[codes]).any():
        row, reach = rows[beyond].iloc[0], rows.groupby("chrom", observed=True)["pos"].max().to_dict()
        raise InputError(past_end(row["chrom"], row["pos"], build, reach), path, int(row.get("line", 0)))


def check_declared(lengths: Mapping[str, int], build: str, path: FilePath) -> None:
    """Refuse a file whose chromosomes are just as long as those of another build."""
    if (exact := build_with(lengths)) not in (None, build):
        raise InputError(f"its chromosomes' lengths are those of {exact}: give it `build: {exact}`", path)


def check_lengths(lengths: Mapping[str, int], build: str, path: FilePath) -> None:
    """As `check_declared`, and refuse a chromosome that is too long, or a file without any."""
    if not (lengths := _nuclear(lengths)):
        raise InputError("the file has no human chromosome, named as in 1 or chr1", path)
    check_declared(lengths, build, path)
    check_positions(pd.DataFrame({"chrom": list(lengths), "pos": list(lengths.values())}), build, path)


def build_with(lengths: Mapping[str, int]) -> str | None:
    """The build whose chromosomes have just these lengths."""
    lengths = _nuclear(lengths)
    return next((name for name, known in LENGTHS.items() if lengths and lengths.items() <= known.items()), None)


def chain_builds(chain: pd.DataFrame) -> tuple[str, str] | None:
    """The builds that a chain runs from and to, if its autosomes' lengths show both."""
    source, target = (
        build_with({chrom: length for chrom, length in chain.attrs[side].items() if chrom in AUTOSOMES})
        for side in ("from_lengths", "to_lengths")
    )
    return (source, target) if source and target else None


def past_end(chrom: str, position: int, build: str, reach: Mapping[str, int]) -> str:
    """The message for a position that `build` lacks. `reach` is how far the file goes on each chromosome."""
    cause = f"position {position:,} is past the end of chromosome {chrom} on {build}"
    for other, lengths in reversed(LENGTHS.items()):
        if other != build and all(end <= lengths[name] for name, end in _nuclear(reach).items()):
            return f"{cause}. The file is probably on {other}: if so, give it `build: {other}`"
    return f"{cause}. The file fits no human build"


def _nuclear(lengths: Mapping[str, int]) -> dict[str, int]:
    return {chrom: length for chrom, length in lengths.items() if chrom in _NUCLEAR}
