"""What History shows of each game, kept beside the events so that no page has to play them."""

import json
import sqlite3
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, astuple, dataclass, replace
from datetime import UTC, date, datetime
from zlib import crc32

from scorer.formats.exports import LONGEST_JOINED_NOTE, parse_note, parse_time
from scorer.formats.parsing import parse_players, parse_variant
from scorer.game.standings import Outcome, Result, Standing
from scorer.tiles import Variant
from web.games.store.database import UNREADABLE, Database
from web.games.store.statistics import AT

EARLIEST_SHOWN = datetime(1970, 1, 3, tzinfo=UTC)  # Windows has no local time for the days before


@dataclass(frozen=True, slots=True)
class Summary:
    """A damaged game has no outcome, and of the rest only what can still be read."""

    id: str
    started: datetime | None
    players: tuple[str, ...]
    variant: Variant | None
    outcome: Outcome | None
    day: date | None = None
    note: str = ""

    @property
    def unfinished(self) -> bool:
        return bool(self.outcome and not self.outcome.over)


class Summaries:
    def __init__(self, database: Database) -> None:
        self._transaction = database.transaction

    def count(self) -> int:
        with self._transaction() as db:
            return int(db.execute("SELECT count(*) FROM games").fetchone()[0])

    def listed(self, most: int, skip: int) -> list[str]:
        with self._transaction() as db:
            found = db.execute(
                "SELECT id FROM games ORDER BY damaged DESC, started DESC, rowid DESC LIMIT ? OFFSET ?",
                [most, skip],
            )
            return [game_id for (game_id,) in found]

    def lacking(self, most: int) -> list[str]:
        """Games that have yet to be played through, as those of an older file."""
        with self._transaction() as db:
            return [
                one for (one,) in db.execute("SELECT id FROM games WHERE outcome IS NULL LIMIT ?", [most])
            ]

    def get(self, game_id: str) -> Summary | None:
        """None if the game has to be played through first."""
        with self._transaction() as db:
            started, players, variant, outcome, damaged, note, awaited = db.execute(
                "SELECT started, players, variant, outcome, damaged, CAST(note AS TEXT), awaited"
                " FROM games WHERE id = ?",
                [game_id],
            ).fetchone()
        time, names = None, tuple[str, ...]()
        with suppress(*UNREADABLE):
            time = local_time(parse_time(started))
        with suppress(*UNREADABLE):
            names = parse_players(json.loads(players))
        if damaged:
            return None if outcome is None else Summary(game_id, time, names, None, None)
        with suppress(*UNREADABLE):
            if time and names:
                ended = parse_outcome(outcome) if awaited is None else undecided(parse_outcome(outcome))
                day = day_of(parse_time(started), ended.on_paper)
                note = parse_note(note, LONGEST_JOINED_NOTE)
                return Summary(game_id, time, names, parse_variant(variant), ended, day, note)
        return None

    def save(self, outcomes: Mapping[str, Outcome | None]) -> None:
        """None marks a game as damaged."""
        with self._transaction() as db:
            for game_id, outcome in outcomes.items():
                write_outcome(db, game_id, outcome)

    def standings(self) -> list[Standing]:
        """The most wins first. "ann" and "Ann" are one player, spelt as in their latest game."""
        with self._transaction() as db:
            found = db.execute(
                "SELECT"
                " (SELECT name FROM results WHERE player = s.player ORDER BY at DESC LIMIT 1),"
                " games, wins, 1.0 * points / games AS average, qwirkles,"
                " (SELECT max(best_turn) FROM results WHERE player = s.player)"
                " FROM standings AS s WHERE games > 0 ORDER BY wins DESC, average DESC, player"
            )
            return [Standing(*row) for row in found]


def write_outcome(db: sqlite3.Connection, game_id: str, outcome: Outcome | None) -> None:
    """Triggers keep the standings in step with the results. A player who left has no result."""
    db.execute(
        "UPDATE games SET outcome = ?, damaged = ? WHERE id = ?",
        [outcome_text(outcome) if outcome else "", outcome is None, game_id],
    )
    db.execute("DELETE FROM results WHERE game = ?", [game_id])
    if outcome and outcome.counts:
        db.executemany(
            "INSERT INTO results (game, started, variant, at,"
            " player, name, total, head_start, won, qwirkles, best_turn, to_target)"
            f" SELECT id, started, variant, {AT},"
            " :player, :name, :scored, :total - :scored, :won, :qwirkles, :best_turn, :to_target"
            " FROM games WHERE id = :game AND awaited IS NULL",
            [
                asdict(result)
                | {"player": result.name.casefold(), "scored": result.scored}
                | {"game": game_id, "to_target": outcome.to_target}
                for result in outcome.results
                if not result.left
            ],
        )


def undecided(outcome: Outcome) -> Outcome:
    """A game is listed as not finished while its last move waits to be counted."""
    results = tuple(replace(result, won=False) for result in outcome.results)
    return replace(outcome, over=False, counts=False, results=results)


def outcome_text(outcome: Outcome) -> str:
    """With a checksum in front, so that a damaged one is made again and never shown."""
    text = json.dumps(astuple(outcome))
    return f"{crc32(text.encode()):08x}{text}"


def parse_outcome(text: object) -> Outcome:
    if not isinstance(text, str) or int(text[:8], 16) != crc32(text[8:].encode()):
        raise ValueError("the outcome is missing or damaged")
    over, counts, results, *rest = json.loads(text[8:])  # a file of version 2 has no rest
    return Outcome(over, counts, tuple(Result(*result) for result in results), *rest)


def local_time(time: datetime) -> datetime:
    return max(time, EARLIEST_SHOWN).astimezone()


def day_of(started: datetime, on_paper: bool) -> date:
    """A game on paper has the same day in every time zone."""
    return (started if on_paper else local_time(started)).date()
