"""Keeps other web sites from using or reading the server through a player's browser."""

import re
from collections.abc import Collection

from flask import Flask, Response, request

from scorer.messages import Message, Refusal

LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Forbidden(Refusal):
    pass


def install(app: Flask, hosts: Collection[str]) -> None:
    @app.before_request
    def refuse_other_sites() -> None:
        # A site can point its own name at this computer; then only the Host header gives it away.
        if re.sub(r":\d+$", "", request.host.lower()) not in hosts:
            raise Forbidden(Message("Open the address that the program printed when it started."))
        foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        a_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
        if request.origin not in (None, f"{request.scheme}://{request.host}") or (foreign and not a_link):
            raise Forbidden(Message("Other web sites may not use this server."))

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response
