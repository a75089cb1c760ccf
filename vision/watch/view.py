"""How well a camera sees the board: the one value that every page of a camera game shows."""

from dataclasses import dataclass
from enum import StrEnum, auto

from scorer.messages import Message
from scorer.tiles import Cell


class ViewState(StrEnum):
    SEARCHING = auto()  # no board has been found yet, and none is expected
    SEEING = auto()  # the whole board, and the cells beside it; a passing arm does not change that
    PARTLY_HIDDEN = auto()  # some of it has been covered, or outside the picture, for a while
    LOST = auto()  # the game's board has not been found for a while


@dataclass(frozen=True, slots=True)
class View:
    state: ViewState = ViewState.SEARCHING
    hidden: frozenset[Cell] = frozenset()  # cells on or beside the board that something covers
    outside: frozenset[Cell] = frozenset()  # those outside the picture; all, if a lost board is not covered
    differing: frozenset[Cell] = frozenset()  # in sight, but not as the pad and the move under way have them
    advice: Message | None = None  # what the table can do about it
