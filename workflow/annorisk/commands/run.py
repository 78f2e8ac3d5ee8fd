"""`annorisk run`."""

import io
from contextlib import redirect_stderr
from pathlib import Path

import click

from annorisk.commands.locations import SNAKEFILE, STUDY_CONFIG


@click.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@click.argument("options", nargs=-1, type=click.UNPROCESSED)
def run(options: tuple[str, ...]) -> None:
    """Run the workflow. OPTIONS are Snakemake's: see `snakemake --help`.

    Unless they say otherwise, it runs this folder's config.yaml on all cores. Without that file it runs the demo.
    """
    from snakemake import cli

    arguments = ["--snakefile", str(SNAKEFILE), *options]
    try:
        # Only Snakemake knows its abbreviations, and what a profile sets.
        with redirect_stderr(io.StringIO()):
            _, given = cli.parse_args(arguments)
    except Exception, SystemExit:
        cli.main(arguments)  # which explains the fault and exits

    config = Path(given.directory or ".", STUDY_CONFIG)
    # Beside another config it would be merged into it.
    if config.exists() and not given.configfile:
        arguments = ["--configfile", str(config), *arguments]
    if given.cores is None and given.jobs is None:
        arguments = ["--cores", "all", *arguments]
    cli.main(arguments)
