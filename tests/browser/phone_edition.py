"""The phone edition, dressed so that a test of the computer's pages can drive it."""

import io
import json

from cli.benchmark.phone_tab import app_in, ask
from scorer.formats.archive import parse_export
from scorer.formats.journal import event_json


class Framed:
    """Looks like a page of the app, and is the shell with that page in its frame."""

    def __init__(self, shell, url):
        self.shell, self._url = shell, url

    def __getattr__(self, name):
        return getattr(app_in(self.shell) if name.startswith(("locator", "get_by")) else self.shell, name)

    @property
    def frame(self):
        app_in(self.shell).locator("main").wait_for()
        return self.shell.frame("app")

    def goto(self, path):
        self.frame.goto(f"{self._url}app{path}")

    def evaluate(self, *script):
        return self.frame.evaluate(*script)

    def wait_for_load_state(self):
        self.frame.wait_for_load_state()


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
