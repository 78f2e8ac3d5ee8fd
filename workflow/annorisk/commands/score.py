"""`annorisk score`."""

from pathlib import Path

import click

from annorisk.commands.options import FILE, refuse_overwriting


@click.command()
@click.argument("model", type=FILE)
@click.argument("variants", type=FILE)
@click.option("--build", help="The variants' genome build, where it is not the model's.")
@click.option("--chain", type=FILE, help="The chain from that build to the model's, if its study had none.")
@click.option("--column", "columns", multiple=True, metavar="FIELD=NAME", help="Name a column, as in pos=bp_hg19.")
@click.option(
    "--study",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder that the model's study ran in. By default the working directory, or one above the model.",
)
@click.option(
    "--output", "-o", type=click.Path(dir_okay=False, path_type=Path), default="scores.tsv.gz", show_default=True
)
def score(
    model: Path,
    variants: Path,
    build: str | None,
    chain: Path | None,
    columns: tuple[str, ...],
    study: Path | None,
    output: Path,
) -> None:
    """Score a list of VARIANTS, a VCF or summary statistics with a saved MODEL."""
    from annorisk.annotations.declaration import relocated
    from annorisk.config.base import BUILDS, build_named
    from annorisk.config.sources import Source
    from annorisk.evaluation.saved_models import load_model
    from annorisk.formats.store import write_table
    from annorisk.ranking.annotating import Annotations
    from annorisk.ranking.score_table import for_users
    from annorisk.ranking.scoring import score_file

    refuse_overwriting([output], [model, variants, chain])
    if build and build_named(build) not in BUILDS:
        raise click.BadParameter(f"choose from {', '.join(BUILDS)}", param_hint="--build")
    if not all("=" in column for column in columns):
        raise click.BadParameter("write it as FIELD=NAME", param_hint="--column")
    saved = load_model(model)
    saved.about = relocated(saved.about, [study] if study else [Path(), *model.resolve().parents])
    source = Source(file=[str(variants)], build=build, columns=dict(column.split("=", 1) for column in columns))
    annotations = Annotations.of_model(saved)
    if chain and source.build:
        annotations.genome.chains[source.build] = Source(file=[str(chain)])
    write_table(for_users(score_file(source, saved, annotations)), output)

    if saved.about["simulated"]:
        click.echo("This model was trained on simulated data.")
    click.echo(f"The scores are in {output}")
