"""`qwirkle serve`: the score pad's page and the HTTP interface."""

import signal
import threading
import time
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click
from platformdirs import user_data_path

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
def command(port: int, data: Path, no_browser: bool) -> None:
    """Start the score pad and open it in the browser."""
    from web.server import serving  # here, so that `--help` need not load Flask

    with until_stopped(), serving(data, port) as running:
        announce(running.url, no_browser)
        wait_forever()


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
