"""For a question about several turns: who laid which tiles, on the pad and by each answer."""

from collections.abc import Sequence
from typing import NamedTuple

from scorer.game.table import Table
from scorer.messages import Refusal
from scorer.tiles import Cell, Move
from vision.turns.changes import Change, Closed, Whose
from vision.turns.prompts import Answer, Kind
from web.games.view import GameView


class TurnTiles(NamedTuple):
    """One turn's tiles."""

    seat: int
    tiles: Move


def owners_on_pad(view: GameView) -> dict[Cell, int]:
    """Whose each tile in question is, if they belong to several turns."""
    turns = _turns_in_question(view, view.game)
    return {cell: turn.seat for turn in turns for cell, _ in turn.tiles} if turns[1:] else {}


def turns_by_answer(view: GameView) -> dict[int, list[TurnTiles]]:
    """By the answer's number. Turns on which several answers all agree are left out."""
    if not view.notice or view.notice.prompt.kind not in (Kind.TURNS, Kind.PAD):
        return {}
    by_answer = {
        number: turns for number, answer in view.notice.answers if (turns := _turns_after(view, answer))
    }
    if len(by_answer) == 1:  # the board shows whose they are, unless the tiles are not yet on the pad
        return {number: turns for number, turns in by_answer.items() if turns[1:] and not owners_on_pad(view)}
    return {
        number: [turn for turn in turns if not all(turn in others for others in by_answer.values())]
        for number, turns in by_answer.items()
    }


def _turns_after(view: GameView, answer: Answer) -> list[TurnTiles]:
    """With the seats that their players have now, since the answer may swap them."""
    try:
        game = view.after(*answer.events)
    except Refusal:  # a tap on it says why
        return []
    said = [change for change in answer.said if not isinstance(change, Closed)]
    turns = _turns_said(view, said) if said else _turns_in_question(view, game)
    return [turn._replace(seat=view.game.players.index(game.players[turn.seat])) for turn in turns]


def _turns_said(view: GameView, said: Sequence[Change]) -> list[TurnTiles]:
    tiles = {**view.game.board, **dict(view.move)}
    return [
        TurnTiles(one.player, tuple((cell, tiles[cell]) for cell in sorted(one.cells) if cell in tiles))
        for one in said
        if isinstance(one, Whose) and one.cells
    ]


def _turns_in_question(view: GameView, game: Table) -> list[TurnTiles]:
    cells = set(view.notice.prompt.cells if view.notice else ())
    turns = (turn for turn in game.turns if not cells.isdisjoint(dict(turn.tiles)))
    return [TurnTiles(turn.player, tuple(sorted(turn.tiles))) for turn in turns]
