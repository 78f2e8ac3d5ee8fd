"""`annorisk simulate-cohort`."""

from pathlib import Path
from typing import Any

import click

from annorisk.commands.options import FILE


@click.command("simulate-cohort", context_settings={"show_default": True})
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--seed", type=click.IntRange(0), default=1)
@click.option("--people", type=click.IntRange(50), default=697)
@click.option("--new-people", type=click.IntRange(0), default=0, help="Further people, to try annorisk predict on.")
@click.option("--replicates", type=click.IntRange(1), default=200)
@click.option("--effects/--no-effects", default=True, help="Whether any variant is causal.")
@click.option("--fixed-smoking", is_flag=True, help="The same people smoke in every replicate.")
@click.option("--genotypes", type=FILE, help="Draw the people from these real genotypes.")
@click.option(
    "--variants", "genes", type=FILE, help="Their genes and consequences, if they have no VEP or SnpEff field."
)
def simulate_cohort(folder: Path, genotypes: Path | None, genes: Path | None, **options: Any) -> None:
    """Write a cohort of the GAW17 design into FOLDER, with a table of the truth."""
    from annorisk.config.cohorts import SIMULATED_COHORT_FILES
    from annorisk.errors import InputError
    from annorisk.simulate.cohort_files import write_cohort

    for name in SIMULATED_COHORT_FILES:
        if (folder / name).exists():
            raise InputError("it would be overwritten: choose another folder", folder / name)
    write_cohort(folder, real=(genotypes, genes) if genotypes else None, **options)
    click.echo(f"Wrote a simulated cohort into {folder}.")
