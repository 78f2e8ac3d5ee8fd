"""Sections gathered into one HTML file that needs nothing else to open."""

import base64
import os
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter, itemgetter
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from annorisk import __version__
from annorisk.formats.atomic import atomic
from annorisk.report.section import Section


def write_page(
    sections: list[Section], path: Path, *, name: str, simulated: bool = False, notices: Sequence[str] = ()
) -> None:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "folds": lambda blocks: [(fold, list(run)) for fold, run in groupby(blocks, itemgetter("folded"))],
        "png": lambda stem: base64.b64encode(Path(f"{stem}.png").read_bytes()).decode(),
        "pdf": lambda stem: os.path.relpath(f"{stem}.pdf", path.parent),
    }
    page = environment.get_template("page.html").render(
        sections=sorted(sections, key=attrgetter("order")),
        name=name,
        simulated=simulated or any(section.simulated for section in sections),
        notices=notices,
        version=__version__,
    )
    with atomic(path) as partial:
        partial.write_text(page, encoding="utf-8")
