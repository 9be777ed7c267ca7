"""The preview server. It serves a site that is held in memory, so no request can reach a file."""

import errno
import html
import mimetypes
import sys
import threading
import time
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import TCPServer
from typing import Any
from urllib.parse import unquote

from stepcheck.checks.core import settings

_HOST = "127.0.0.1"
_PORTS = range(8000, 8020)
_WAIT_SECONDS = 10  # how long a browser's question "is there a new version?" is held
_BLANK = b'<!doctype html><html lang="en"><title>stepcheck</title><body></body>'
_BANNER = (
    '<pre role="status" style="position: fixed; inset: auto 0 0; max-height: 50vh; overflow: auto; z-index: 99; '
    'margin: 0; padding: 1em; white-space: pre-wrap; background: #222; color: #fff">{}</pre>'
)


class Preview(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, port: int) -> None:
        super().__init__((_HOST, port), _Handler)
        self.url = f"http://{_HOST}:{self.server_address[1]}/"
        self._changed = threading.Condition()
        self.files: dict[str, bytes] = {}
        self._notice = "Checking…"
        self._version = str(time.time_ns())

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer's own would look the host's name up, which can take seconds

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a closed tab
            super().handle_error(request, client_address)

    def show(self, files: dict[str, bytes], notice: str = "") -> None:
        """Serve this site, with the notice on each of its pages."""
        with self._changed:
            if (files, notice) != (self.files, self._notice):
                self.files, self._notice, self._version = files, notice, str(time.time_ns())
                self._changed.notify_all()

    def version_after(self, known: str) -> str:
        """The site's version, as soon as it is another than the known one, or after a while."""
        with self._changed:
            self._changed.wait_for(lambda: self._version != known, _WAIT_SECONDS)
            return self._version

    def content(self, name: str) -> tuple[HTTPStatus, str, bytes]:
        """The status, media type and body for a file. A page gains the notice and the script that reloads it."""
        with self._changed:
            files, notice, version = self.files, self._notice, self._version
        kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
        if name in files and kind != "text/html":
            return HTTPStatus.OK, kind, files[name]
        status = HTTPStatus.OK if notice or name in files else HTTPStatus.NOT_FOUND
        page = files.get(name) or _BLANK
        message = notice or ("" if name in files else "There is no such page.")
        extra = _BANNER.format(html.escape(message)) if message else ""
        extra += f'<script src="/.stepcheck/preview.js" data-version="{version}"></script></body>'
        return status, "text/html", extra.encode(errors="replace").join(page.rsplit(b"</body>", 1))


class _Handler(BaseHTTPRequestHandler):
    server: Preview

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        # Another site can point its own name at this machine. Its requests then carry that name.
        if self.headers.get("Host", _HOST).rsplit(":", 1)[0].lower() not in (_HOST, "localhost"):
            self._reply(HTTPStatus.FORBIDDEN, "text/plain", f"Use {self.server.url}".encode())
        elif path == "/.stepcheck/version":
            self._reply(HTTPStatus.OK, "text/plain", self.server.version_after(query.removeprefix("after=")).encode())
        elif path == "/.stepcheck/preview.js":
            self._reply(HTTPStatus.OK, "text/javascript", Path(__file__).with_name("preview.js").read_bytes())
        else:
            name = unquote(path).removeprefix("/")
            self._reply(*self.server.content(name + "index.html" if path.endswith("/") else name))

    do_HEAD = do_GET

    def _reply(self, status: HTTPStatus, kind: str, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8" if kind.startswith("text/") else kind)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal is for diagnostics."""


def start(port: int | None) -> Preview:
    """A running server on that port, or else on the first usual one that is free."""
    for candidate in _PORTS if port is None else [port]:
        try:
            preview = Preview(candidate)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise
        else:
            threading.Thread(target=preview.serve_forever, args=(0.1,), daemon=True).start()
            return preview
    raise settings.UsageError(f"port {candidate} is in use: choose another with --port")
