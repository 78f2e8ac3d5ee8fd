"""`annorisk check`."""

from pathlib import Path

import click

from annorisk.commands.locations import STUDY_CONFIG
from annorisk.commands.options import FILE


@click.command()
@click.argument("config", type=FILE, default=STUDY_CONFIG)
def check(config: Path) -> None:
    """List the problems of a CONFIG and of the start of each of its inputs. Nothing is fetched or written."""
    from annorisk.checking.study import check_config
    from annorisk.config.inputs import opening_message

    if notices := opening_message(check_config(config, click.echo)):
        click.echo(notices)
    click.echo("No problems were found.")
