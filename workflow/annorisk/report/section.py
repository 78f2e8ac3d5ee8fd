"""A part of the report. Any rule may write one; the page only gathers them.

All text is plain text, which the page escapes. Blocks appear in the order in which they are added,
and neighbours with the same `folded` heading share one fold.
"""

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from annorisk.formats.atomic import atomic

if TYPE_CHECKING:
    from collections.abc import Mapping

    import pandas as pd
    from matplotlib.figure import Figure

MISSING = "–"


@dataclass
class Section:
    """`answer` holds a few sentences for the top of the page. Sections appear by rising `order`."""

    title: str
    answer: list[str] = field(default_factory=list)
    order: int = 50
    simulated: bool = False
    key: str = ""  # The name in the config, where the title differs from it.
    blocks: list[dict[str, Any]] = field(default_factory=list)

    def text(self, paragraph: str, *, folded: str | None = None) -> None:
        self._add("text", folded, text=paragraph)

    def warning(self, paragraph: str, *, folded: str | None = None) -> None:
        """A paragraph that is set apart, for what a reader must know before quoting a number."""
        self._add("warning", folded, text=paragraph)

    def bullets(self, sentences: list[str], *, folded: str | None = None) -> None:
        if sentences:
            self._add("bullets", folded, sentences=sentences)

    def verbatim(self, lines: str, *, folded: str | None = None) -> None:
        self._add("verbatim", folded, text=lines)

    def table(self, table: pd.DataFrame, caption: str = "", *, folded: str | None = None) -> None:
        """The index is left out. Floats get three decimals: pass text for any other format."""
        if table.empty:
            return
        rows = table.astype(object).where(table.notna(), None).to_numpy().tolist()
        self._add(
            "table",
            folded,
            caption=caption,
            header=[str(name) for name in table.columns],
            numeric=[dtype.kind in "iuf" for dtype in table.dtypes],
            rows=[[_cell(value) for value in row] for row in rows],
        )

    def sortable_table(self, table: pd.DataFrame, caption: str, keys: Mapping[str, pd.Series]) -> None:
        """A table that sorts by any heading: by the column's values, or by its entry in `keys`."""
        if table.empty:
            return
        self.table(table, caption)
        ranks = table.assign(**keys).rank(method="dense", na_option="bottom")
        self.blocks[-1] |= {"ranks": ranks.to_numpy(int).tolist()}

    def figure(self, figure: Figure, stem: str | Path, caption: str, *, folded: str | None = None) -> None:
        """Save `stem`.pdf and `stem`.png, marked if the section is simulated, and show the figure here."""
        from annorisk.report.style import save_figure

        save_figure(figure, stem, simulated=self.simulated)
        self._add("figure", folded, caption=caption, stem=str(stem), inches=float(figure.get_figwidth()))

    def save(self, path: str | Path) -> None:
        """Figures are recorded relative to `path`, so that a results folder can be moved."""
        content = asdict(self)
        for block in content["blocks"]:
            if block["kind"] == "figure":
                block["stem"] = os.path.relpath(block["stem"], Path(path).parent)
        with atomic(path) as temporary:
            Path(temporary).write_text(json.dumps(content, indent=1), encoding="utf-8")

    @classmethod
    def load(cls, path: str | Path) -> Section:
        section = cls(**json.loads(Path(path).read_text(encoding="utf-8")))
        for block in section.blocks:
            if block["kind"] == "figure":
                block["stem"] = os.path.normpath(Path(path).parent / block["stem"])
        return section

    def _add(self, kind: str, folded: str | None, **content: Any) -> None:
        self.blocks.append({"kind": kind, "folded": folded, **content})


def _cell(value: object) -> str:
    if value is None:
        return MISSING
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        return f"{value:z.3f}".replace("-", "−")
    return str(value)
