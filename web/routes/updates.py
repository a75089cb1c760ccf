"""The update that a game's open page gets after each change."""

import threading
from collections.abc import Callable

from flask import current_app

from scorer.formats.public_json import Json
from web.games.view import GameView
from web.pages.i18n import language
from web.pages.regions import render_regions
from web.routes.context import games

MOST_KEPT = 16


class RenderCache:
    """A game's regions are rendered once in each language, however many pages ask."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: dict[tuple[str, str], tuple[object, Json]] = {}

    def get(self, game_id: str, stamp: object, render: Callable[[], Json]) -> Json:
        key = game_id, language()
        with self._lock:
            if key not in self._kept or self._kept[key][0] != stamp:
                if len(self._kept) >= MOST_KEPT:
                    self._kept.clear()
                self._kept[key] = stamp, render()
            return self._kept[key][1]


def render_update(game_id: str) -> Json:
    cache: RenderCache = current_app.extensions["render_cache"]
    view, current = games().view(game_id), games().current()
    # A game that is over and no longer the table's is held against those before it alone.
    records = view.broken_records(games().statistics.rivalry(game_id, view.over and current != game_id))
    # The standing is shown between games: before the first turn, and with the result.
    evening = games().history.evening(game_id) if view.finished_game or not view.game.begun else None
    summary = games().history.summary(game_id) if view.finished_game else None

    def render() -> Json:
        return render_regions(view, records, summary, evening, demo_photo(view))

    return {
        **cache.get(game_id, (view.stamp, records, summary, evening), render),
        "turn_start": {"ago": games().seconds_since(view.turn_start), "exact": view.turn_start.exact},
        "current": current,
        "elsewhere": games().history.game_in_play() not in (None, game_id),
    }


def demo_photo(view: GameView) -> int | None:
    """The id of the last turn, if this is the demo and that turn was read from a photo."""
    if not (current_app.jinja_env.globals.get("demo") and view.game.turns):
        return None
    turn_id = view.game.turns[-1].id
    return turn_id if games().history.photo(view.id, turn_id) else None
