"""What History shows of each game. It is saved beside the events, so that no list has to play a game."""

import json
from contextlib import suppress
from dataclasses import asdict, astuple, dataclass, replace
from datetime import UTC, date, datetime

from scorer.formats.exports import LONGEST_JOINED_NOTE, parse_note, parse_time
from scorer.formats.parsing import parse_players, parse_variant
from scorer.game.standings import Outcome, Result
from scorer.tiles import Variant
from web.games.date_span import ALL_DAYS, DateSpan
from web.games.errors import NoSuchGame
from web.games.store.database import UNREADABLE, Database
from web.games.store.games import GameStore
from web.games.store.spans import within
from web.games.store.statistics import GAME_ORDER
from web.games.store.stored_game import StoredGame

EARLIEST_SHOWN = datetime(1970, 1, 3, tzinfo=UTC)  # Windows has no local time for the days before


@dataclass(frozen=True, slots=True)
class Summary:
    """A damaged game has no outcome, and of the rest only what can still be read."""

    id: str
    started: datetime | None
    players: tuple[str, ...]
    variant: Variant | None = None
    outcome: Outcome | None = None
    day: date | None = None
    note: str = ""
    ended: datetime | None = None  # when it last came to an end, if that is known

    @property
    def unfinished(self) -> bool:
        return bool(self.outcome and not self.outcome.over)

    @property
    def names(self) -> list[str]:
        """The players as they were called last, after any change of name."""
        return [result.name for result in self.outcome.results] if self.outcome else []


class SummaryStore:
    def __init__(self, db: Database, games: GameStore) -> None:
        self._db = db
        self._games = games

    def page(self, most: int, skip: int = 0, span: DateSpan = ALL_DAYS) -> list[Summary]:
        """The damaged games first, and then the newest."""
        with self._db.transaction():
            ids = self._db.column(
                f"SELECT id FROM games WHERE {within(span, 'started')}"
                " ORDER BY damaged DESC, started DESC, rowid DESC LIMIT ? OFFSET ?",
                [most, skip],
            )
            return list(map(self.read, ids))

    def read(self, game_id: str) -> Summary:
        """If the summary cannot be read, the game is played again: its events may be whole."""
        with self._db.transaction():
            if (summary := self._parse(game_id)).outcome or not (game := self._games.read(game_id)):
                return summary
            self.correct(game, game.outcome())
            return self._parse(game_id)

    def save(self, game_id: str, outcome: Outcome | None) -> None:
        """None marks the game as damaged. A game that counts gets a result for each player who stayed."""
        with self._db.transaction():
            self._db.execute(
                "UPDATE games SET outcome = ?, damaged = ?, on_paper = ? WHERE id = ?",
                [*_columns(outcome), bool(outcome and outcome.on_paper), game_id],
            )
            self._db.execute("DELETE FROM results WHERE game = ?", [game_id])
            if outcome and outcome.counts:
                self._insert_results(game_id, outcome)

    def correct(self, game: StoredGame, outcome: Outcome | None) -> None:
        """Saves what playing the game has shown, if that is news and the game has not changed meanwhile."""
        with self._db.transaction():
            saved = self._db.row("SELECT outcome, damaged FROM games WHERE id = ?", [game.id])
            if saved != _columns(outcome) and self._games.read(game.id) == game:
                self.save(game.id, outcome)

    def rebuild(self, game_id: str) -> None:
        with self._db.transaction():
            if game := self._games.read(game_id):
                self.save(game_id, game.outcome())

    def _parse(self, game_id: str) -> Summary:
        row = self._db.row(
            "SELECT started, players, variant, outcome, damaged, CAST(note AS TEXT), awaited, ended"
            " FROM games WHERE id = ?",
            [game_id],
        )
        if row is None:
            raise NoSuchGame
        started, players, variant, text, damaged, note, awaited, ended = row
        time, end, names = None, None, tuple[str, ...]()
        with suppress(*UNREADABLE):
            time = local_time(parse_time(started))
        with suppress(*UNREADABLE):
            end = local_time(parse_time(ended)) if ended else None
        with suppress(*UNREADABLE):
            names = parse_players(json.loads(players))
        with suppress(*UNREADABLE):
            if time and names and not damaged:
                outcome = parse_outcome(text) if awaited is None else _as_unfinished(parse_outcome(text))
                day = day_of(parse_time(started), outcome.on_paper)
                note = parse_note(note, LONGEST_JOINED_NOTE)
                return Summary(game_id, time, names, parse_variant(variant), outcome, day, note, end)
        return Summary(game_id, time, names)

    def _insert_results(self, game_id: str, outcome: Outcome) -> None:
        of_game = {"game": game_id, "to_target": outcome.to_target}
        self._db.execute_many(
            "INSERT INTO results (game, started, variant, at, on_paper,"
            " player, partner, name, total, head_start, won, qwirkles, best_turn, to_target)"
            f" SELECT id, started, variant, {GAME_ORDER}, on_paper,"
            " :player, :partner, :name, :scored, :total - :scored, :won, :qwirkles, :best_turn, :to_target"
            " FROM games WHERE id = :game AND awaited IS NULL",
            [
                asdict(result)
                | of_game
                | {"name": name, "player": name.casefold(), "scored": result.scored}
                | {"partner": result.partner_of(name).casefold()}
                for result in outcome.results
                if not result.left
                for name in result.people
            ],
        )


def parse_outcome(text: str) -> Outcome:
    over, counts, results, *rest = json.loads(text)  # a file of version 2 has no rest
    return Outcome(over, counts, tuple(Result(*result) for result in results), *rest)


def local_time(time: datetime) -> datetime:
    return max(time, EARLIEST_SHOWN).astimezone()


def day_of(started: datetime, on_paper: bool) -> date:
    """A game on paper has the same day in every time zone."""
    return (started if on_paper else local_time(started)).date()


def _columns(outcome: Outcome | None) -> tuple[str, bool]:
    return json.dumps(astuple(outcome)) if outcome else "", outcome is None


def _as_unfinished(outcome: Outcome) -> Outcome:
    """A game is listed as not finished while its last move waits to be counted."""
    results = tuple(replace(result, won=False) for result in outcome.results)
    return replace(outcome, over=False, counts=False, results=results)
