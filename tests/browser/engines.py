"""One tab in each of three browser engines, with a profile on the disk, and what a test asks of it.

Playwright drives only its own builds of Firefox and WebKit, so those of the system are driven by Selenium.
"""

import os
import shutil
import subprocess
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import Error

from lab.benchmark.phone_tab import Phone, app_in

WIDTH, HEIGHT = 360, 680
PATIENCE = 180  # seconds; on a busy machine, WebKit needs a minute to start Python
SYSTEM_PYTHON = "/usr/bin/python3"  # which has the system's GTK
FIREFOX_SETTINGS = {"intl.accept_languages": "en", "dom.ipc.processPrelaunch.enabled": False}
WITHOUT_A_GRAPHICS_CARD = {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "WEBKIT_DISABLE_DMABUF_RENDERER": "1"}
# A script is an expression. `app` is the frame's window, `$` and `$$` look in it, `given` is the argument.
SCRIPT = """async (given) => {
  const app = document.querySelector("iframe")?.contentWindow;
  const $$ = (selector) =>
    [...(app?.document.querySelectorAll(selector) ?? [])].filter((one) => one.getClientRects().length);
  const $ = (selector) => $$(selector)[0];
  return (%s) ?? null;
}"""
TEXTS = "$$(given).map((one) => one.textContent.trim())"
ALL_TEXT = "[document, app.document].map((page) => page.body.innerText)"
IS_LOADED = "!document.querySelector('iframe').hidden && app.document.readyState === 'complete'"


class Tab:
    """What is the same in all engines. Selectors are for the app in the frame."""

    def run(self, script, given=None):
        return self._evaluate(SCRIPT % script, given)

    def until(self, script, given=None, wanted=True):
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                found = self.run(script, given)
            except self.Interrupted as error:  # the page was being replaced
                found = error
            if found == wanted:
                return
            assert time.monotonic() < deadline, (script, given, found, self.run(ALL_TEXT))
            time.sleep(0.25)

    def expect(self, selector, *texts):
        """On a loaded page, whose address the shell has followed. Without texts, only that it shows."""
        if texts:
            self.until(f"{IS_LOADED} && {TEXTS}", selector, [str(text) for text in texts])
        else:
            self.until(f"{IS_LOADED} && Boolean($(given))", selector)

    def tap(self, selector):
        self.expect(selector)
        self.run("$(given).scrollIntoView({ block: 'center' })", selector)
        self._click(selector)

    def fill(self, selector, value):
        """With a text, or a list of files."""
        self.expect(selector)
        self._fill(selector, value)


class PlaywrightTab(Tab):
    Interrupted = Error

    def __init__(self, page):
        self._page = page

    def open(self, url):
        self._page.goto(url)

    def reload(self):
        self._page.reload()

    def _evaluate(self, function, given):
        return self._page.evaluate(function, given)

    def _click(self, selector):
        app_in(self._page).locator(selector).filter(visible=True).first.click()

    def _fill(self, selector, value):
        field = app_in(self._page).locator(selector)
        (field.fill if isinstance(value, str) else field.set_input_files)(value)


class SeleniumTab(Tab):
    def __init__(self, driver):
        from selenium.common import exceptions

        self.Interrupted, self._Redrawn = (
            exceptions.WebDriverException,
            exceptions.StaleElementReferenceException,
        )
        self._driver = driver
        driver.set_script_timeout(PATIENCE)

    def open(self, url):
        self._driver.get(url)

    def reload(self):
        self._driver.refresh()

    def _evaluate(self, function, given):
        return self._driver.execute_script(f"return ({function})(arguments[0])", given)

    def _click(self, selector):
        try:
            with self._found(selector) as element:
                element.click()
        except self._Redrawn:
            self.tap(selector)

    def _fill(self, selector, value):
        with self._found(selector) as element:
            element.send_keys(value if isinstance(value, str) else "\n".join(map(str, value)))

    @contextmanager
    def _found(self, selector):
        place = self.run("[...app.document.querySelectorAll(given)].indexOf($(given))", selector)
        self._driver.switch_to.frame(0)
        try:
            yield self._driver.find_elements("css selector", selector)[place]
        finally:
            self._driver.switch_to.default_content()


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"{names[0]} is not on the PATH; docs/phone.md says what to install")


@contextmanager
def chromium(request, profile):
    with closing(Phone(request.getfixturevalue("playwright"), profile)) as phone:
        yield PlaywrightTab(phone.page)


@contextmanager
def firefox(request, profile):
    webdriver = pytest.importorskip("selenium.webdriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox", "firefox-esr")
    profile.mkdir(exist_ok=True)
    for word in ("-headless", "-profile", str(profile)):
        options.add_argument(word)
    for name, value in FIREFOX_SETTINGS.items():
        options.set_preference(name, value)
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        driver.set_window_size(500, HEIGHT + 100)  # it makes none narrower
        yield SeleniumTab(driver)


@contextmanager
def webkit(request, profile):
    webdriver = pytest.importorskip("selenium.webdriver")
    from selenium.webdriver.remote.file_detector import UselessFileDetector

    server = program("WebKitWebDriver")
    has_gtk = [program(SYSTEM_PYTHON), "-c", "import gi; gi.require_version('WebKit2', '4.1')"]
    if subprocess.run(has_gtk, capture_output=True).returncode:
        pytest.skip("the system's Python lacks WebKitGTK; docs/phone.md says what to install")
    options = webdriver.WebKitGTKOptions()
    options.set_capability("browserName", "window")
    options.binary_location = SYSTEM_PYTHON
    for word in (Path(__file__).with_name("webkit_window.py"), profile, WIDTH, HEIGHT):
        options.add_argument(str(word))
    with ExitStack() as stack:
        display = stack.enter_context(screen())
        service = webdriver.WebKitGTKService(
            server, env={**os.environ, **WITHOUT_A_GRAPHICS_CARD, "DISPLAY": display}
        )
        service.start()
        stack.callback(service.stop)
        driver = stack.enter_context(
            webdriver.Remote(service.service_url, options=options, file_detector=UselessFileDetector())
        )
        tab = SeleniumTab(driver)
        tab.display = display  # WebKit's own screenshot hangs; `PIL.ImageGrab` can take this
        yield tab


@contextmanager
def screen():
    """An X screen that nobody sees. Yields its name."""
    words = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


ENGINES = {"chromium": chromium, "firefox": firefox, "webkit": webkit}
