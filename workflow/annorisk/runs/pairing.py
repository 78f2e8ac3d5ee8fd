"""Results are paired with the `.snakemake` folder that knows how they were made.

Without that record Snakemake sees no change of a setting, and would pass old tables for current.
Each run leaves an empty file of one random name on both sides.
"""

import secrets
from pathlib import Path

from annorisk.digests import digest
from annorisk.errors import InputError
from annorisk.runs.locks import STATE


def check_pairing(results: Path) -> None:
    in_snakemake, in_results = ({mark.name for mark in side.glob("*")} for side in _sides(results))
    if in_results and in_results.isdisjoint(in_snakemake):
        raise InputError(
            "the .snakemake folder here does not know how these results were made, so a change would go unnoticed. "
            "Run in the folder where they were made, or move them away to start afresh",
            results,
        )


def renew_pairing(results: Path) -> None:
    """In an order that leaves the sides a mark in common, wherever the run is killed."""
    name, sides = secrets.token_hex(8), _sides(results)
    for side in sides:
        side.mkdir(parents=True, exist_ok=True)
        (side / name).touch()
    for side in sides:
        for mark in set(side.iterdir()) - {side / name}:
            mark.unlink()


def _sides(results: Path) -> tuple[Path, Path]:
    return Path(".snakemake", "annorisk", digest(str(results))), results / STATE / "marks"
