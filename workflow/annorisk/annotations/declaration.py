"""What a saved model remembers of the files behind its features, so that it can find and check them later."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from annorisk.digests import fingerprint
from annorisk.errors import InputError
from annorisk.formats.text import FilePath

Declaration = dict[str, Any]


def describe(settings: Mapping[str, Any], files: Sequence[str]) -> Declaration:
    return {**_without_stamps(settings), "files": {file: fingerprint(file) for file in files}}


def combined(paths: Iterable[FilePath]) -> Declaration:
    """Several saved declarations as one."""
    whole: Declaration = {}
    for path in paths:
        for key, value in json.loads(Path(path).read_text()).items():
            whole[key] = whole.get(key, {}) | value if isinstance(value, dict) else value
    return whole


def relocated(declaration: Declaration, roots: Sequence[Path]) -> Declaration:
    """With its relative paths below the first of `roots` that holds its files, each of which must be unchanged."""
    files = declaration["files"]
    root = max(roots, key=lambda root: sum((root / file).is_file() for file in files))
    for file, saved in files.items():
        if not (root / file).is_file():
            raise InputError("the model needs this file: give the folder that its study ran in as --study", file)
        if fingerprint(root / file) != saved:
            raise InputError("this is not the file that the model was trained with: run its study again", root / file)
    return _below(root, declaration) | {"resources": str(root / declaration["resources"])}


def _below(root: Path, value: Any) -> Any:
    if not isinstance(value, Mapping):
        return value
    if isinstance(value.get("file"), list):
        return {**value, "file": [file if "://" in file else str(root / file) for file in value["file"]]}
    return {key: _below(root, part) for key, part in value.items()}


def _without_stamps(value: Any) -> Any:
    """A stamp holds this machine's paths and dates, which mean nothing on another."""
    if not isinstance(value, Mapping):
        return value
    is_source = isinstance(value.get("file"), list)
    return {key: _without_stamps(part) for key, part in value.items() if not (is_source and key == "stamp")}
