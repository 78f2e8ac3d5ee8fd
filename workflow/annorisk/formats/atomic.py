"""A file is whole or absent: it is written under a hidden name, and renamed."""

import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_PARTIAL = re.compile(r"\.partial-[0-9a-f]{8}\..+")


@contextmanager
def atomic(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A temporary name with the same ending, which becomes `path` once the block has ended well."""
    final = Path(path)
    final.parent.mkdir(parents=True, exist_ok=True)
    partial = final.with_name(f".partial-{secrets.token_hex(4)}.{final.name}")
    try:
        yield partial
        partial.replace(final)
    finally:
        partial.unlink(missing_ok=True)


def partial_files(folder: Path) -> list[Path]:
    """What is being written in a folder, or was when its job was killed."""
    return [path for path in folder.glob(".*") if _PARTIAL.fullmatch(path.name)]
