"""The `annorisk` command. Each subcommand imports its heavy libraries only once it runs."""

import atexit
import gc
from typing import Any

import click

from annorisk import __version__
from annorisk.commands.check import check
from annorisk.commands.init import init
from annorisk.commands.predict import predict
from annorisk.commands.run import run
from annorisk.commands.score import score
from annorisk.commands.simulate_cohort import simulate_cohort
from annorisk.errors import CannotFit, InputError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (InputError, CannotFit) as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            raise click.ClickException(f"{error.filename or 'output'}: {error.strerror or error}") from None


@click.group(
    cls=_Commands,
    commands=[init, check, run, score, predict, simulate_cohort],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="annorisk")
def main() -> None:
    """Learn which variants carry disease risk, rank a GWAS, and predict a person's risk."""
    # Collecting garbage during the imports, and again on exit, would add a quarter to a short command.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
