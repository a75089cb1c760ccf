"""The phone edition, dressed so that a test of the computer's pages can drive it."""

import io
import json
from contextlib import contextmanager

from lab.benchmark.phone_tab import app_in, ask
from scorer.formats.event_json import event_json
from scorer.formats.exports import parse_export

# What a test may do to a tab that the next test is to use.
HARMLESS = ("expect_download", "keyboard", "mouse", "reload", "screenshot", "touchscreen", "wait_for_timeout")
LEAVE_THE_APP = """async () => {
  const frame = document.querySelector("iframe");
  frame.contentWindow.location.replace("about:blank#away");
  await new Promise((resolve) => frame.addEventListener("load", resolve, { once: true }));
  sessionStorage.clear();
}"""


class Framed:
    """Looks like a page of the app, and is the shell with that page in its frame."""

    def __init__(self, shell, url):
        self._shell, self._url = shell, url
        self.unchanged = True

    def __getattr__(self, name):
        if name.startswith(("locator", "get_by")):
            return getattr(app_in(self._shell), name)
        return getattr(self._shell if name in HARMLESS else self.shell, name)

    @property
    def shell(self):
        self.unchanged = False
        return self._shell

    @property
    def frame(self):
        app_in(self._shell).locator("main").wait_for()
        return self._shell.frame("app")

    def goto(self, path):
        self.frame.goto(f"{self._url}app{path}")

    def evaluate(self, *script):
        return self.frame.evaluate(*script)

    def wait_for_load_state(self):
        self.frame.wait_for_load_state()


class Visited:
    """A profile that has been to the site. Python starts slowly, so one tab goes from test to test."""

    def __init__(self, context, url, spare=None):
        self.context, self.url, self._spare = context, url, spare

    @contextmanager
    def tab(self, locale, first):
        """Not yet at the first screen. A test's first tab finds nothing stored."""
        tab, self._spare = self._spare or self.context.new_page(), None
        tools = self.context.new_cdp_session(tab)
        if locale != "en":
            agent = tab.evaluate("navigator.userAgent")
            tools.send("Emulation.setUserAgentOverride", {"userAgent": agent, "acceptLanguage": locale})
        if first:
            self.context.clear_cookies()
            forget = {"origin": self.url.rsplit("/", 3)[0], "storageTypes": "indexeddb,local_storage"}
            tools.send("Storage.clearDataForOrigin", forget)
        yield tab, (framed := Framed(tab, self.url))
        if first and framed.unchanged:
            tab.evaluate(LEAVE_THE_APP)
            tools.detach()  # which ends the language
            self._spare = tab
        else:
            tab.close()


class OnDevice:
    """Looks like a running server with its games, and asks the first open tab."""

    def __init__(self):
        self.games, self.tabs = self, []

    def start(self, players, variant):
        return self._ask("api/games", {"players": list(players), "variant": variant.name})["id"]

    def change(self, game_id, version, events):
        for number, event in enumerate(events, version):
            self._ask(f"app/ui/games/{game_id}/events", {"version": number, "event": event_json(event)})

    def set_coached(self, game_id, on):
        self._ask(f"app/ui/games/{game_id}/coached", {"on": on})

    def get(self, game_id):
        export = json.dumps(self._ask(f"api/games/{game_id}/export.json")).encode()
        ((_, game),) = parse_export(io.BytesIO(export).read)
        return game

    def _ask(self, path, body=None):
        return ask(self.tabs[0], path, body)
