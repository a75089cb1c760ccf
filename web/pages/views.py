"""The parts of a game's page that follow the game, rendered once however many pages ask."""

import threading

from flask import current_app, render_template

from scorer.formats.journal import TYPE_NAMES
from scorer.formats.serial import Json
from scorer.game.pad import handovers, joins, rounds
from scorer.game.standings import outcome
from web.games.sheet import Sheet
from web.pages.drawing import Drawing, draw_move
from web.pages.ending import ending
from web.pages.i18n import language, say
from web.pages.looks import looks
from web.pages.speech import announcements
from web.routes.context import games

REGIONS = ("status", "players", "news", "counting", "notices", "pad", "result", "leavers", "seats")
VIEWS_KEPT = 16


class Views:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: dict[tuple[str, str], tuple[str, Json]] = {}

    def of(self, sheet: Sheet) -> Json:
        key = sheet.id, language()
        with self._lock:
            if key not in self._kept or self._kept[key][0] != sheet.stamp:
                if len(self._kept) >= VIEWS_KEPT:
                    self._kept.clear()
                self._kept[key] = sheet.stamp, render(sheet)
            return self._kept[key][1]


def view(game_id: str) -> Json:
    views: Views = current_app.extensions["views"]
    current = games().current_summary()
    elsewhere = current and current.id != game_id and current.unfinished
    return {
        **views.of(games().sheet(game_id)),
        "current": current and current.id,
        "elsewhere": bool(elsewhere),
    }


def render(sheet: Sheet) -> Json:
    game, rows = sheet.game, rounds(sheet.game)
    values = {
        "sheet": sheet,
        "game": game,
        "looks": looks(sheet.profiles),
        "rounds": rows,
        "joins": joins(game),
        "handovers": handovers(game),
        "counts": outcome(game).counts,
        **ending(sheet),
    }
    return {
        "stamp": sheet.stamp,
        "version": game.version,
        "next": sheet.outlook.player,
        "turns": len(game.turns),
        "latest": sheet.latest and TYPE_NAMES[type(sheet.latest)],
        "title": f"{', '.join(game.players)} · Qwirkle",
        "over": game.over,
        "coached": sheet.coached,
        "bare": not game.board and not sheet.outlook.move,
        "cheer": game.turns[-1].id if game.turns and game.turns[-1].qwirkles else 0,
        "speech": [(key, say(sentence)) for key, sentence in announcements(sheet)],
        "board": board_html(sheet_drawing(sheet)),
        "regions": {name: render_template(f"parts/{name}.html", **values) for name in REGIONS},
    }


def sheet_drawing(sheet: Sheet) -> Drawing:
    game, outlook = sheet.game, sheet.outlook
    asked = [cell for prompt in outlook.prompts for cell in prompt.cells]
    if outlook.move:
        verdict = next((prompt.verdict for prompt in outlook.prompts if prompt.verdict), None)
        told = None if verdict and verdict.legal and sheet.hides(outlook.player) else verdict
        return draw_move(game.board, outlook.move, told, doubt=asked)
    last = next((turn.tiles for turn in reversed(game.turns) if turn.tiles), ())
    return draw_move(game.board, (), None, last=[cell for cell, _ in last if cell in game.board], doubt=asked)


def board_html(drawing: Drawing, tappable: bool = False) -> str:
    return render_template("parts/board.html", drawing=drawing, tappable=tappable)
