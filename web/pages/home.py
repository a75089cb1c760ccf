"""What the first screen remembers of earlier games."""

from collections.abc import Iterable
from typing import NamedTuple

from web.games.store.summaries import Summary
from web.pages.avatars import Avatar, ReadProfiles, assign_avatars

MOST_OFFERED = 8  # names


class UnfinishedGame(NamedTuple):
    game_id: str
    players: list[tuple[str, Avatar, int]]  # with their totals


def known_players(recent: Iterable[Summary], read_profiles: ReadProfiles) -> list[tuple[str, Avatar]]:
    """Each once, spelt and coloured as in the first of these games that has them."""
    known: dict[str, tuple[str, Avatar]] = {}
    for summary in recent:
        results = summary.outcome.results if summary.outcome else ()
        for result, avatar in zip(results, assign_avatars(read_profiles(summary.names)), strict=True):
            own = assign_avatars(read_profiles(result.pair)) or [avatar]
            for name, look in zip(result.people, own, strict=True):
                known.setdefault(name.casefold(), (name, look))
    return list(known.values())[:MOST_OFFERED]


def game_to_resume(current: Summary | None, read_profiles: ReadProfiles) -> UnfinishedGame | None:
    """The current game, unless it is over."""
    if not (current and current.outcome and current.unfinished):
        return None
    avatars = assign_avatars(read_profiles(current.names))
    totals = [result.total for result in current.outcome.results]
    return UnfinishedGame(current.id, list(zip(current.names, avatars, totals, strict=True)))
