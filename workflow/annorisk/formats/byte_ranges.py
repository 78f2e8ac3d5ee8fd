"""Any stretch of a file's bytes, from disk or over HTTP: all of it, or an error."""

import os
import re
import time
from functools import lru_cache
from typing import BinaryIO, Protocol

import requests

from annorisk.errors import InputError
from annorisk.formats.patience import BUSY, PAUSES_SECONDS, TIMEOUT_SECONDS

PAGE_BYTES = 1 << 17


class Bytes(Protocol):
    name: str
    size: int

    def read(self, offset: int, length: int) -> bytes:
        """The bytes from `offset` on; fewer than `length` only at the file's end."""


class LocalBytes:
    def __init__(self, file: BinaryIO) -> None:
        self.name = file.name
        self._descriptor = file.fileno()
        self.size = os.fstat(self._descriptor).st_size

    def read(self, offset: int, length: int) -> bytes:
        return os.pread(self._descriptor, length, offset)


class RemoteBytes:
    """Reads whole pages and keeps the last few, since a search comes back to the same place.

    `size` is the size that the file had when it was first seen; any other is then an error.
    """

    def __init__(self, url: str, size: int | None = None) -> None:
        self.name = url
        self._session = requests.Session()
        self._page = lru_cache(maxsize=32)(self._fetch_page)
        self.size = size if size is not None else self._request(0)[1]

    def read(self, offset: int, length: int) -> bytes:
        first, skip = divmod(offset, PAGE_BYTES)
        last = (min(offset + length, self.size) - 1) // PAGE_BYTES
        return b"".join(map(self._page, range(first, last + 1)))[skip : skip + length]

    def _fetch_page(self, page: int) -> bytes:
        data, size = self._request(page * PAGE_BYTES)
        if size != self.size:
            raise InputError("the file has changed on the server; delete its folder under resources/tabix", self.name)
        return data

    def _request(self, offset: int) -> tuple[bytes, int]:
        for pause in (0, *PAUSES_SECONDS):
            time.sleep(pause)
            try:
                return self._request_once(offset)
            except requests.RequestException as error:
                failure = error
        raise InputError(
            f"the connection keeps failing ({failure}). What has been fetched is kept: run again to go on",
            self.name,
        )

    def _request_once(self, offset: int) -> tuple[bytes, int]:
        headers = {"Range": f"bytes={offset}-{offset + PAGE_BYTES - 1}", "Accept-Encoding": "identity"}
        with self._session.get(self.name, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as answer:
            if answer.status_code in BUSY:
                answer.raise_for_status()
            if not answer.ok:
                raise InputError(f"the server answers {answer.status_code} {answer.reason}", self.name)
            span = re.fullmatch(rf"bytes {offset}-\d+/(\d+)", answer.headers.get("Content-Range", ""))
            if not span:
                raise InputError("the server does not send parts of this file; download it instead", self.name)
            size = int(span[1])
            if len(answer.content) != min(PAGE_BYTES, size - offset):
                raise requests.ConnectionError("the answer was cut short")
            return answer.content, size
