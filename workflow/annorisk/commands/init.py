"""`annorisk init`."""

import shlex
import shutil
from pathlib import Path

import click

from annorisk.commands.locations import EXAMPLES, PROFILES, STUDY_CONFIG
from annorisk.errors import InputError


@click.command(context_settings={"show_default": True})
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--example", type=click.Choice(list(EXAMPLES)), default="demo", help="The config to start from.")
def init(folder: Path, example: str) -> None:
    """Start a study in FOLDER, with a config and cluster profiles to edit."""
    copies = {folder / STUDY_CONFIG: EXAMPLES[example]}
    for name in ("slurm", "cluster"):
        copies |= {folder / "profiles" / name / file.name: file for file in (PROFILES / name).iterdir()}
    for copy in copies:
        if copy.exists():
            raise InputError("it would be overwritten: choose another folder", copy)
    for copy, original in copies.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(original, copy)  # without its mode, which may be read-only
    click.echo(f"Wrote {folder / STUDY_CONFIG}. Run it with:\n\n    cd {shlex.quote(str(folder))} && annorisk run")
