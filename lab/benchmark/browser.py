"""Chromium, and a plain static server on loopback, for measuring and testing the pages."""

import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
NO_CHROMIUM = "Chromium is not on the PATH, and CHROMIUM does not name it"
CAMERA_RATE = 30  # frames a second
SUB_PATH = "/some family/qwirkle/"


def find_chromium() -> str | None:
    names = [os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome", "chrome"]
    return next(filter(None, map(shutil.which, names)), None)


def as_camera(video: Path) -> list[str]:
    """Flags with which the browser's camera plays a file of JPEGs, at `CAMERA_RATE`."""
    return [
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-video-capture={video}",
    ]


class StaticHost:
    """Serves a folder under a sub-path, and nothing else."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.withheld: set[str] = set()  # files that it pretends not to have
        self.stalled: set[str] = set()  # files that it sends only once `released` is set
        self.released = threading.Event()
        self.sent: list[str] = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, self))
        self.url = f"http://127.0.0.1:{self._server.server_port}{SUB_PATH.replace(' ', '%20')}"
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    def stop(self) -> None:
        self.released.set()
        self._server.shutdown()
        self._server.server_close()


class _Handler(SimpleHTTPRequestHandler):
    def __init__(self, host: StaticHost, *connection: object) -> None:
        self._host = host
        super().__init__(*connection, directory=str(host.folder))  # type: ignore[arg-type]

    def do_GET(self) -> None:
        before, _, path = self.path.partition(SUB_PATH.replace(" ", "%20"))
        name = path.partition("?")[0]
        if name in self._host.stalled:
            self._host.released.wait()
        if before or name in self._host.withheld:
            self.send_error(404)
            return
        self._host.sent.append(name)
        self.path = f"/{path}"
        super().do_GET()

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def hosting(folder: Path) -> Iterator[StaticHost]:
    host = StaticHost(folder)
    try:
        yield host
    finally:
        host.stop()
