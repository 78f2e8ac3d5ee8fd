"""A file server on this machine's loopback address, with ranges, and faults to order."""

import os
import re
import threading
from collections import defaultdict
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from unittest.mock import patch
from urllib.parse import unquote, urlsplit


@dataclass(frozen=True)
class Cut:
    """Drop the connection after this many bytes of the body."""

    after: int


class Loopback:
    """Serves `folder` at `url` within a `with` block.

    `faults[name]` lists what the next requests for the file of that name get: an HTTP status, or a `Cut`.
    `requests` holds each request's file name and first byte.
    """

    def __init__(self, folder, ranges=True, stamps=True):
        self.folder, self.ranges, self.stamps = Path(folder), ranges, stamps
        self.faults = defaultdict(list)
        self.requests = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.loopback = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self._past_any_proxy = patch.dict(os.environ, no_proxy="127.0.0.1")

    def __enter__(self):
        self._past_any_proxy.start()
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        self._past_any_proxy.stop()

    def offsets(self, name):
        return [offset for requested, offset in self.requests if requested == name]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server.loopback
        path = server.folder / unquote(urlsplit(self.path).path).lstrip("/")
        span = server.ranges and re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", ""))
        first = int(span[1]) if span else 0
        server.requests.append((path.name, first))
        fault = server.faults[path.name].pop(0) if server.faults[path.name] else None
        if isinstance(fault, int) or not path.is_file():
            self.send_error(fault or 404)
            return
        status = path.stat()
        if span and first >= status.st_size:
            self.send_error(416)
            return
        end = min(int(span[2]) + 1, status.st_size) if span and span[2] else status.st_size

        self.send_response(206 if span else 200)
        self.send_header("Content-Length", str(end - first))
        if span:
            self.send_header("Content-Range", f"bytes {first}-{end - 1}/{status.st_size}")
        if server.stamps:
            self.send_header("ETag", f'"{status.st_mtime_ns}"')
        self.end_headers()
        with path.open("rb") as file:
            file.seek(first)
            body = file.read(min(end - first, fault.after) if fault else end - first)
        try:
            self.wfile.write(body)
        except ConnectionError:  # a client may hang up once it has seen the headers
            self.close_connection = True

    def log_message(self, *_):
        pass
