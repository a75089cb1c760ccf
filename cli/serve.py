"""`qwirkle serve`: the score pad's page and the HTTP interface."""

import signal
import sys
import threading
import time
import webbrowser
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import click
from platformdirs import user_data_path

from cli.errors import printable

PORT = 8036


@click.command("serve")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=PORT, show_default=True, help="0 takes a free one."
)
@click.option(
    "--data",
    type=click.Path(path_type=Path),
    default=user_data_path("qwirkle", appauthor=False),
    show_default=True,
    metavar="DIR",
    help="Where the games are kept.",
)
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
@click.option(
    "--camera",
    metavar="N|URL|FILE",
    help="Watch the table with a webcam (0 is the first), an MJPEG or RTSP stream, or a video.",
)
@click.option(
    "--lan",
    is_flag=True,
    help="Allow phones from the start: paired devices on the same network join, over HTTPS.",
)
def command(port: int, data: Path, no_browser: bool, camera: str | None, lan: bool) -> None:
    """Start the score pad and open it in the browser."""
    # Imported here, so that `--help` need not load Flask.
    from web.host.awake import system_awake
    from web.host.feed import parse_source
    from web.host.server import serving

    source = None if camera is None else parse_source(camera)
    with until_stopped(), serving(data, port, source, lan, system_awake) as running:
        if network := running.phones.lan:
            invite(network.invitations[0], network.urls, network.pairing.code())
        if (feed := running.followers.feed) and (trouble := feed.trouble):
            click.echo(printable(f"{trouble} The camera will be used as soon as it works."), err=True)
        announce(running.url, no_browser)
        wait_forever()


def invite(invitation: str, urls: Sequence[str], code: str) -> None:
    import segno

    # The larger form needs no block characters: it is made of spaces in reversed colours.
    segno.make(invitation).terminal(sys.stdout, border=2, compact=can_print("▀▄█"))
    sys.stdout.flush()
    click.echo(f"Scan this with a phone, or open {urls[0]} and type the code {code[:3]} {code[3:]}.")
    if urls[1:]:
        click.echo(f"If that address does not answer, try: {', '.join(urls[1:])}")
    click.echo("The browser will warn once about the certificate, which this computer made itself: go on.")


def can_print(text: str) -> bool:
    return text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding) == text


def announce(url: str, no_browser: bool) -> None:
    click.echo(f"The score pad is at {url} (Ctrl+C stops it)")
    if not no_browser:
        # A text browser would hold the thread that opens it.
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()


@contextmanager
def until_stopped() -> Iterator[None]:
    """Makes Ctrl+C, or the system's request to stop, an orderly end of the block."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield


def wait_forever() -> None:
    while True:
        time.sleep(3600)  # on Windows, Ctrl+C breaks a sleep but not a wait for a lock
