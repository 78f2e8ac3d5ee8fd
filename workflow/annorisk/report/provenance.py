"""The section of the report that says what a study read, and with which software and settings."""

import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import pandas as pd
import yaml

from annorisk import __version__
from annorisk.config.sources import is_url
from annorisk.config.study import Study
from annorisk.digests import LARGEST_TO_CHECKSUM, file_sha256, library_digest
from annorisk.report.section import Section

LIBRARIES = ("snakemake", "numpy", "scipy", "pandas", "pyarrow", "scikit-learn", "numba", "matplotlib", "pysam")


class Provenance(NamedTuple):
    inputs: pd.DataFrame
    versions: dict[str, str]
    settings: dict[str, Any]


def provenance_of(study: Study, addresses: dict[str, str]) -> Provenance:
    """`addresses` gives the URL that each downloaded file came from."""
    versions = {"annorisk": f"{__version__} (code {library_digest()[:8]})", "Python": platform.python_version()}
    versions |= {library: version(library) for library in LIBRARIES}
    return Provenance(_input_table(study, addresses), versions, _shareable(study.model_dump(mode="json"), addresses))


def provenance_section(provenance: Provenance) -> Section:
    section = Section("Inputs, versions and settings", order=95)
    section.table(provenance.inputs, folded="Inputs and checksums")
    section.table(pd.DataFrame(provenance.versions.items(), columns=["Software", "Version"]), folded="Versions")
    settings = yaml.safe_dump(provenance.settings, sort_keys=False, allow_unicode=True)
    section.verbatim(settings, folded="Settings, with defaults")
    return section


def _input_table(study: Study, addresses: dict[str, str]) -> pd.DataFrame:
    keys: dict[str, list[str]] = {}
    verified: dict[str, str] = {}
    for key, source in study.sources():
        verified |= dict(zip(source.file, source.sha256, strict=False))
        for file in source.needed_files(study.chromosomes):
            keys.setdefault(file, []).append(key)
    rows = [
        (", ".join(used), _shown(addresses.get(file, file)), *_size_and_checksum(file, verified.get(file)))
        for file, used in keys.items()
    ]
    return pd.DataFrame(rows, columns=["Setting", "File", "Bytes", "SHA-256"]).astype({"Bytes": "Int64"})


def _size_and_checksum(file: str, verified: str | None) -> tuple[int | None, str]:
    if is_url(file):
        return None, "queried remotely"
    if not Path(file).is_file():
        return None, "not needed by this run"
    size = Path(file).stat().st_size
    if verified or size > LARGEST_TO_CHECKSUM:
        return size, verified or f"not computed above {LARGEST_TO_CHECKSUM >> 30} GiB"
    return size, file_sha256(file)


def _shareable(settings: Any, addresses: dict[str, str]) -> Any:
    """The settings as a config would give them, without empty ones or the workflow's stamps of files."""
    if isinstance(settings, dict):
        kept = {key: value for key, value in settings.items() if value not in (None, [], {})}
        if isinstance(kept.get("file"), list):
            kept.pop("stamp", None)
        return {key: _shareable(value, addresses) for key, value in kept.items()}
    if isinstance(settings, list):
        return [_shareable(value, addresses) for value in settings]
    return _shown(addresses.get(settings, settings)) if isinstance(settings, str) else settings


def _shown(file: str) -> str:
    """Reports get passed on, so they hold no home folder, and no password or token of a URL."""
    if is_url(file):
        parts = urlsplit(file)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}" + ("?…" if parts.query else "")
    return f"~/{Path(file).relative_to(Path.home())}" if Path(file).is_relative_to(Path.home()) else file
