"""Text out of plain, compressed and zipped files, with the checks that every text format needs."""

import errno
import io
import os
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from os import PathLike
from typing import IO, Any

from xopen import xopen

from annorisk.errors import InputError
from annorisk.formats.limits import MAX_HEADER_BYTES, MAX_LINE_BYTES, MAX_PACKING, is_bomb

FilePath = str | PathLike[str]

BGZF_END = bytes.fromhex("1f8b08040000000000ff0600424302001b0003000000000000000000")
_CHUNK_BYTES = 1 << 20
_HEAD_CHARACTERS = 1 << 20


@contextmanager
def open_input(path: FilePath, longest_line: float = MAX_LINE_BYTES, any_packing: bool = False) -> Iterator[IO[bytes]]:
    """The unpacked bytes of a file. Damage, or a limit that is passed as they are read, becomes an InputError."""
    with ExitStack() as stack:
        with _naming_damage(path):
            file = stack.enter_context(open(path, "rb"))  # noqa: PTH123
            _check_bgzf_end(file, path)
            if file.peek(4).startswith(b"PK\x03\x04"):
                archive = stack.enter_context(zipfile.ZipFile(file))
                stream = stack.enter_context(archive.open(_table_in(archive, path)))
            else:
                # A stream has no name, so xopen goes by content: browsers unpack a file and keep its ".gz".
                stream = stack.enter_context(xopen(_Unnamed(file), "rb", threads=0))
        yield io.BufferedReader(_Limited(stream, None if any_packing else file, path, longest_line), _CHUNK_BYTES)


@contextmanager
def open_text(path: FilePath) -> Iterator[IO[str]]:
    with open_input(path) as stream:
        yield io.TextIOWrapper(stream, encoding="utf-8-sig", errors="replace")


def head_lines(path: FilePath, count: int = 200) -> list[str]:
    """A file's leading `##` lines and `count` lines after them, or fewer long ones. Refuses what is not text."""
    lines: list[str] = []
    header_size = size = below = 0
    with open_text(path) as text:
        for number, line in enumerate(text, 1):
            if "\0" in line:
                raise InputError("this is binary data or UTF-16: save it as UTF-8 text", path, number)
            lines.append(line.rstrip("\n"))
            if below or not line.startswith("##"):
                below, size = below + 1, size + len(line)
            elif (header_size := header_size + len(line)) > MAX_HEADER_BYTES:
                raise InputError(f"the ## lines are longer than {MAX_HEADER_BYTES:,} bytes together", path, number)
            if below >= count or size > _HEAD_CHARACTERS:
                break
    start = "".join(lines[:20]).lstrip()[:100].lower()
    if not any(line.strip() for line in lines):
        raise InputError("the file is empty", path)
    if start.startswith(("<!doctype", "<html", "<?xml", "<head")):
        raise InputError("this is a web page, not data: its download probably failed", path, 1)
    return lines


class _Limited(io.RawIOBase):
    """Every reader's bytes pass through here, so none has to look after the limits itself."""

    def __init__(self, stream: IO[bytes], packed: IO[bytes] | None, path: FilePath, longest_line: float) -> None:
        self._stream, self._packed, self._path, self._longest_line = stream, packed, path, longest_line
        self._done = self._line_start = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _naming_damage(self._path):
            chunk = self._stream.read(min(len(buffer), _CHUNK_BYTES))
        mark = b"\n" if b"\n" in chunk else b"\r"
        line_end = chunk.find(mark)
        if self._done + (len(chunk) if line_end < 0 else line_end) - self._line_start > self._longest_line:
            cause = f"the line that starts at byte {self._line_start:,} is longer than {self._longest_line:,} bytes"
            raise InputError(cause, self._path)
        if line_end >= 0:
            self._line_start = self._done + chunk.rfind(mark) + 1
        self._done += len(chunk)
        if self._packed and is_bomb(self._done, self._packed.tell()):
            cause = f"it unpacks to more than {MAX_PACKING} times its size: if that is right, unpack it first"
            raise InputError(cause, self._path)
        buffer[: len(chunk)] = chunk
        return len(chunk)


@contextmanager
def _naming_damage(path: FilePath) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError, PermissionError) as error:
        raise InputError(f"cannot be opened: {error.strerror}", path) from None
    except InputError, MemoryError:
        raise
    except Exception as error:  # each of the five unpackers has classes of its own
        if getattr(error, "errno", None) not in (None, errno.EINVAL):
            raise  # the disk's doing, and worth another attempt
        raise InputError(f"the file is cut off or damaged, or cannot be unpacked ({error})", path) from None


def _check_bgzf_end(file: io.BufferedReader, path: FilePath) -> None:
    """A bgzip file cut between two blocks is still valid gzip: only its end marker tells."""
    start = file.peek(14)
    if start[:4] == BGZF_END[:4] and start[12:14] == b"BC":
        last = max(os.fstat(file.fileno()).st_size - len(BGZF_END), 0)
        if os.pread(file.fileno(), len(BGZF_END), last) != BGZF_END:
            raise InputError("it is cut off: the end marker that bgzip writes is missing", path)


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
