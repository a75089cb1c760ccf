"""Puzzles from the family's finished games. Nothing of them is stored."""

from collections.abc import Iterator
from typing import NamedTuple

from flask import Blueprint, render_template, request

from scorer.formats.parsing import one_of, parse_board, parse_hand, required
from scorer.formats.public_json import Json, board_json, tile_json
from scorer.game.game import Game
from scorer.game.pad import handovers, names_at
from scorer.review.puzzles import puzzles
from scorer.review.turns import TurnReview
from web.games.past_games import finished_on_pad, games_from, sample_game
from web.games.profiles import Help
from web.games.store.summaries import Summary
from web.pages.puzzle import render_puzzle
from web.routes.context import body, games

blueprint = Blueprint("puzzles", __name__)


class Found(NamedTuple):
    summary: Summary | None  # None for the sample game
    game: Game
    number: int  # among that game's puzzles, from 0
    review: TurnReview


@blueprint.get("/puzzles")
def page() -> str:
    """Past a game's last puzzle come those of the game before it, and past the oldest, the newest again."""
    game_id, number = request.args.get("game"), max(0, request.args.get("number", 0, type=int))
    found = (
        next(family_puzzles(game_id, number), None)
        or next(family_puzzles(None, 0) if game_id else iter(()), None)
        or sample_puzzle(number)
    )
    position = found.review.position
    names = names_at(found.game.players, handovers(found.game), position.index)
    return render_template(
        "puzzle.html",
        summary=found.summary,
        number=found.number,
        review=found.review,
        name=names[position.turn.player],
        puzzle={"board": board_json(position.board), "hand": list(map(tile_json, sorted(position.hand)))},
    )


def family_puzzles(game_id: str | None, skip: int) -> Iterator[Found]:
    """From that game back in time, without the first few of that game."""
    history = games().history
    for summary in finished_on_pad(history, games_from(history, game_id)):
        for _, game in history.load_each([summary.id]):
            for number, review in enumerate(puzzles(game)):
                if summary.id != game_id or number >= skip:
                    yield Found(summary, game, number, review)


def sample_puzzle(number: int) -> Found:
    reviews = puzzles(game := sample_game())
    return Found(None, game, number % len(reviews), reviews[number % len(reviews)])


@blueprint.post("/ui/puzzle")
def mark() -> Json:
    fields = body()
    board, hand = parse_board(required(fields, "board")), parse_hand(required(fields, "hand"))
    step = one_of({one.value: one for one in Help}, fields.get("step", "none"), "step")
    return render_puzzle(board, hand, step, fields)
