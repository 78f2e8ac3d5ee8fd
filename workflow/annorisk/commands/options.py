"""What the subcommands share."""

from collections.abc import Iterable
from pathlib import Path

import click

from annorisk.errors import InputError

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def refuse_overwriting(outputs: Iterable[Path], inputs: list[Path | None]) -> None:
    for output in outputs:
        if output.exists() and any(path and path.samefile(output) for path in inputs):
            raise InputError("this input would be overwritten: choose another --output", output)
