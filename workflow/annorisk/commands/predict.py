"""`annorisk predict`."""

from pathlib import Path
from typing import Literal

import click

from annorisk.commands.options import FILE, refuse_overwriting


@click.command()
@click.argument("model", type=FILE)
@click.argument("genotypes", type=FILE, nargs=-1, required=True)
@click.option("--covariates", type=FILE, help="A table with a sample column and the model's covariates.")
@click.option("--sample-column", help="The name of that sample column, if it is not a usual one.")
@click.option(
    "--variants", type=FILE, help="Genes and consequences of new variants, if the VCF has no VEP or SnpEff field."
)
@click.option(
    "--absent",
    type=click.Choice(["reference", "average"]),
    help="What to assume of variants that the file does not list. Needed where they carry over 5% of the score.",
)
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    default="risk.tsv",
    show_default=True,
    help="The table of people. What became of each variant goes beside it, into NAME.variants.tsv.gz.",
)
def predict(
    model: Path,
    genotypes: tuple[Path, ...],
    covariates: Path | None,
    sample_column: str | None,
    variants: Path | None,
    absent: Literal["reference", "average"] | None,
    output: Path,
) -> None:
    """Estimate the risk of new people from a saved MODEL and their GENOTYPES (VCF, BCF, .bed or .pgen)."""
    from annorisk.formats.risk_model import read_risk_model
    from annorisk.formats.store import write_table
    from annorisk.risk import prediction

    account = output.with_name(f"{Path(output.name.removesuffix('.gz')).stem}.variants.tsv.gz")
    refuse_overwriting([output, account], [model, *genotypes, covariates, variants])
    saved = read_risk_model(model)
    result = prediction.predict(saved, genotypes, covariates, variants, absent, sample_column)
    write_table(result.people, output)
    write_table(result.variants, account)

    if saved.simulated:
        click.echo("This model was trained on simulated data.")
    if not saved.variants["genetic"].any():
        click.echo("Genes added nothing in this model's cohort, so every genetic score is 0.")
    for outcome, count in result.variants["outcome"].value_counts().items():
        click.echo(f"{count:>12,} variants: {outcome}")
    for note in result.notes:
        click.echo(note)
    click.echo(f"Wrote {output} and {account}.")
