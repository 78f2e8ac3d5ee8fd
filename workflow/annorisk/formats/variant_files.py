"""A text file with a row a variant: read from end to end, or through its tabix index, here or on a server."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from annorisk.config.genome import chromosome_named
from annorisk.errors import InputError, standing_for
from annorisk.formats.remote_tabix import RemoteTabix
from annorisk.formats.tabix import LocalTabix
from annorisk.formats.table import BLOCK_CHARACTERS, Layout, iter_rows, parse_rows, spelling
from annorisk.formats.text import FilePath
from annorisk.formats.variant_columns import SPELLINGS
from annorisk.progress import with_progress

# In a table of single bases, the end is the 1-based position however the start is counted.
_ENDS = ("end", "chromend")
KEY_FIELDS = {
    "chrom": SPELLINGS["chrom"],
    "pos": (*SPELLINGS["pos"], "end"),
    "start": ("start", "chromStart"),
    "ref": (*SPELLINGS["ref"], *SPELLINGS["a2"]),
    "alt": (*SPELLINGS["alt"], *SPELLINGS["a1"]),
}


def without_stray_start(layout: Layout) -> Layout:
    """A start is the row's own only beside an end. Otherwise it is one more column, such as a gene's start."""
    columns = dict(layout.columns)
    if "start" in columns and spelling(layout.header[columns["pos"]]) not in _ENDS:
        name = layout.header[at := columns.pop("start")]
        columns["start_" if name == "start" else name] = at
    return replace(layout, columns=columns)


class VariantFile:
    """`cache` makes the file a remote one, and is where what is fetched of it stays."""

    def __init__(self, name: str, layout_of: Callable[[FilePath], Layout], cache: Path | None = None) -> None:
        self._tabix: RemoteTabix | LocalTabix | None = None
        if cache:
            self._tabix = RemoteTabix(name, cache)
        elif Path(f"{name}.tbi").exists():
            self._tabix = LocalTabix(name)
        head = self._tabix.head if self._tabix else name
        with standing_for(head, name):
            self.layout = replace(layout_of(head), path=name)
        if self._tabix and not self._indexed_by_position(self._tabix):
            if cache:
                raise InputError("its index is on other columns than the chromosome and position", name)
            self._tabix = None

    def rows(self, sites: pd.DataFrame) -> Iterator[pd.DataFrame]:
        """Blocks of rows as `iter_rows` gives them, among which are all those at these sites."""
        if self._tabix is None:
            yield from iter_rows(self.layout)
            return
        block, found = bytearray(), self._tabix.lines_at(self._indexed_values(self._tabix, sites))
        for lines in with_progress(found, Path(self.layout.path).name, "bytes", size=len):
            block += lines
            if len(block) >= BLOCK_CHARACTERS:
                yield self._parsed(block)
                block.clear()
        yield self._parsed(block)

    def _indexed_by_position(self, tabix: RemoteTabix | LocalTabix) -> bool:
        columns, index = self.layout.columns, tabix.index
        positions = (columns["pos"], columns.get("start"))
        return index.chrom_column == columns["chrom"] and index.position_column in positions

    def _indexed_values(self, tabix: RemoteTabix | LocalTabix, sites: pd.DataFrame) -> dict[str, np.ndarray]:
        wanted = {chrom: np.unique(group.to_numpy(np.int64)) for chrom, group in sites.groupby("chrom")["pos"]}
        if tabix.index.position_column != self.layout.columns["pos"]:
            wanted = {chrom: np.union1d(positions - 1, positions) for chrom, positions in wanted.items()}
        spelt = {name: chromosome_named(name) for name in tabix.index.windows}
        return {name: wanted[chrom] for name, chrom in spelt.items() if chrom in wanted}

    def _parsed(self, block: bytearray) -> pd.DataFrame:
        """An index does not tell a row's line number."""
        text = block.decode(errors="replace")
        try:
            return parse_rows(text, self.layout, 1).assign(line=0)
        except InputError:
            raise InputError(f"a row does not have {self.layout.width} columns", self.layout.path) from None
