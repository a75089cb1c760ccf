"""A game that was scored on paper: only its totals are known."""

from collections.abc import Sequence

from scorer.game.events import Adopt, End, Event
from scorer.game.game import Game


def paper_events(totals: Sequence[int]) -> tuple[Event, ...]:
    return Adopt({}, tuple(totals)), End()


def on_paper(game: Game) -> bool:
    """A camera that joins a game also adopts totals, but always with a board."""
    return not game.turns and not game.board and any(isinstance(one.event, Adopt) for one in game.record)
