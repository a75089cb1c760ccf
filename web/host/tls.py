"""The HTTPS port, which also answers someone who left out the "https://"."""

import socket
import ssl
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any
from urllib.parse import quote

from cheroot.server import HTTPConnection
from cheroot.ssl.builtin import BuiltinSSLAdapter


class DeferredHandshakeTls(BuiltinSSLAdapter):
    """Shakes hands in the worker's thread. In the accepting one, a silent client would hold up all others."""

    def __init__(self, certificate: Path) -> None:
        super().__init__(str(certificate), str(certificate))
        self.context.minimum_version = ssl.TLSVersion.TLSv1_2

    def wrap(self, sock: socket.socket) -> tuple[socket.socket, dict[str, Any]]:
        wrapped = self.context.wrap_socket(sock, server_side=True, do_handshake_on_connect=False)
        return wrapped, {"wsgi.url_scheme": "https", "HTTPS": "on"}


class TlsOrRedirect(HTTPConnection):
    """Plain HTTP gets a redirect, and never reaches the app."""

    _secure = False

    def communicate(self) -> bool:
        if not self._secure:
            with suppress(OSError):  # the client has gone, or says nothing
                self._secure = self._awaits_handshake()
        serve: Callable[[], bool] = super().communicate  # cheroot gives it no types
        return self._secure and serve()

    def _awaits_handshake(self) -> bool:
        with socket.fromfd(self.socket.fileno(), self.socket.family, self.socket.type) as plain:
            plain.settimeout(self.socket.gettimeout())
            if not plain.recv(1, socket.MSG_PEEK).isalpha():  # a request begins with its method's name
                return True
            _Redirect(plain, plain.getpeername(), self.server)
            return False


class _Redirect(BaseHTTPRequestHandler):
    def redirect(self) -> None:
        # To the address that was reached, whatever host the request names. Not for good: a browser would
        # remember that, and without --lan this port is plain HTTP.
        address, port = self.connection.getsockname()
        path = quote(self.path, safe="/?&=%", encoding="latin-1") if self.path.startswith("/") else "/"
        self.send_response(HTTPStatus.TEMPORARY_REDIRECT)
        self.send_header("Location", f"https://{address}:{port}{path}")
        self.send_header("Content-Length", "0")
        self.end_headers()

    do_GET = do_HEAD = do_POST = do_DELETE = redirect

    def log_message(self, format: str, *args: Any) -> None:
        """Nothing is logged, because the address may hold the pairing token."""
