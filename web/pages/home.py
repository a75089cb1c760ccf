"""What the first screen remembers of earlier games."""

from collections.abc import Iterable
from typing import NamedTuple

from web.games.service import Games
from web.games.store.summaries import Summary
from web.pages.avatars import Avatar, assign_avatars
from web.pages.history import shown_totals

MOST_OFFERED = 8  # names


class UnfinishedGame(NamedTuple):
    game_id: str
    players: list[tuple[str, Avatar, int]]  # with the total that the game's own page shows


def names_in(summary: Summary) -> list[str]:
    """As they were last, after any change of name."""
    return [result.name for result in summary.outcome.results] if summary.outcome else []


def known_players(games: Games, recent: Iterable[Summary]) -> list[tuple[str, Avatar]]:
    """Each once, spelt and coloured as in the first of these games that has them."""
    known: dict[str, tuple[str, Avatar]] = {}
    for names in map(names_in, recent):
        for name, look in zip(names, assign_avatars(games.choices.profiles(names)), strict=True):
            known.setdefault(name.casefold(), (name, look))
    return list(known.values())[:MOST_OFFERED]


def to_resume(games: Games, current: Summary | None) -> UnfinishedGame | None:
    """The current game, unless it is over."""
    if not (current and current.outcome and current.unfinished):
        return None
    names, totals = names_in(current), shown_totals(games, current)
    return UnfinishedGame(
        current.id, list(zip(names, assign_avatars(games.choices.profiles(names)), totals, strict=True))
    )
