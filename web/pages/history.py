"""Players outside a game: how they look, and how their games are dated and totalled."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from babel.dates import format_date

from web.games.history import NoSuchGame
from web.games.service import Games
from web.games.store.stored_game import DamagedGame
from web.games.store.summaries import Summary
from web.pages.avatars import Avatar, assign_avatars
from web.pages.i18n import language


class PlayerDirectory:
    """Each player looks as in their latest finished game, so that they are the same all through a page."""

    def __init__(self, games: Games) -> None:
        self._games = games
        self._annals = games.shelf.annals()
        self._known: dict[str, Avatar] = {}

    def of(self, name: str, table: Sequence[str] = ()) -> Avatar:
        """`table` is where they sit, should they have finished no game."""
        if (player := name.casefold()) not in self._known:
            names = [one.casefold() for one in self._annals.last_table(name) or table or [name]]
            self._known[player] = assign_avatars(self._games.choices.profiles(names))[names.index(player)]
        return self._known[player]

    def spelling(self, player: str) -> str:
        """Profiles go by casefolded names."""
        return next(
            (one for one in self._annals.last_table(player) if one.casefold() == player), player.title()
        )


def shown_totals(games: Games, summary: Summary) -> Sequence[int]:
    """Without the points that a player has yet to count."""
    results = summary.outcome.results if summary.outcome else ()
    if summary.unfinished and any(
        one.counts for one in games.choices.profiles([one.name for one in results])
    ):
        with suppress(DamagedGame, NoSuchGame):
            return games.sheet(summary.id).totals
    return [result.total for result in results]


def day(played: date, length: str = "medium") -> str:
    return format_date(played, length, locale=language())
