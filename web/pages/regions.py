"""The parts of a game's page that follow the game, rendered once however many pages ask."""

import threading
from dataclasses import replace
from typing import Any

from flask import current_app, render_template

from scorer.formats.event_json import TYPE_NAMES
from scorer.formats.public_json import Json
from scorer.game.family_records import Broken
from scorer.game.pad import handovers, joins, rounds
from scorer.game.standings import outcome
from scorer.tiles import HAND_SIZE
from web.games.profiles import Help
from web.games.state import GameState
from web.pages.avatars import assign_avatars
from web.pages.camera_status import banner, view_marks
from web.pages.drawing import Drawing, close_up, draw, draw_move
from web.pages.ending import ending
from web.pages.i18n import language
from web.pages.move_line import move_line
from web.pages.records import fallen, headlines
from web.pages.speech import announcements, spoken
from web.pages.spotlight import SpotlightKind, frame, shows_board, spotlight
from web.pages.tile_owners import owners_on_pad, turns_by_answer
from web.routes.context import games

REGIONS = (
    *("status", "camera-status", "players", "opener", "counting", "notices", "move", "remedies"),
    *("pad", "leavers", "news", "result"),
)
ENDING_REGIONS = ("news", "result")  # they stay empty until the game is decided
DISPLAY_REGIONS = ("foul", "lights", "moment", "scores", "facts", "photo")
VIEWS_KEPT = 16


class Views:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: dict[tuple[str, str], tuple[object, Json]] = {}

    def of(self, sheet: GameState) -> Json:
        key, records = (sheet.id, language()), fallen(sheet)
        shown = sheet.stamp, records  # which records fell depends on the other games too
        with self._lock:
            if key not in self._kept or self._kept[key][0] != shown:
                if len(self._kept) >= VIEWS_KEPT:
                    self._kept.clear()
                self._kept[key] = shown, render(sheet, records)
            return self._kept[key][1]


def view(game_id: str) -> Json:
    views: Views = current_app.extensions["views"]
    current = games().current_summary()
    elsewhere = current and current.id != game_id and current.unfinished
    sheet = games().sheet(game_id)
    return {
        **views.of(sheet),
        "turn_start": {"ago": games().turn_seconds(sheet), "exact": sheet.turn_start.exact},
        "current": current and current.id,
        "elsewhere": bool(elsewhere),
    }


def render(sheet: GameState, records: list[Broken]) -> Json:
    game, rows, drawing = sheet.game, rounds(sheet.game), sheet_drawing(sheet)
    undecided = game.over and not sheet.decided
    values = {
        "sheet": sheet,
        "game": game,
        "looks": assign_avatars(sheet.profiles),
        "rounds": rows,
        "joins": joins(game),
        "handovers": handovers(game),
        "counts": outcome(game).counts and not undecided,
        "banner": banner(sheet),
        "move_line": move_line(sheet),
        "shares": turns_by_answer(sheet),
        "close_up": close_up(drawing, "asked"),
        "headlines": headlines(sheet, records),
        **ending(sheet),
    }
    return {
        "stamp": sheet.stamp,
        "version": game.version,
        "next": sheet.feedback.player,
        "turns": len(game.turns),
        "latest": sheet.latest and TYPE_NAMES[type(sheet.latest)],
        "title": f"{', '.join(game.players)} · Qwirkle",
        "seats": len(game.players),
        "order": game.order,
        "over": game.over,
        "podium": sheet.decided,
        "coached": sheet.coached,
        "turn_time": sheet.turn_time,
        "hinted": any(profile.hints is not Help.NONE for profile in sheet.profiles),
        "bare": not game.board and not sheet.feedback.move,
        "cheer": game.turns[-1].id if game.turns and game.turns[-1].qwirkles else 0,
        "speech": [(key, spoken(sentence)) for key, sentence in announcements(sheet, records)],
        "board": board_html(drawing),
        "regions": {
            name: ""
            if undecided and name in ENDING_REGIONS
            else render_template(f"parts/{name}.html", **values)
            for name in REGIONS
        },
        "display": display(sheet, drawing, values),
    }


def display(sheet: GameState, drawing: Drawing, values: dict[str, Any]) -> Json:
    """The table display's regions, and what its script needs to tell news from a redraw."""
    now = spotlight(sheet)
    values = {**values, "moment": now, "frame": frame(drawing.bounds), "photographed": demo_photo(sheet)}
    return {
        "board": shows_board(sheet),
        "laying": now.stage is SpotlightKind.LAYING,
        "turn": sheet.game.turns[-1].id if sheet.game.turns else 0,
        "qwirkle": now.about if now.qwirkles else "",
        "foul": now.about if now.stage is SpotlightKind.FOUL else "",
        "regions": {
            f"show-{name}": render_template(f"show/{name}.html", **values) for name in DISPLAY_REGIONS
        },
    }


def demo_photo(sheet: GameState) -> int | None:
    """The id of the last turn, if this is the demo and that turn was read from a photo."""
    if not (current_app.jinja_env.globals.get("demo") and sheet.game.turns):
        return None
    turn_id = sheet.game.turns[-1].id
    return turn_id if games().photo(sheet.id, turn_id) else None


def sheet_drawing(sheet: GameState) -> Drawing:
    players = list(zip(sheet.game.players, assign_avatars(sheet.profiles), strict=True))
    laid_by = {cell: players[seat] for cell, seat in owners_on_pad(sheet).items() if cell in sheet.asked}
    return replace(marked_board(sheet), laid_by=laid_by)


def marked_board(sheet: GameState) -> Drawing:
    game, feedback, notice = sheet.game, sheet.feedback, sheet.notice
    doubt = notice.prompt.cells if notice and notice.calls else ()
    marks = {"doubt": doubt, "asked": sheet.asked, **view_marks(sheet)}
    verdict = next((prompt.verdict for prompt in feedback.prompts if prompt.verdict), None)
    if (
        len(feedback.move) > HAND_SIZE and not verdict
    ):  # pages zoom in on a move, but this is to be seen whole
        return draw({**game.board, **dict(feedback.move)}, {"last": dict(feedback.move), **marks})
    if feedback.move:
        told = None if verdict and verdict.legal and sheet.hides(feedback.player) else verdict
        return draw_move(game.board, feedback.move, told, **marks)
    last = game.turns[-1].tiles if game.turns and not sheet.asked else ()
    return draw_move(game.board, (), None, last=[cell for cell, _ in last if cell in game.board], **marks)


def board_html(drawing: Drawing, tappable: bool = False) -> str:
    return render_template("parts/board.html", drawing=drawing, tappable=tappable)
