"""A game that was scored on paper: only its totals are known."""

from collections.abc import Sequence

from scorer.game.events import Adopt, End, Event
from scorer.game.game import Game
from scorer.messages import Message, Refusal

HIGHEST_TOTAL = 999


class BadTotal(Refusal):
    def __init__(self, name: str) -> None:
        super().__init__(
            Message(
                "The total of %(name)s must be a whole number from 0 to %(most)d.",
                name=name,
                most=HIGHEST_TOTAL,
            )
        )


def check_totals(players: Sequence[str], totals: Sequence[int]) -> None:
    for name, total in zip(players, totals, strict=False):
        if not 0 <= total <= HIGHEST_TOTAL:
            raise BadTotal(name)


def paper_events(totals: Sequence[int]) -> tuple[Event, ...]:
    return Adopt({}, tuple(totals)), End()


def on_paper(game: Game) -> bool:
    """A camera that joins a game also adopts totals, but always with a board."""
    return not game.turns and not game.board and any(isinstance(one.event, Adopt) for one in game.record)
