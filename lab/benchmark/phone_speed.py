"""How fast the phone edition starts and reads, each beside its yardstick and in turn with it."""

import statistics
import time
from collections.abc import Callable
from pathlib import Path

import cv2
from playwright.sync_api import Page

from cli.site.building import PYODIDE
from cli.site.packages import fetch
from cli.site.publishing import write
from lab.benchmark.browser import hosting
from lab.benchmark.phone_tab import app_in
from lab.render.games import play_out, table_for, with_board
from lab.render.scene import shoot
from vision.images.photos import decode, to_jpeg
from vision.read.model import load_model
from vision.read.reader import read

STARTS, READS, WARM_UP = 5, 25, 2
BARE = b"""<script type="module">
import { loadPyodide } from "./pyodide.mjs";
document.body.innerHTML = `<p>${(await loadPyodide()).runPython("1 + 1")}</p>`;
</script><body>"""
LOAD = """async (bytes) => {
  const { pictureIn } = await import("./shell/pictures.js");
  python.globals.set("picture", await pictureIn(new Uint8Array(bytes), "image/jpeg"));
  python.runPython(`
import time
from vision.read.reader import read
from web.phone.browser import Browser
host = Browser(None)
host.picture = picture
photo = host.decode(b"decoded", 10**8)
`);
}"""
READ = "start = time.perf_counter(); read(photo, host.model()); time.perf_counter() - start"


def in_turn(times: int, *measures: Callable[[], float]) -> list[float]:
    """The median of each."""
    rounds = [[measure() for measure in measures] for _ in range(WARM_UP + times)]
    return [statistics.median(taken) for taken in zip(*rounds[WARM_UP:], strict=True)]


def later_start(page: Page, url: str, scratch: Path) -> list[float]:
    """Seconds until the first screen shows, and until Pyodide as it comes has added 1 and 1."""
    scratch.mkdir()
    write(fetch(scratch)["pyodide"].read(*PYODIDE) | {"index.html": BARE}, scratch / "bare")

    def until(address: str, shown: Callable[[], None]) -> float:
        page.goto("about:blank")
        time.sleep(1)
        start = time.perf_counter()
        page.goto(address, wait_until="commit")
        shown()
        return time.perf_counter() - start

    def poll(condition: str) -> Callable[[], None]:
        """Playwright's own waiting looks only twice a second."""
        script = f"async () => {{ while (!({condition})) await new Promise((go) => setTimeout(go, 10)); }}"
        return lambda: page.evaluate(script)

    with hosting(scratch / "bare") as bare:
        times = in_turn(
            STARTS,
            lambda: until(url, poll("document.querySelector('iframe')?.hidden === false")),
            lambda: until(bare.url, poll("document.querySelector('p')")),
        )
    page.goto(url)
    app_in(page).locator("#new-game").wait_for()
    return times


def rendered_frame(turns: int) -> bytes:
    board, whole = (play_out(1, count).board for count in (turns, 99))
    return to_jpeg(shoot(with_board(table_for(whole, (1280, 960), 1), board)).photo, 90)


def full_read(page: Page, jpeg: bytes) -> tuple[int, float, float]:
    """The tiles in the picture, and the seconds to read it in the page and on one thread here."""
    photo, threads = decode(jpeg), cv2.getNumThreads()
    page.evaluate(LOAD, list(jpeg))

    def natively() -> float:
        start = time.perf_counter()
        read(photo, load_model())
        return time.perf_counter() - start

    cv2.setNumThreads(1)
    there, here = in_turn(READS, lambda: page.evaluate("(code) => python.runPython(code)", READ), natively)
    cv2.setNumThreads(threads)
    return page.evaluate("python.runPython('len(read(photo, host.model()).board)')"), there, here
