"""What tiles are called, and what players may be called."""

import re
import unicodedata
from collections.abc import Sequence

from scorer.messages import Message, Refusal
from scorer.tiles import Color, Shape, Tile

FEWEST_PLAYERS, MOST_PLAYERS = 2, 8
LONGEST_NAME = 40  # characters
NO_NAME = Message("Every player needs a name.")
# Unicode counts these as letters or symbols, or keeps them free, and fonts draw nothing for them.
BLANKS = re.compile(
    r"[\u115f\u1160\u2065\u2800\u3164\uffa0\ufff0-\ufff8\ufffc\U0001d159\U000e0000-\U000e0fff]"
)

COLOR_NAMES = {
    Color.RED: Message("red"),
    Color.ORANGE: Message("orange"),
    Color.YELLOW: Message("yellow"),
    Color.GREEN: Message("green"),
    Color.BLUE: Message("blue"),
    Color.PURPLE: Message("purple"),
}
SHAPE_NAMES = {
    Shape.CIRCLE: Message("circle"),
    Shape.SQUARE: Message("square"),
    Shape.DIAMOND: Message("diamond"),
    Shape.CLOVER: Message("clover"),
    Shape.STAR4: Message("4-point star"),
    Shape.STAR8: Message("8-point star"),
}


class BadName(Refusal):
    def __init__(self, message: Message, seat: int) -> None:
        super().__init__(message)
        self.seat = seat


def tile_name(tile: Tile) -> Message:
    return Message("%(color)s %(shape)s", color=COLOR_NAMES[tile.color], shape=SHAPE_NAMES[tile.shape])


def tidy(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()))


def name_fault(typed: str, seat: int) -> BadName | None:
    name = tidy(typed)
    categories = {unicodedata.category(letter) for letter in name}
    if categories <= {"Cf", "Zs"}:
        return BadName(NO_NAME, seat)
    if len(name) > LONGEST_NAME:
        return BadName(Message("A name can have at most %(most)d letters.", most=LONGEST_NAME), seat)
    if categories & {"Cc", "Cs"}:
        return BadName(Message("A name cannot hold control characters."), seat)
    return None


def check_visible(name: str, seat: int) -> None:
    """For a name that is being entered. Stored games may hold one that shows nothing, and have to open."""
    if {unicodedata.category(letter) for letter in BLANKS.sub("", tidy(name))} <= {"Cf", "Me", "Mn", "Zs"}:
        raise BadName(NO_NAME, seat)


def player_names(typed: Sequence[str]) -> tuple[str, ...]:
    """The names without stray spaces, if a game can be played under them."""
    if not FEWEST_PLAYERS <= len(typed) <= MOST_PLAYERS:
        raise Refusal(
            Message("A game needs %(fewest)d to %(most)d players.", fewest=FEWEST_PLAYERS, most=MOST_PLAYERS)
        )
    names = tuple(map(tidy, typed))
    for seat, name in enumerate(names):
        if fault := name_fault(name, seat):
            raise fault
    check_distinct(list(enumerate(names)))
    return names


def check_distinct(seated: Sequence[tuple[int, str]]) -> None:
    """Each name comes with its seat."""
    for index, (seat, name) in enumerate(seated):
        if name.casefold() in (earlier.casefold() for _, earlier in seated[:index]):
            raise BadName(Message("Two players are called %(name)s. Give one another name.", name=name), seat)
