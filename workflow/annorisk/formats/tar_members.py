"""The files of a tar archive, one at a time."""

import math
import shutil
import tarfile
import tempfile
from collections.abc import Callable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import IO, cast

from annorisk.errors import InputError, standing_for
from annorisk.formats.text import FilePath, open_input


def read_members(path: FilePath, pattern: str, read: Callable[[Path], None]) -> None:
    """Call `read` on a temporary copy of each member whose path or name fits the pattern."""
    matched, others = 0, []
    with open_input(path, math.inf) as stream, tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "member")
        try:
            archive = tarfile.open(fileobj=stream, mode="r|", bufsize=1 << 20)  # noqa: SIM115
            for member in archive:
                name = member.name.rpartition("/")[2]
                fits = fnmatchcase(member.name, pattern) or fnmatchcase(name, pattern)
                # macOS adds a `._` file beside each that it packs.
                if not (fits and member.isfile() and not member.issparse()) or name.startswith("._"):
                    others.append(name)
                    continue
                matched += 1
                with copy.open("wb") as file:
                    shutil.copyfileobj(cast(IO[bytes], archive.extractfile(member)), file)
                with standing_for(copy, f"{path}, member {member.name}"):
                    read(copy)
        except tarfile.TarError as error:
            raise InputError(f"this is not a whole tar archive ({error})", path) from None
        # Only the stream's end shows whether it is whole.
        while stream.read(1 << 20):
            pass
    if not matched:
        raise InputError(f"no member fits {pattern}. The first are: {', '.join(others[:5])}", path)
