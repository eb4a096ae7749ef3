"""A loopback web server that simulates the limits and failures of static hosts."""

import gzip
import mimetypes
import threading
import time
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from fnmatch import fnmatch
from functools import lru_cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

_CONTENT_TYPES = {
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".wasm": "application/wasm",
    ".woff2": "font/woff2",
}
_CHUNK_SIZE_BYTES = 16_384
_TIMER_SLACK_SECONDS = 0.02  # keeps a late wake-up from lowering the throttled rate


@dataclass
class LoggedRequest:
    path: str  # relative to the served directory
    status: int
    byte_count: int = 0  # of the body, as sent so far
    time: float = field(default_factory=time.time)


@dataclass
class StaticServer:
    """A server's options, which may be changed while it runs, and its request log.

    Patterns are globs on the path relative to the directory, in which `*` also matches `/`.
    """

    directory: Path
    gzip: bool = False  # compress each response that gets smaller
    bandwidth_mbps: float | None = None  # shared by all connections
    prefix: str = "/"  # such as "/~kim/linear algebra/"
    max_age: int = 600  # of Cache-Control, in seconds
    headers: Mapping[str, str] = field(default_factory=dict)  # sent with every file
    types: Mapping[str, str] = field(default_factory=dict)  # Content-Type by suffix
    allowed_suffixes: Collection[str] | None = None  # others get 404, like IIS
    drop_hidden: bool = False  # 404 for names that start with _ or ., like GitHub Pages
    missing: Collection[str] = ()  # patterns that get 404
    truncated: Collection[str] = ()  # patterns whose files are served at half their size
    stalled: Collection[str] = ()  # patterns whose responses hang after half of the body

    url: str = field(default="", init=False)  # of the directory, with a trailing slash
    log: list[LoggedRequest] = field(default_factory=list, init=False)

    @property
    def bytes_sent(self) -> int:
        return sum(request.byte_count for request in self.log)

    def precompress_files(self) -> None:
        """Fill the gzip cache, so that compression is not part of a measurement."""
        for file in self.directory.rglob("*"):
            if file.is_file():
                _compress_gzip(file.read_bytes())

    def find_file(self, path: str) -> Path | None:
        """Return the file to serve for `path`, or None for a 404 response."""
        file = (self.directory / path).resolve()
        is_blocked = (
            _matches_any(path, self.missing)
            or (self.allowed_suffixes is not None and file.suffix not in self.allowed_suffixes)
            or (self.drop_hidden and any(part.startswith(("_", ".")) for part in path.split("/")))
        )
        is_available = file.is_relative_to(self.directory) and file.is_file()
        return file if is_available and not is_blocked else None

    def get_content_type(self, file: Path) -> str:
        content_type = {**_CONTENT_TYPES, **self.types}.get(file.suffix)
        return content_type or mimetypes.guess_file_type(file)[0] or "application/octet-stream"


def _matches_any(path: str, patterns: Collection[str]) -> bool:
    return any(fnmatch(path, pattern) for pattern in patterns)


@lru_cache(maxsize=2048)
def _compress_gzip(body: bytes) -> bytes:
    return gzip.compress(body, 6, mtime=0)


class _HTTPServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, options: StaticServer) -> None:
        super().__init__(("127.0.0.1", 0), _RequestHandler)
        self.options = options
        self.closing = threading.Event()
        self._throttle_lock = threading.Lock()
        self._next_send_time = 0.0

    def wait_for_bandwidth(self, byte_count: int) -> None:
        """Sleep until `byte_count` bytes would have been sent at `bandwidth_mbps`."""
        if self.options.bandwidth_mbps:
            with self._throttle_lock:
                start = max(self._next_send_time, time.monotonic() - _TIMER_SLACK_SECONDS)
                duration = byte_count * 8 / (self.options.bandwidth_mbps * 1e6)
                end = self._next_send_time = start + duration
            time.sleep(max(0.0, end - time.monotonic()))


class _RequestHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _HTTPServer

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def do_GET(self) -> None:
        options = self.server.options
        url_path = unquote(urlsplit(self.path).path)
        path = url_path.removeprefix(options.prefix)
        if url_path.endswith("/"):
            path += "index.html"
        file = options.find_file(path) if url_path.startswith(options.prefix) else None
        if file is None:
            self._send_headers(path, 404, {"Content-Length": "0"})
            return
        body = file.read_bytes()
        if _matches_any(path, options.truncated):
            body = body[: len(body) // 2]
        headers = {
            "Content-Type": options.get_content_type(file),
            "Cache-Control": f"max-age={options.max_age}",
            "ETag": f'"{zlib.crc32(body):x}"',
            **options.headers,
        }
        if self.headers["If-None-Match"] == headers["ETag"]:
            self._send_headers(path, 304, headers)
            return
        if options.gzip and len(_compress_gzip(body)) < 0.99 * len(body):
            body, headers["Content-Encoding"] = _compress_gzip(body), "gzip"
        request = self._send_headers(path, 200, {**headers, "Content-Length": str(len(body))})
        if _matches_any(path, options.stalled):
            self._send_body(request, body[: len(body) // 2])
            self.server.closing.wait()
            self.close_connection = True
        else:
            self._send_body(request, body)

    def _send_headers(self, path: str, status: int, headers: Mapping[str, str]) -> LoggedRequest:
        request = LoggedRequest(path, status)
        self.server.options.log.append(request)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        return request

    def _send_body(self, request: LoggedRequest, body: bytes) -> None:
        for start in range(0, len(body), _CHUNK_SIZE_BYTES):
            chunk = body[start : start + _CHUNK_SIZE_BYTES]
            self.server.wait_for_bandwidth(len(chunk))
            request.byte_count += len(chunk)
            self.wfile.write(chunk)


@contextmanager
def serve_directory(directory: Path, **options: Any) -> Iterator[StaticServer]:
    """Serve `directory` on a free loopback port. `options` are the fields of `StaticServer`."""
    server = StaticServer(Path(directory).resolve(), **options)
    with _HTTPServer(server) as http_server:
        server.url = f"http://127.0.0.1:{http_server.server_port}{quote(server.prefix)}"
        threading.Thread(target=http_server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            http_server.closing.set()
            http_server.shutdown()
