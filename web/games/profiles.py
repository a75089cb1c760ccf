"""What each player has chosen. It goes by name, whatever its case, and so holds for all their games."""

from dataclasses import asdict, dataclass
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

    def changed(self, fields: Json) -> "Profile":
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
