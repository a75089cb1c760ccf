"""What the engine has to show and to ask the table."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from scorer.game.events import Event, Retell
from scorer.game.game import Game
from scorer.messages import Message
from scorer.rules.referee import Verdict
from scorer.tiles import Cell, Move, Tile
from vision.turns.changes import Change, Closed


class Kind(StrEnum):
    # These need no answer.
    MOVE = auto()  # the move under way, or else the last one, with what else it may have been
    CORRECTED = auto()  # the engine has changed open turns that were on the pad
    NOTE = auto()
    # This one is a call.
    FOUL = auto()
    # These are questions.
    TILE = auto()  # which tile is this?
    TURNS = auto()  # which turns were these tiles, and whose?
    UNSEEN = auto()  # the board cannot be made out, or the move may go on out of sight
    JOIN = auto()  # the totals of a game that was under way
    MISSING = auto()  # scored tiles have left the table
    PAD = auto()  # an entry of the pad may be a slip

    @property
    def asks(self) -> bool:
        return self not in (Kind.MOVE, Kind.CORRECTED, Kind.NOTE, Kind.FOUL)


@dataclass(frozen=True, slots=True)
class Answer:
    """One tap: events that a person enters, and then what they tell the engine."""

    label: Message
    events: tuple[Event, ...] = ()
    said: tuple[Change, ...] = ()
    tile: Tile | None = None  # shown on the button
    player: int | None = None  # it says whose turn it was, and may be shown as that name alone


@dataclass(frozen=True, slots=True)
class Prompt:
    """One thing that the table is told or asked."""

    kind: Kind
    about: str  # the same for as long as the same matter is open
    message: Message
    answers: tuple[Answer, ...] = ()  # the likeliest first
    cells: tuple[Cell, ...] = ()  # marked on the board as in question
    verdict: Verdict | None = None  # on the move under way, or on the foul
    turn: frozenset[Cell] = frozenset()  # the cells of the move under way, on the pad already or not
    player: int | None = None  # whose move that is

    @property
    def key(self) -> str:
        return key_of(self.kind, self.about)

    def or_leave(self, label: Message, game: Game) -> "Prompt":
        """With a last answer that changes nothing, and closes the matter."""
        return replace(self, answers=(*self.answers, leave_as_is(label, game, self.key)))


@dataclass(frozen=True, slots=True)
class Feedback:
    player: int  # whose move is under way, or comes next
    move: Move = ()  # lies on the table, and is not yet on the pad
    prompts: tuple[Prompt, ...] = ()  # the most pressing first
    due: float = math.inf  # when the mere passing of time will change something

    @property
    def under_way(self) -> Prompt | None:
        """About a legal move that a camera sees, and that is not yet on the pad."""
        return next((prompt for prompt in self.prompts if prompt.kind is Kind.MOVE and prompt.verdict), None)

    @property
    def question(self) -> Prompt | None:
        return next((prompt for prompt in self.prompts if prompt.kind.asks), None)


def leave_as_is(label: Message, game: Game, key: str) -> Answer:
    """It changes no turn, yet is a step of undo: an Undo after a wrong tap must not take a turn off."""
    return Answer(label, (Retell(len(game.record), ()),), (Closed(key),))


def key_of(kind: Kind, about: str) -> str:
    """The name by which the table closes a prompt."""
    return f"{kind} {about}"
