"""Entering a turn by its tiles: where they fit, what they would score, and the event that saves them."""

from dataclasses import dataclass

from flask import render_template

from scorer.formats.event_json import event_json
from scorer.formats.parsing import fields_of
from scorer.formats.public_json import Json, move_json
from scorer.game.events import Correct, Event, Fill, Place, Points, Replace
from scorer.game.play import place_objection, seat_objection
from scorer.game.table import Table, Turn
from scorer.messages import Message, Refusal
from scorer.rules.moves import next_places
from scorer.rules.referee import GOING_OUT_BONUS, Verdict
from scorer.rules.supply import still_to_come
from scorer.tiles import ALL_TILES, Move, Tile, rim
from web.games.masking import MaskedVerdict
from web.games.notices import digest
from web.games.view import GameView
from web.pages.drawing import draw_move, render_board
from web.pages.sketch import Sketch, apply_action, sketch_json

LACKING = Message(
    "The board lacks the tiles of a typed turn, so these points may be wrong. Fill it in first."
)


@dataclass(frozen=True, slots=True)
class Target:
    """The turn that the tiles are for."""

    index: int | None  # of an old turn; None for the next one
    player: int | None  # of the next turn


def render_draft(view: GameView, target: Target, fields: Json) -> Json:
    game = view.game
    if refusal := seat_objection(game, target.player):
        raise refusal
    old = None if target.index is None else game.turns[target.index]
    table = game if target.index is None else view.before_turn(target.index)
    seat = old.player if old else table.next if target.player is None else target.player
    if old and "sketch" not in fields:
        fields = {**fields, "sketch": {"move": move_json(old.tiles)}}
    # An old turn's tiles must go around those of the turns after it, which are therefore on show.
    later = {cell: tile for turn in game.turns[len(table.turns) + 1 :] for cell, tile in turn.tiles}
    lying = {**later, **table.board}
    moment = digest(len(table.turns), sorted(lying.items()))
    sketch = apply_action(drop_stale_choice(moment, fields), lying)
    move, verdict = sketch.move, view.mask_move(table.judge(sketch.move), seat, target.index)

    left = still_to_come([*lying.values(), *sketch.new.values()], game.variant)
    places = {
        cell: tiles & left for cell, tiles in next_places(table.board, move).items() if cell not in lying
    }
    if later and not table.board and not move:
        places = dict.fromkeys(rim(later), left)
    fits = [cell for cell, tiles in places.items() if (sketch.held in tiles if sketch.held else tiles)]
    last = next((turn.tiles for turn in reversed(table.turns) if turn.tiles and not move), ())
    drawing = draw_move(lying, move, verdict, fits=fits, cursor=[sketch.cursor], last=dict(last), later=later)

    refusal = place_objection(table, Place(move, seat)) if move else None
    event = correction(sketch) or save_event(game, target, move, stands=refusal is not None)
    kept = None
    if isinstance(event, Fill) and old and not refusal and not table.unfilled:
        event, kept = rescore_events(event, old, verdict)
    warnings = [
        *table.warnings(move),
        *([LACKING] if move and table.unfilled and not isinstance(event, Fill) else []),
    ]
    values = {
        "view": view,
        "game": game,
        "sketch": sketch,
        "verdict": verdict,
        "bonus": 0 if old or refusal or not move else bonus_for(view, Place(move, seat)),
        "hidden": isinstance(verdict, MaskedVerdict),
        "refusal": refusal,
        "warnings": warnings,
        "after": None
        if isinstance(event, Place) or not (move or isinstance(event, Correct))
        else try_event(view, event),
        "query": None,
        "name": game.players[seat],
        "index": target.index,
        "event": event_json(event),
        "kept": kept and event_json(kept),
        "typed": old.points if old and isinstance(old.play, Points) else None,
        "offered": offered(places.get(sketch.cursor, frozenset()) if sketch.cursor else frozenset()),
    }
    return {
        "sketch": {**sketch_json(sketch), "moment": moment},
        "board": render_board(drawing, tappable=True),
        "regions": {name: render_template(f"parts/{name}.html", **values) for name in ("offered", "draft")},
    }


def drop_stale_choice(moment: str, fields: Json) -> Json:
    """A cell or tile that was chosen for another turn or board lapses. The tiles that were laid stay."""
    given = fields_of(fields.get("sketch", {}), "sketch")
    if given.get("moment", moment) == moment:
        return fields
    return {**fields, "sketch": {"move": given.get("move", [])}}


def bonus_for(view: GameView, place: Place) -> int:
    after = try_event(view, place)
    return GOING_OUT_BONUS if after and after.went_out is not None else 0


def try_event(view: GameView, event: Event) -> Table | None:
    try:
        return view.after(event)
    except Refusal:  # saving it says why
        return None


def offered(tiles: frozenset[Tile]) -> list[Tile]:
    """The tiles that fit a cell, those of one colour first. Beside a lone tile they are ten."""
    if len(tiles) > 10:
        return []
    colors = [tile.color for tile in tiles]
    return sorted(tiles, key=lambda tile: (-colors.count(tile.color), ALL_TILES.index(tile)))


def correction(sketch: Sketch) -> Correct | None:
    if sketch.cursor and sketch.cursor in sketch.board and sketch.held:
        return Correct(sketch.cursor, sketch.held)
    return None


def save_event(game: Table, target: Target, move: Move, stands: bool) -> Event:
    place = Place(move, stands=stands)
    if target.index is None:
        return place
    if isinstance(game.turns[target.index].play, Points):
        return Fill(target.index, move)
    return Replace(target.index, place)


def rescore_events(fill: Fill, typed: Turn, verdict: Verdict) -> tuple[Event, Fill | None]:
    """The event that saves what the tiles score, and the one that keeps the typed points if those differ."""
    if not fill.tiles or (verdict.points, verdict.qwirkles) == (typed.points, typed.qwirkles):
        return fill, None
    return Replace(fill.index, Place(fill.tiles)), None if verdict.points == typed.points else fill
