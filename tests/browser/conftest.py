import os
import shutil
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from cli.site.building import build
from lab.benchmark.browser import NO_CHROMIUM, QUIET, find_chromium, hosting
from lab.benchmark.phone_tab import app_in, visit
from tests.browser.phone_edition import OnDevice, Visited
from web.host.server import serving

SCREENS = {
    "phone": {"viewport": {"width": 360, "height": 680}, "has_touch": True, "is_mobile": True},
    "laptop": {"viewport": {"width": 1366, "height": 768}},
}
PATIENCE = 60_000  # milliseconds; a busy machine needs that to start Python in a page


def pytest_generate_tests(metafunc):
    """A test marked `everywhere` runs on a laptop, and on the phone edition with its file server stopped."""
    everywhere = metafunc.definition.get_closest_marker("everywhere")
    if "page" in metafunc.fixturenames:
        phone = ("offline" if everywhere else "computer", "phone")
        metafunc.parametrize(("edition", "size"), [("computer", "laptop"), phone])
    elif everywhere:
        metafunc.parametrize("edition", ["computer", "offline"])


@pytest.fixture
def edition():
    return "computer"


@pytest.fixture(scope="session")
def playwright():
    if not find_chromium():
        pytest.skip(NO_CHROMIUM)
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def chromium(playwright):
    return lambda *flags: playwright.chromium.launch(executable_path=find_chromium(), args=[*QUIET, *flags])


@pytest.fixture(scope="package")
def browser(chromium):
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The phone edition's files, built once for all processes of a run."""
    if "QWIRKLE_SITE" in os.environ:
        return Path(os.environ["QWIRKLE_SITE"])
    if not shutil.which("npm"):
        pytest.skip("the phone edition is built with npm, which is not on the PATH")
    run = tmp_path_factory.getbasetemp()
    folder = (run.parent if "PYTEST_XDIST_WORKER" in os.environ else run) / "site"
    with FileLock(f"{folder}.lock"):
        if not (folder / "service-worker.js").exists():
            build(folder)
    return folder


@pytest.fixture(scope="package")
def visited(browser, site):
    """A browser's profile that has been to the site."""
    with ExitStack() as stack:

        @cache
        def profile(edition):
            host = stack.enter_context(hosting(site))
            context = stack.enter_context(browser.new_context(locale="en", **SCREENS["phone"]))
            context.set_default_timeout(PATIENCE)
            visit(tab := context.new_page(), host.url)
            if edition == "site":
                return Visited(context, host.url, tab)
            tab.close()  # Python has to start without the server, too
            host.stop()
            return Visited(context, host.url)

        yield profile


@pytest.fixture
def server(edition, tmp_path):
    if edition != "computer":
        yield OnDevice()
        return
    with serving(tmp_path / "data") as running:
        yield running


@pytest.fixture
def device(request, browser, server, edition):
    """Opens a page on a new device, which in the phone edition is another tab of the same one.

    A script error or a breach of the security policy fails the test.
    """
    errors, visited = [], None if edition == "computer" else request.getfixturevalue("visited")
    listeners = {
        "pageerror": lambda error: errors.append(error),
        "console": lambda message: "Security Policy" in message.text and errors.append(message.text),
    }

    def watched(page):
        page.set_default_timeout(PATIENCE)
        for event, listener in listeners.items():
            page.on(event, listener)
            stack.callback(page.remove_listener, event, listener)
        return page

    def open_page(screen, **options):
        options = {"locale": "en", **SCREENS[screen], **options}
        return watched(stack.enter_context(browser.new_context(base_url=server.url, **options)).new_page())

    def open_tab(screen, locale="en"):
        profile = visited(edition)
        tab, framed = stack.enter_context(profile.tab(locale, first=not server.tabs))
        server.tabs.append(watched(tab))
        tab.set_viewport_size(SCREENS[screen]["viewport"])
        if frame := tab.frame("app"):
            frame.goto(f"{profile.url}app/")
        else:
            tab.goto(profile.url)
        app_in(tab).locator("#new-game").wait_for()
        return framed

    with ExitStack() as stack:
        yield open_tab if visited else open_page
    assert errors == []


@pytest.fixture
def page(device, size):
    return device(size)


@pytest.fixture
def phone(device):
    return device("phone")


@pytest.fixture
def laptop(device):
    return device("laptop")
