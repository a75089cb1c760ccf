"""The colour and the picture by which each player is known on the pages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from scorer.messages import Message
from web.games.profiles import COLORS, Profile

ReadProfiles = Callable[[Sequence[str]], Sequence[Profile]]  # by the players' names

COLOR_WORDS = {
    "blue": Message("blue"),
    "orange": Message("orange"),
    "green": Message("green"),
    "violet": Message("violet"),
    "gold": Message("gold"),
    "pink": Message("pink"),
    "teal": Message("teal"),
    "indigo": Message("indigo"),
}
PICTURE_WORDS = {
    "": Message("first letter"),
    "fox": Message("fox"),
    "owl": Message("owl"),
    "cat": Message("cat"),
    "dog": Message("dog"),
    "bear": Message("bear"),
    "frog": Message("frog"),
    "rabbit": Message("rabbit"),
    "panda": Message("panda"),
    "pig": Message("pig"),
    "penguin": Message("penguin"),
    "lion": Message("lion"),
    "fish": Message("fish"),
}


@dataclass(frozen=True, slots=True)
class Avatar:
    color: str  # the CSS class is "look-" and this
    picture: str  # empty for the name's first letter


def assign_avatars(profiles: Sequence[Profile]) -> tuple[Avatar, ...]:
    """No two at a table share a colour. Whoever has none by choice gets their usual one, if it is left."""
    held = color_owners(profiles)
    usual = [(seat, one.usual) for seat, one in enumerate(profiles) if one.usual]
    for seat, color in (*usual, *enumerate(COLORS[: len(profiles)])):
        if seat not in held.values():
            held.setdefault(color, seat)
    colors = {seat: color for color, seat in held.items()}
    spare = (color for color in COLORS if color not in held)
    return tuple(Avatar(colors.get(seat) or next(spare), one.picture) for seat, one in enumerate(profiles))


def color_owners(profiles: Sequence[Profile]) -> dict[str, int]:
    """The seat that has each colour by choice. Of two who have chosen the same, it is the earlier."""
    return {one.color: seat for seat, one in reversed(list(enumerate(profiles))) if one.color}
