"""The colour and the picture by which each player is known on the pages."""

from collections.abc import Sequence
from dataclasses import dataclass

from web.games.profiles import COLORS, Profile


@dataclass(frozen=True, slots=True)
class Look:
    color: str  # the CSS class is "look-" and this
    picture: str  # empty for the name's first letter


def looks(profiles: Sequence[Profile]) -> tuple[Look, ...]:
    """No two at a table share a colour: the earlier seat keeps its choice, and the rest get what is left."""
    wishes = [profile.color for profile in profiles]
    spare = (color for color in COLORS if color not in wishes)
    return tuple(
        Look(wish if wish and wish not in wishes[:seat] else next(spare), profiles[seat].picture)
        for seat, wish in enumerate(wishes)
    )
