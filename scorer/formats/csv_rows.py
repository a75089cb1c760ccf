"""A game as the rows of a CSV file."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from scorer.formats.event_json import TYPE_NAMES
from scorer.game.game import Game
from scorer.game.pad import SeatChange, boxes, seat_changes
from scorer.game.paper import on_paper
from scorer.game.table import Turn

PAPER, JOIN, LEAVE = "paper", "join", "leave"


@dataclass(frozen=True, slots=True)
class Row:
    seat: int
    kind: str
    points: int
    bonus: int
    total: int
    qwirkles: int | Literal[""] = ""  # an empty cell where it is not known
    number: int | None = None  # of its turn, from 1
    turn: Turn | None = None

    @property
    def figures(self) -> tuple[int | str, ...]:
        return self.points, self.bonus, self.qwirkles, self.total


def rows(game: Game) -> Iterator[Row]:
    """One for each turn, for each player who joins or leaves, and for a bonus that has no turn.

    A game on paper has one for each player.
    """
    changes = seat_changes(game)
    if on_paper(game):
        yield from (Row(seat, PAPER, score, 0, score) for seat, score in enumerate(game.scores))
    for box in boxes(game):
        yield from (_seat_row(change) for change in changes if change.index == box.index)
        turn, kind = box.turn, TYPE_NAMES[type(box.turn.play)]
        yield Row(turn.player, kind, turn.points, turn.bonus, box.total, turn.qwirkles, box.index + 1, turn)
    yield from (_seat_row(change) for change in changes if change.index == len(game.turns))
    if (seat := game.went_out) is not None and not any(turn.bonus for turn in game.turns):
        yield Row(seat, "end", 0, game.totals[seat] - game.scores[seat], game.totals[seat], 0)


def _seat_row(change: SeatChange) -> Row:
    return Row(change.seat, LEAVE if change.leaves else JOIN, change.given, 0, change.total, 0)
