"""Photos: of a game's next move, of a position for the referee, and of a hand."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from flask import Blueprint, render_template, request

from scorer.formats.parsing import MOST_TILES
from scorer.formats.public_json import Json, board_json, cell_json, game_json, move_json, tile_json
from scorer.messages import Message, Refusal
from scorer.tiles import HAND_SIZE, Board, Tile
from vision.images.exif import HEAD, time_taken
from vision.images.order import order_photos
from web.games.last_board import LastBoard
from web.pages.i18n import say
from web.routes.context import LARGEST_UPLOAD, followers, games, needs_camera, uploaded_photo
from web.routes.referee import MOST_GROUPS

if TYPE_CHECKING:
    from vision.read.reading import Group, Reading, Sighting

blueprint = Blueprint("photo", __name__)


@blueprint.post("/api/games/<game_id>/photo")
@needs_camera
def score(game_id: str) -> Json:
    state, outcome = followers().take_photo(game_id, uploaded_photo())
    return {
        **game_json(game_id, state.game),
        "result": outcome.result,
        "message": say(outcome.message),
        "move": move_json(outcome.move),
        "reasons": [reason.value for reason in outcome.reasons],
    }


@blueprint.get("/ui/photos/ready")
@needs_camera
def ready() -> Json:
    """Answers as soon as photos can be read."""
    return {}


@blueprint.post("/ui/photos/order")
def order() -> Json:
    """In which order some photos were taken, from the first bytes of each."""
    request.max_content_length = LARGEST_UPLOAD
    heads = request.files.getlist("head")
    return {
        "order": order_photos([(head.filename or "", time_taken(head.read(HEAD))) for head in heads]).places
    }


@blueprint.post("/ui/referee/photo")
@needs_camera
def position() -> Json:
    reading, board = find_board(followers().read(uploaded_photo()))
    groups = sorted(
        zip(tile_groups(reading), reading.groups, strict=True), key=lambda pair: pair[1] is not board
    )
    return {
        "groups": [
            {"board": board_json(tiles), "doubts": [cell_json(at) for at in seen if not seen[at].sure]}
            for tiles, seen in groups[:MOST_GROUPS]
        ],
        "advice": [
            sentence.template for sentence in reading.advice
        ],  # the referee says it in the page's language
    }


@blueprint.post("/ui/games/<game_id>/last-board")
@needs_camera
def keep_last_board(game_id: str) -> Json:
    """Of the photo, only the board's tiles are kept."""
    from vision.images.board_crops import board_picture
    from vision.read.advice import NO_TILES
    from vision.read.reading import tiles_of

    photo, reading = followers().decode_and_read(uploaded_photo())
    reading, board = find_board(reading)
    if not board:
        raise Refusal(reading.advice[-1] if reading.advice else NO_TILES)
    if len(board) > MOST_TILES:
        raise Refusal(Message("That photo shows more tiles than one game has. Take one of the board alone."))
    doubts = frozenset(cell for cell, seen in board.items() if not seen.sure)
    games().keep_last_board(game_id, LastBoard(board_picture(photo, board), tiles_of(board), doubts))
    return {}


@blueprint.post("/ui/games/<game_id>/hand")
@needs_camera
def hand(game_id: str) -> Json:
    """The tiles that are certain, and for each of the others all that it may be."""
    from vision.read.hand import possible_colors, possible_shapes

    seen = [
        [tile_json(Tile(color, shape)) for color in possible_colors(one) for shape in possible_shapes(one)]
        for row in photographed_hand(game_id)
        for one in row
    ]
    return {"hand": [one[0] for one in seen if not one[1:]], "unsure": [one for one in seen if one[1:]]}


@blueprint.post("/ui/games/<game_id>/holding")
@needs_camera
def holding(game_id: str) -> Json:
    """Names the tiles, and does nothing else."""
    from vision.read.hand import possible_colors, possible_shapes

    rows = [
        [(possible_colors(one), possible_shapes(one)) for one in row] for row in photographed_hand(game_id)
    ]
    tiles = [tile for row in rows for tile in row]
    game = games().get(game_id)
    page = render_template(
        "parts/held.html",
        rows=rows,
        unsure=any(len(colors) > 1 or len(shapes) > 1 for colors, shapes in tiles),
        found=len(tiles),
        expected=min(game.hands[seat] for seat in game.order) if game.hands else HAND_SIZE,
    )
    return {"held": page}


def find_board(reading: Reading) -> tuple[Reading, Group]:
    """The reading without the hands that stand in it, and the group that is its board."""
    from vision.locate.register import opening
    from vision.read.reading import stands

    reading = replace(reading, groups=tuple(group for group in reading.groups if not stands(group)))
    # Early in a game, a hand that lies open has more tiles than the board.
    return reading, opening(reading) if len(reading.board) <= 2 * HAND_SIZE else reading.board


def photographed_hand(game_id: str) -> list[list[Sighting]]:
    from vision.read.hand import hand_in, in_rows

    board = games().get(game_id).board
    return in_rows(hand_in(followers().read(uploaded_photo()), board))


def tile_groups(reading: Reading) -> list[Board]:
    from vision.read.advice import NO_TILES

    if not reading.groups:
        raise Refusal(reading.advice[-1] if reading.advice else NO_TILES)
    return [{cell: seen.tile for cell, seen in group.items()} for group in reading.groups]
