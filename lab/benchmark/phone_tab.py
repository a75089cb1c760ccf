"""The phone edition in a browser of its own, with a profile on the disk as a phone has."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import click
import psutil
from playwright.sync_api import FrameLocator, Page, Playwright, ViewportSize

from lab.benchmark.browser import NO_CHROMIUM, QUIET, find_chromium

PATIENCE = 120_000  # milliseconds
VIEWPORT = ViewportSize(width=360, height=680)
SLICE = 0.01  # seconds for which a slowed tab runs, and then stands still
ASK = """async ([path, body]) => {
  const response = await fetch(path, body === null ? {} : { method: "POST", body: JSON.stringify(body) });
  return [response.status, await response.json()];
}"""
# A second Python, for running code of one's own. Any file of the site can be its page.
START_PYTHON = """async () => {
  const { startPython, addCameraParts } = await import("./shell/python.js");
  await addCameraParts((window.python = await startPython()));
}"""


def ask(page: Page, path: str, body: object = None) -> Any:
    """The answer to the page's own fetch: a GET, or with a body a POST."""
    status, answer = page.evaluate(ASK, [path, body])
    if status >= 400:
        raise click.ClickException(f"{path}: {answer['error']}")
    return answer


def app_in(page: Page) -> FrameLocator:
    return page.frame_locator("iframe")


def visit(page: Page, url: str) -> None:
    """Until all of the site is on the device."""
    page.goto(url)
    app_in(page).locator("[data-stocked]").wait_for()


def start_python(page: Page, url: str) -> None:
    """After a visit."""
    page.goto(f"{url}manifest.json")
    page.evaluate(START_PYTHON)


def chromium_path() -> str:
    if path := find_chromium():
        return path
    raise click.ClickException(f"{NO_CHROMIUM}.")


class Phone:
    def __init__(self, playwright: Playwright, profile: Path, *flags: str) -> None:
        self._profile = profile
        self.context = playwright.chromium.launch_persistent_context(
            profile,
            executable_path=chromium_path(),
            args=[*QUIET, *flags],
            locale="en",
            viewport=VIEWPORT,
        )
        self.context.set_default_timeout(PATIENCE)
        self.page = self.context.pages[0]

    def close(self) -> None:
        self.context.close()

    def kill(self) -> None:
        """With no chance to save anything."""
        for process in (processes := self._processes()):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(processes, timeout=2)

    def tab(self) -> psutil.Process:
        """The process that holds the page and its Python."""
        drawing = [one for one in self._processes() if "--type=renderer" in _words(one)]
        return max(drawing, key=lambda one: one.memory_info().rss)

    def memory(self) -> tuple[float, float]:
        """The tab's own megabytes, and those with the browser's code and the caches that it may drop."""
        used = self.tab().memory_info()
        return (used.rss - getattr(used, "shared", 0)) / 1e6, used.rss / 1e6

    def processor_time(self) -> float:
        """The seconds that all of the browser's processes have used, with those that have ended."""
        seconds = 0.0
        for process in self._processes():
            with suppress(psutil.NoSuchProcess):
                seconds += sum(process.cpu_times()[:4])  # user and system, its own and its children's
        return seconds

    @contextmanager
    def at_half_speed(self) -> Iterator[None]:
        """Stops the tab half of the time. The browser's own throttle would leave out its workers."""
        tab, done = self.tab(), threading.Event()

        def brake() -> None:
            while not done.is_set():
                began = time.perf_counter()
                time.sleep(SLICE)
                ran = time.perf_counter() - began
                tab.suspend()
                time.sleep(ran)
                tab.resume()

        (thread := threading.Thread(target=brake)).start()
        try:
            yield
        finally:
            done.set()
            thread.join()

    def _processes(self) -> list[psutil.Process]:
        own = psutil.Process().children(recursive=True)
        first = next(one for one in own if f"--user-data-dir={self._profile}" in _words(one))
        return [first, *first.children(recursive=True)]


def _words(process: psutil.Process) -> str:
    try:
        return " ".join(process.cmdline())
    except psutil.NoSuchProcess:
        return ""
