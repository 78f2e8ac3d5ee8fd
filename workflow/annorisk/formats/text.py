"""Text out of plain, compressed and zipped files, with the checks that every text format needs."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from os import PathLike
from typing import IO

from isal.isal_zlib import error as IsalError
from xopen import xopen

from annorisk.errors import InputError

FilePath = str | PathLike[str]

MAX_LINE_CHARACTERS = 16_000_000
_DAMAGE: tuple[type[Exception], ...] = (EOFError, OSError, IsalError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


@contextmanager
def open_input(path: FilePath) -> Iterator[IO[bytes]]:
    """The unpacked bytes of a file. Damage found while they are read becomes an InputError."""
    try:
        with ExitStack() as stack:
            file = stack.enter_context(open(path, "rb"))  # noqa: PTH123
            if file.peek(4).startswith(b"PK\x03\x04"):
                archive = stack.enter_context(zipfile.ZipFile(file))
                yield stack.enter_context(archive.open(_table_in(archive, path)))
            else:
                # A stream has no name, so xopen goes by content: browsers unpack a file and keep its ".gz".
                yield stack.enter_context(xopen(_Unnamed(file), "rb", threads=0))
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise InputError(f"cannot be opened: {error.strerror}", error.filename or path) from None
    except _DAMAGE as error:
        if getattr(error, "errno", None):
            raise
        raise InputError(f"the file is cut off or damaged ({error})", path) from None


@contextmanager
def open_text(path: FilePath) -> Iterator[IO[str]]:
    with open_input(path) as stream:
        yield io.TextIOWrapper(stream, encoding="utf-8-sig", errors="replace")


def head_lines(path: FilePath, count: int = 200) -> list[str]:
    """A file's leading `##` lines and the `count` lines after them. Refuses what is not data in text."""
    with open_text(path) as text:
        lines: list[str] = []
        reader = iter(lambda: text.readline(MAX_LINE_CHARACTERS), "")
        for line in reader:
            lines.append(checked_line(line, path, len(lines) + 1))
            if not line.startswith("##"):
                break
        for line in islice(reader, count - 1):
            lines.append(checked_line(line, path, len(lines) + 1))
    start = "".join(lines[:20]).lstrip()[:100].lower()
    if not any(line.strip() for line in lines):
        raise InputError("the file is empty", path)
    if start.startswith(("<!doctype", "<html", "<?xml", "<head")):
        raise InputError("this is a web page, not data: its download probably failed", path, 1)
    return lines


def checked_line(line: str, path: FilePath, number: int) -> str:
    if "\0" in line:
        raise InputError("this is binary data or UTF-16: save it as UTF-8 text", path, number)
    if len(line) >= MAX_LINE_CHARACTERS:
        raise InputError(f"the line is longer than {MAX_LINE_CHARACTERS:,} characters", path, number)
    return line.rstrip("\n")


def _table_in(archive: zipfile.ZipFile, path: FilePath) -> zipfile.ZipInfo:
    if "[Content_Types].xml" in archive.namelist():
        raise InputError("this is an Office file: save the sheet as CSV or tab-separated text", path)
    members = [
        member
        for member in archive.infolist()
        if not member.is_dir()
        and not member.filename.startswith("__MACOSX")
        and not any(word in member.filename.lower() for word in ("readme", "license", ".pdf"))
    ]
    if len(members) != 1:
        names = ", ".join(member.filename for member in members[:5])
        raise InputError(f"the archive holds {len(members)} data files ({names}): unpack the one meant", path)
    return members[0]


class _Unnamed(io.BufferedReader):
    name = ""
