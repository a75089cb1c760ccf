"""A browser whose memory can be measured: Playwright can let go of it, and take it up again.

While a debugger is attached, the tab keeps a copy of every file and answer that it has fetched. That is about
100 MB, and more with each game. A player's tab holds none of it.
"""

import json
import subprocess
import time
from pathlib import Path

import click
from playwright.sync_api import Playwright

from lab.benchmark.browser import QUIET
from lab.benchmark.phone_tab import PATIENCE, VIEWPORT, Phone, ask, chromium_path

HEADLESS = ["--headless", "--no-sandbox", "--accept-lang=en", "--remote-debugging-port=0"]
COLLECT = json.dumps({"id": 1, "method": "HeapProfiler.collectGarbage"})
RETURNED_AFTER = 5  # seconds, in which freed memory goes back to the system


class MeasuredPhone(Phone):
    """Its `page` is another object after each `collect_garbage`."""

    def __init__(self, playwright: Playwright, profile: Path, *flags: str) -> None:
        self._playwright, self._profile = playwright, profile
        self._port_file = profile / "DevToolsActivePort"
        self._port_file.unlink(missing_ok=True)
        window = f"--window-size={VIEWPORT['width']},{VIEWPORT['height']}"
        words = [*QUIET, *HEADLESS, *flags, window, f"--user-data-dir={profile}", "about:blank"]
        self._process = subprocess.Popen([chromium_path(), *words], stderr=subprocess.DEVNULL)
        while not (self._port_file.exists() and self._port_file.read_text()):
            if self._process.poll() is not None:
                raise click.ClickException(f"Chromium has ended with status {self._process.returncode}.")
            time.sleep(0.1)
        self._attach()

    def close(self) -> None:
        self._browser.new_browser_cdp_session().send("Browser.close")
        self._process.wait()

    def load_camera_parts(self) -> None:
        """Now, so that the debugger's copies of them are in no figure."""
        ask(self.page, "app/ui/photos/ready")
        self.collect_garbage()

    def collect_garbage(self) -> float:
        """Returns the tab's own megabytes that are left."""
        # Playwright does not list a worker that was running before it came.
        tools = self._browser.new_browser_cdp_session()
        for target in tools.send("Target.getTargets")["targetInfos"]:
            if target["type"] in ("page", "worker"):
                session = tools.send("Target.attachToTarget", {"targetId": target["targetId"]})
                tools.send("Target.sendMessageToTarget", {**session, "message": COLLECT})
        self.page.wait_for_timeout(2000)
        self._browser.close()  # which only detaches
        time.sleep(RETURNED_AFTER)
        left, _ = self.memory()
        self._attach()
        return left

    def _attach(self) -> None:
        port = self._port_file.read_text().split()[0]
        self._browser = self._playwright.chromium.connect_over_cdp(f"http://127.0.0.1:{port}")
        self.context = self._browser.contexts[0]
        self.context.set_default_timeout(PATIENCE)
        self.page = self.context.pages[0]
