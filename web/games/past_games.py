"""The finished games that the review compares with, and that puzzles come from."""

from collections.abc import Iterable, Iterator
from importlib.resources import files
from itertools import islice

from scorer.formats.parsing import decode_json, parse_new_tiles, parse_variant
from scorer.game.events import End, Place
from scorer.game.game import Game
from scorer.game.standings import outcome
from scorer.game.table import Turn
from scorer.review.players import turns_of
from web.games.history import History
from web.games.store.summaries import Summary

FARTHEST = 60  # games that one search looks back, so that a long history does not slow the page
COMPARED_GAMES = 5


def games_from(history: History, game_id: str | None) -> list[str]:
    """That game, or else the newest, and the games before it."""
    ids = history.ids()
    return ids[ids.index(game_id) if game_id in ids else 0 :][:FARTHEST]


def finished_on_pad(history: History, ids: Iterable[str]) -> Iterator[Summary]:
    return (one for one in history.finished(ids) if one.outcome and not one.outcome.on_paper)


def earlier_turns(history: History, game_id: str, game: Game, seat: int) -> list[list[Turn]]:
    """The player's turns in each of their last few games of this variant before this one.

    A game on a shared seat counts for both. Two who share this seat get the games that they played together.
    """
    people = set(map(str.casefold, outcome(game).results[seat].people))
    each = (
        turns_of(earlier, at)
        for summary in finished_on_pad(history, games_from(history, game_id)[1:])
        if summary.outcome and summary.variant == game.variant
        for at, result in enumerate(summary.outcome.results)
        if people.issubset(map(str.casefold, result.people))
        for _, earlier in history.load_each([summary.id])
    )
    return list(islice(filter(None, each), COMPARED_GAMES))


def sample_game() -> Game:
    """The game that the demo plays from photos."""
    about = decode_json((files("sample_images") / "game" / "game.json").read_bytes())
    turns = [Place(parse_new_tiles(turn["tiles"])) for turn in about["turns"]]
    return Game.new(about["players"], parse_variant(about["variant"])).apply(*turns, End())
