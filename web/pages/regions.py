"""The parts of a game's page that follow the game."""

from dataclasses import replace
from typing import Any

from flask import render_template

from scorer.formats.public_json import Json
from scorer.game.family_records import Broken
from scorer.game.standings import outcome
from scorer.tiles import HAND_SIZE
from web.games.evening import Evening
from web.games.profiles import Help
from web.games.store.summaries import Summary
from web.games.view import GameView
from web.pages.avatars import assign_avatars
from web.pages.bg_stats import bg_stats_link
from web.pages.camera_status import banner, camera_marks
from web.pages.drawing import Drawing, close_up, draw, draw_move, render_board
from web.pages.ending import ending_values
from web.pages.move_line import move_line
from web.pages.records import headlines
from web.pages.speech import announcements, speech_text
from web.pages.spotlight import SpotlightKind, frame, shows_board, spotlight
from web.pages.tile_owners import owners_on_pad, turns_by_answer

REGIONS = (
    *("status", "camera-status", "players", "opener", "counting", "notices", "move", "remedies"),
    *("pad", "leavers", "news", "result"),
)
ENDING_REGIONS = ("news", "result")  # they stay empty until the game is decided
DISPLAY_REGIONS = ("foul", "lights", "moment", "scores", "facts", "photo")


def render_regions(
    view: GameView,
    records: list[Broken],
    summary: Summary | None,
    evening: Evening | None,
    demo_photo: int | None,
) -> Json:
    """`summary` is that of a finished game, and `demo_photo` the turn whose photo the display shows."""
    game, finished, drawing = view.game, view.finished_game, draw_game(view)
    undecided = game.over and not view.decided
    values = {
        "view": view,
        "game": game,
        "avatars": assign_avatars(view.profiles),
        "pad": view.pad,
        "counts": bool(finished and view.decided and outcome(finished).counts),
        "banner": banner(view),
        "move_line": move_line(view),
        "turns_by_answer": turns_by_answer(view),
        "close_up": close_up(drawing, "asked"),
        "headlines": headlines(view, records),
        "day": summary and summary.day,
        "bg_stats": summary and finished and bg_stats_link(summary, finished),
        "evening": evening,
        "photographed": demo_photo,
        **(ending_values(finished) if finished else {}),
    }
    return {
        "stamp": view.stamp,
        "version": game.version,
        "next": view.player,
        "turns": len(game.turns),
        "latest": view.latest_event,
        "title": f"{', '.join(game.players)} · Qwirkle",
        "seats": len(game.players),
        "order": game.order,
        "over": game.over,
        "podium": view.decided,
        "coached": view.coached,
        "turn_time": view.turn_time,
        "hinted": any(profile.hints is not Help.NONE for profile in view.profiles),
        "bare": not game.board and not view.move,
        "cheer": game.turns[-1].id if game.turns and game.turns[-1].qwirkles else 0,
        "speech": [(key, speech_text(sentence)) for key, sentence in announcements(view, records)],
        "board": render_board(drawing),
        "regions": {
            name: ""
            if undecided and name in ENDING_REGIONS
            else render_template(f"parts/{name}.html", **values)
            for name in REGIONS
        },
        "display": render_display(view, drawing, values),
    }


def render_display(view: GameView, drawing: Drawing, values: dict[str, Any]) -> Json:
    """The table display's regions, and what its script needs to tell news from a redraw."""
    now = spotlight(view)
    values = {**values, "moment": now, "frame": frame(drawing.bounds)}
    return {
        "board": shows_board(view),
        "laying": now.stage is SpotlightKind.LAYING,
        "turn": view.game.turns[-1].id if view.game.turns else 0,
        "qwirkle": now.about if now.qwirkles else "",
        "foul": now.about if now.stage is SpotlightKind.FOUL else "",
        "regions": {
            f"show-{name}": render_template(f"show/{name}.html", **values) for name in DISPLAY_REGIONS
        },
    }


def draw_game(view: GameView) -> Drawing:
    players = list(zip(view.game.players, assign_avatars(view.profiles), strict=True))
    laid_by = {cell: players[seat] for cell, seat in owners_on_pad(view).items() if cell in view.asked}
    return replace(draw_marked_board(view), laid_by=laid_by)


def draw_marked_board(view: GameView) -> Drawing:
    game, notice, verdict = view.game, view.notice, view.move_verdict
    doubt = notice.prompt.cells if notice and notice.calls else ()
    marks = {"doubt": doubt, "asked": view.asked, **camera_marks(view)}
    # Pages zoom in on a move, but more tiles than a hand holds are to be seen whole.
    if len(view.move) > HAND_SIZE and not verdict:
        return draw({**game.board, **dict(view.move)}, {"last": dict(view.move), **marks})
    if view.move:
        return draw_move(game.board, view.move, verdict, **marks)
    last = game.turns[-1].tiles if game.turns and not view.asked else ()
    return draw_move(game.board, (), None, last=[cell for cell, _ in last if cell in game.board], **marks)
