"""Short hashes by which the workflow notices that settings or code have changed."""

import hashlib
import json
import re
from functools import cache
from pathlib import Path
from typing import Any

LIBRARY = Path(__file__).resolve().parent
LARGEST_TO_CHECKSUM = 4 << 30

_IMPORT = re.compile(r"^\s*(?:from (annorisk[\w.]*) import (\([^)]*\)|.*)|import (annorisk[\w.]*))", re.MULTILINE)


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def file_sha256(path: str | Path) -> str:
    with Path(path).open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def fingerprint(path: str | Path) -> dict[str, int | str | None]:
    """A file's size, and its checksum unless that would take minutes."""
    size = Path(path).stat().st_size
    return {"bytes": size, "sha256": file_sha256(path) if size <= LARGEST_TO_CHECKSUM else None}


@cache
def code_digest(script: Path, *parts: str) -> str:
    """A digest of the library modules that a script imports, directly or not.

    `parts` names what it loads in other ways: modules or folders of the library, as paths within it.
    """
    files = set()
    pending = [script]
    for part in parts:
        path = LIBRARY / part
        pending += [file for file in path.rglob("*.*") if file.suffix != ".pyc"] if path.is_dir() else [path]
    while pending:
        if (file := pending.pop()) not in files and file.parent.name != "__pycache__":
            files.add(file)
            pending += _read(file)[1]
    return digest(sorted(_read(file)[0] for file in files))


def library_digest() -> str:
    """Tells apart two checkouts of one version."""
    return digest(sorted(map(file_sha256, LIBRARY.rglob("*.py"))))


@cache
def _read(file: Path) -> tuple[str, list[Path]]:
    """A file's digest, and the library files that it imports."""
    text = file.read_text(errors="replace")
    modules = []
    for package, names, module in _IMPORT.findall(text):
        modules += [module] if module else [package, *(f"{package}.{name}" for name in re.findall(r"\w+", names))]
    paths = (LIBRARY.parent.joinpath(*module.split(".")) for module in modules)
    candidates = (file for path in paths for file in (path.with_suffix(".py"), path / "__init__.py"))
    return digest(text), [file for file in candidates if file.is_file()]
