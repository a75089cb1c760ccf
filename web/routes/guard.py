"""Keeps other web sites from using or reading the server through a player's browser."""

import re
import secrets
from collections.abc import Callable
from ipaddress import ip_address

from flask import Flask, Response, g, request

from scorer.messages import Message, Refusal

LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
FORWARDED = ("forwarded", "x-forwarded-", "x-real-ip", "via")  # how the headers of a proxy begin
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",  # or a browser looks up the host of a link that nobody has tapped
}


class Forbidden(Refusal):
    pass


def style_nonce() -> str:
    """Lets this one answer carry a style sheet of its own."""
    g.nonce = secrets.token_urlsafe()
    return str(g.nonce)


def from_loopback() -> bool:
    return ip_address(request.remote_addr or "0.0.0.0").is_loopback


def from_this_computer() -> bool:
    """Whether it came straight to the plain port, which the network cannot reach: not through a proxy."""
    proxied = any(name.lower().startswith(FORWARDED) for name, _ in request.headers)
    return from_loopback() and not request.is_secure and _host_name() in LOOPBACK and not proxied


def _host_name() -> str:
    return re.sub(r":\d+$", "", request.host.lower())


def admit_own_pages(app: Flask, by_address: Callable[[], bool]) -> None:
    """While `by_address` says so, it also admits a numeric host, which no other site can be."""

    @app.before_request
    def refuse_other_sites() -> None:
        # A site can point its own name at this computer; then only the Host header gives it away.
        host = _host_name()
        if host not in LOOPBACK and not (by_address() and re.fullmatch(r"[0-9]+(\.[0-9]+){3}", host)):
            raise Forbidden(Message("Open the address that the program printed when it started."))
        foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        a_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
        if request.origin not in (None, f"{request.scheme}://{request.host}") or (foreign and not a_link):
            raise Forbidden(Message("Other web sites may not use this server."))


def add_policy(app: Flask, framed: bool) -> None:
    """`framed` lets a page of the same site show these in a frame."""

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        if framed:
            response.content_security_policy.frame_ancestors = "'self'"
        if "holds_pictures" in g:
            response.content_security_policy.img_src = "data:"
        if "nonce" in g:
            response.content_security_policy.style_src = f"'nonce-{g.nonce}'"
        response.headers.setdefault("Cache-Control", "no-store")
        return response
