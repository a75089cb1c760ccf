"""How the players stand after the games of one evening."""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import NamedTuple

from web.games.store.summaries import Summary

LONGEST_GAP = timedelta(hours=4)  # from the start of one game to the start of the next, with a meal between
MOST_GAMES = 40  # that are looked at


class EveningScore(NamedTuple):
    name: str
    wins: int
    points: int


class Evening(NamedTuple):
    games: int  # that count
    scores: tuple[EveningScore, ...]  # the most wins first, and then the most points


def evening_of(game: Summary, earlier: Iterable[Summary]) -> Evening:
    """For those who play in the game, and with that game if it counts. `earlier` has the newest first."""
    counted = [one.outcome for one in _run_of_games(game, earlier) if one.outcome and one.outcome.counts]
    results = [result for outcome in counted for result in outcome.results if not result.left]
    scores = []
    for name in _people(game):
        own = [one for one in results if name.casefold() in map(str.casefold, one.people)]
        scores.append(EveningScore(name, sum(one.won for one in own), sum(one.total for one in own)))
    return Evening(len(counted), tuple(sorted(scores, key=lambda one: (-one.wins, -one.points))))


def _run_of_games(game: Summary, earlier: Iterable[Summary]) -> Iterator[Summary]:
    """A pause ends the evening, and midnight does not. A game on paper has no time of day, and is in none."""
    if not (game.started and game.outcome) or game.outcome.on_paper:
        return
    yield game
    began, people = game.started, set(map(str.casefold, _people(game)))
    for one in earlier:
        if not (one.started and one.outcome) or one.outcome.on_paper:
            continue
        if began - one.started > LONGEST_GAP:
            return
        if people.intersection(map(str.casefold, _people(one))):
            began = one.started
            yield one


def _people(game: Summary) -> list[str]:
    results = game.outcome.results if game.outcome else ()
    return [name for result in results if not result.left for name in result.people]
