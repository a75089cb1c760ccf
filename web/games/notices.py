"""What a photo or a camera has to tell or ask the table. Every page of the game shows it."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from scorer.game.events import Adopt, Event
from scorer.messages import Message
from scorer.rules.referee import Verdict
from scorer.tiles import Cell, Move, Tile


@dataclass(frozen=True, slots=True)
class Choice:
    """An answer that takes one tap."""

    label: Message
    events: tuple[Event, ...] = ()
    tile: Tile | None = None
    chosen: Callable[[], None] | None = None  # called once the events are saved

    @property
    def asks_totals(self) -> bool:
        """Going on from a board takes the totals so far, so the page shows a field for each."""
        return any(isinstance(event, Adopt) for event in self.events)

    def with_totals(self, totals: tuple[int, ...]) -> "Choice":
        events = (
            replace(event, totals=totals) if isinstance(event, Adopt) else event for event in self.events
        )
        return replace(self, events=tuple(events))


@dataclass(frozen=True, slots=True)
class Call:
    """It lives in memory, and lapses when the game changes."""

    message: Message
    move: Move = ()  # drawn on the board as not yet scored
    verdict: Verdict | None = None
    cell: Cell | None = None  # the tile in doubt
    picture: bytes | None = None  # a JPEG of it
    choices: tuple[Choice, ...] = ()
    evidence: bytes | None = None  # kept with the turns that a choice adds
    pending: bool = False  # it needs no answer: the choices only overrule what will happen anyway
    id: str = field(default_factory=lambda: secrets.token_hex(6), compare=False)
