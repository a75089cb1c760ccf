"""Players outside a game: how they look, and how their games are dated."""

from collections.abc import Sequence
from datetime import date

from babel.dates import format_date

from web.games.store.statistics import Statistics
from web.pages.avatars import Avatar, ReadProfiles, assign_avatars
from web.pages.i18n import language


class PlayerDirectory:
    """Each player looks as in their latest finished game, so that they are the same all through a page."""

    def __init__(self, statistics: Statistics, read_profiles: ReadProfiles) -> None:
        self._statistics = statistics
        self._read_profiles = read_profiles
        self._known: dict[str, Avatar] = {}

    def avatar(self, name: str, table: Sequence[str] = ()) -> Avatar:
        """`table` is where they sit, should they have finished no game."""
        if (player := name.casefold()) not in self._known:
            names = [one.casefold() for one in self._statistics.last_table(name) or table or [name]]
            self._known[player] = assign_avatars(self._read_profiles(names))[names.index(player)]
        return self._known[player]

    def spelling(self, player: str) -> str:
        """Profiles go by casefolded names."""
        return self._statistics.spelling(player)


def day(played: date, length: str = "medium") -> str:
    return format_date(played, length, locale=language())
