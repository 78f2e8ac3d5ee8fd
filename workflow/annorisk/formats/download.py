"""Fetch a URL to a file that is whole and checked, or absent. A broken download resumes where it stopped."""

import argparse
import re
import ssl
import string
import sys
import time
from collections.abc import Sequence
from http.client import HTTPException, HTTPResponse, InvalidURL
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.parse import quote
from urllib.request import Request, urlopen

from annorisk import __version__
from annorisk.digests import file_sha256
from annorisk.errors import InputError
from annorisk.formats.patience import BUSY, PAUSES_SECONDS, TIMEOUT_SECONDS
from annorisk.problems import DISK_FULL, saving_problem
from annorisk.progress import with_progress
from annorisk.runs.locks import join_run

_RANGE_PAST_END = 416
_WEB_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype|!--|html|head|\?xml)", re.IGNORECASE)
_WAY_OUT = "Correct the address in the config, or put the path of a local copy in its place"


class _Partial:
    """The bytes received so far, and a note of which version of the remote file they belong to."""

    def __init__(self, target: Path) -> None:
        self.data = target.with_name(f"{target.name}.part")
        self._note = target.with_name(f"{target.name}.part.version")

    @property
    def size(self) -> int:
        return self.data.stat().st_size if self.data.exists() else 0

    @property
    def version(self) -> str:
        return self._note.read_text() if self._note.exists() else ""

    def begin(self, version: str) -> None:
        self.data.write_bytes(b"")
        self._note.write_text(version)

    def discard(self) -> None:
        self.data.unlink(missing_ok=True)
        self._note.unlink(missing_ok=True)


def download(url: str, target: Path, sha256: str | None = None, pauses: Sequence[float] = PAUSES_SECONDS) -> str:
    """Returns the file's sha256."""
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = _Partial(target)
    _fetch_patiently(url, partial, pauses)
    found = file_sha256(partial.data)
    with partial.data.open("rb") as file:
        fault = _fault(file.read(1024), found, sha256)
    if not fault:
        partial.data.replace(target)
    partial.discard()
    if fault:
        raise InputError(fault, url)
    return found


def _fault(start: bytes, found: str, expected: str | None) -> str | None:
    if not start:
        return f"the server sent an empty file. {_WAY_OUT}"
    if _WEB_PAGE.match(start):
        return f"the server sent a web page, not the data. {_WAY_OUT}"
    if expected and found != expected:
        return (
            f"its sha256 is {found}, where the config expects {expected}. "
            "The download was deleted: the file has changed on the server, or was damaged on the way"
        )
    return None


def _fetch_patiently(url: str, partial: _Partial, pauses: Sequence[float]) -> None:
    furthest, failures = partial.size, 0
    while True:
        try:
            return _fetch(url, partial)
        except (OSError, HTTPException) as error:
            cause = _passing_cause(error, url)
        if partial.size > furthest:
            furthest, failures = partial.size, 0
        if failures == len(pauses):
            kept = f"The {partial.size:,} bytes received are kept: run again to go on"
            raise InputError(f"the download keeps failing ({cause}). {kept if partial.size else _WAY_OUT}", url)
        print(f"{url}: {cause}; trying again", file=sys.stderr)
        time.sleep(pauses[failures])
        failures += 1


def _passing_cause(error: OSError | HTTPException, url: str) -> str:
    """Why an attempt failed. Raises where another would fail in the same way."""
    if isinstance(error, OSError) and error.errno in DISK_FULL:
        raise error
    if isinstance(error, HTTPError):
        cause = f"the server answers {error.code} {error.reason}"
        if error.code not in BUSY:
            raise InputError(f"{cause}. {_WAY_OUT}", url) from None
        return cause
    if isinstance(error, InvalidURL):
        raise InputError(f"this is no valid address ({error})", url) from None
    reason = error.reason if isinstance(error, URLError) else error
    if isinstance(reason, ssl.SSLCertVerificationError):
        raise InputError(f"the server's certificate is not trusted ({reason.verify_message})", url) from None
    return str(reason) or type(reason).__name__


def _fetch(url: str, partial: _Partial) -> None:
    """One attempt to bring the partial file to its end."""
    # Asking for the last byte again keeps the range valid when all of the file is already here.
    offset = max(partial.size - 1, 0) if partial.version else 0
    headers = {"User-Agent": f"annorisk/{__version__}"} | ({"Range": f"bytes={offset}-"} if offset else {})
    try:
        answer = urlopen(Request(quote(url, safe=string.punctuation), headers=headers), timeout=TIMEOUT_SECONDS)
    except HTTPError as error:
        if not (offset and error.code == _RANGE_PAST_END):
            raise
        partial.discard()
        return _fetch(url, partial)

    with answer:
        span = re.fullmatch(r"bytes (\d+)-\d+/(\d+)", answer.headers.get("Content-Range", ""))
        total = int(span[2] if span else answer.headers.get("Content-Length", 0))
        stamp = answer.headers.get("ETag") or answer.headers.get("Last-Modified")
        # Without a stamp, the halves of two releases could not be told apart: such a download starts over.
        version = f"{total} {stamp}" if total and stamp else ""
        if offset and answer.status == 206:
            if not span or int(span[1]) != offset or version != partial.version:
                partial.discard()
                return _fetch(url, partial)
        else:
            offset = 0
            partial.begin(version)
        _copy(answer, partial.data, offset, total)
    if partial.size < total:
        raise ConnectionError(f"the connection was cut at byte {partial.size:,} of {total:,}")
    return None


def _copy(answer: HTTPResponse, path: Path, offset: int, total: int) -> None:
    blocks = iter(lambda: answer.read1(1 << 20), b"")
    with path.open("r+b") as file:
        file.seek(offset)
        for block in with_progress(blocks, path.stem, "bytes", total, len, offset):
            file.write(block)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("target", type=Path)
    parser.add_argument("--sha256")
    parser.add_argument("--log", type=Path, required=True)
    arguments = parser.parse_args()
    join_run()
    with saving_problem(arguments.log):
        sha256 = download(arguments.url, arguments.target, arguments.sha256)
    arguments.log.write_text(f"{sha256}  {arguments.url}\n")


if __name__ == "__main__":
    main()
