"""What the engine has to show and to ask the table."""

import math
from dataclasses import dataclass
from enum import StrEnum, auto

from scorer.game.events import Event
from scorer.messages import Message
from scorer.rules.referee import Verdict
from scorer.tiles import Cell, Move, Tile
from vision.turns.changes import Said


class Kind(StrEnum):
    # These need no answer.
    MOVE = auto()  # a move under way, with its points so far
    CORRECTED = auto()  # the engine has changed turns that were on the pad
    HELD = auto()  # tiles that a person took off the pad still lie there
    NOTE = auto()  # what a photo came to, or left open
    # This one is a call.
    FOUL = auto()
    # These are questions.
    TILE = auto()  # which tile is this?
    UNCLEAR = auto()  # is this the whole move?
    SPLIT = auto()  # several turns, or one in two lines?
    MISSING = auto()  # scored tiles have left the table
    LATE = auto()  # a move after the game's end
    JOIN = auto()  # the totals of a game that was under way
    WHOSE = auto()  # the likeliest stories give different totals
    MISCOUNT = auto()  # a typed turn's tiles make other points
    TWICE = auto()  # a turn may have been typed that was already scored
    UNSEEN = auto()  # the board cannot be made out

    @property
    def asks(self) -> bool:
        return self not in (Kind.MOVE, Kind.CORRECTED, Kind.HELD, Kind.NOTE, Kind.FOUL)


@dataclass(frozen=True, slots=True)
class Answer:
    """One tap: events that a person enters, and then what they tell the engine."""

    label: Message
    events: tuple[Event, ...] = ()
    said: tuple[Said, ...] = ()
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
        return f"{self.kind} {self.about}"


@dataclass(frozen=True, slots=True)
class Outlook:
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
