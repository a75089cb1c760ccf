"""What each player has chosen. It goes by name, whatever its case, and so holds for all their games."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from enum import StrEnum, auto

from scorer.formats.parsing import flag, one_of
from scorer.formats.public_json import Json

COLORS = ("blue", "orange", "green", "violet", "gold", "pink", "teal", "indigo")
PICTURES = ("fox", "owl", "cat", "dog", "bear", "frog", "rabbit", "panda", "pig", "penguin", "lion", "fish")


class Help(StrEnum):
    """How far a player's hints go. Each includes those before it."""

    NONE = auto()
    NUDGE = auto()
    PLACE = auto()
    MOVE = auto()


@dataclass(frozen=True, slots=True)
class Profile:
    color: str = ""  # empty until it is chosen, and so for the picture
    picture: str = ""
    hints: Help = Help.NONE
    counts: bool = False  # their points stay hidden until they have said a number
    usual: str = ""  # the colour that they were given in their first game

    @property
    def choices(self) -> Json:
        """The fields that a person has set."""
        unset = asdict(Profile(usual=self.usual))
        return {name: value for name, value in asdict(self).items() if value != unset[name]}

    def with_fields(self, fields: Json) -> "Profile":
        """With those of its fields that are given."""
        given = asdict(self) | fields
        colors = {one: one for one in ("", *COLORS)}
        return Profile(
            color=one_of(colors, given["color"], "color", COLORS),
            picture=one_of({one: one for one in ("", *PICTURES)}, given["picture"], "picture", PICTURES),
            hints=one_of({one.value: one for one in Help}, given["hints"], "hints"),
            counts=flag(given["counts"], "counts"),
            usual=one_of(colors, given["usual"], "usual", COLORS),
        )


def with_usual_colors(seated: Sequence[Profile], family: Iterable[Profile]) -> list[Profile]:
    """Gives each newcomer a colour that is free at this table, and that the fewest of the family have."""
    worn = Counter(one.color or one.usual for one in family)
    taken = {one.color or one.usual for one in seated}
    free = iter(sorted(COLORS, key=lambda color: (color in taken, worn[color])))
    return [one if one.usual else replace(one, usual=one.color or next(free)) for one in seated]
