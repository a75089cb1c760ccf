import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from web.host.server import serving

SCREENS = {
    "phone": {"viewport": {"width": 360, "height": 680}, "has_touch": True, "is_mobile": True},
    "laptop": {"viewport": {"width": 1366, "height": 768}},
}
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
PATIENCE = 20_000  # milliseconds


@pytest.fixture(scope="package")
def chromium():
    names = [os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome", "chrome"]
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("Chromium is not on the PATH, and CHROMIUM does not name it")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield lambda *flags: playwright.chromium.launch(executable_path=path, args=[*QUIET, *flags])


@pytest.fixture(scope="package")
def browser(chromium):
    with chromium() as launched:
        yield launched


@pytest.fixture
def server(tmp_path):
    with serving(tmp_path / "data") as running:
        yield running


@pytest.fixture
def device(browser, server):
    """Opens a page on a new device. A script error or a breach of the security policy fails the test."""
    contexts, errors = [], []

    def open_page(screen, **options):
        contexts.append(
            browser.new_context(base_url=server.url, **{"locale": "en", **SCREENS[screen], **options})
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", errors.append)
        page.on("console", lambda message: "Security Policy" in message.text and errors.append(message.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture(params=SCREENS)
def page(request, device):
    return device(request.param)


@pytest.fixture
def phone(device):
    return device("phone")


@pytest.fixture
def laptop(device):
    return device("laptop")
