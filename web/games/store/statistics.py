"""Records, streaks and head-to-head results. They are read from the table of results: no game is played."""

import sqlite3
from dataclasses import dataclass
from typing import Any

from scorer.game.family_records import Feat, Rivalry
from scorer.tiles import VARIANTS, Variant
from web.games.store.database import Database

# For each feat that is kept by variant: its column, and which results take part. Each has an index.
COLUMNS = {
    Feat.GAME: ("total", "NOT to_target"),
    Feat.TURN: ("best_turn", "TRUE"),
    Feat.QWIRKLES: ("qwirkles", "TRUE"),
}
AT = "printf('%s %012d', started, rowid)"  # of a game: its place in the order of results
EARLIER, OTHER = "at < :at", "at != :at"
SHORTEST_STREAK = 2
MOST_SHARERS = 4  # of the longest streak, who are shown


@dataclass(frozen=True, slots=True)
class FamilyRecord:
    """A record, and who holds it. A streak has no one game, and runs through both variants."""

    feat: Feat
    figure: int
    name: str
    variant: Variant | None = None
    game: str | None = None


@dataclass(frozen=True, slots=True)
class HeadToHead:
    """In how many shared games a player finished ahead of another, level, and behind."""

    rival: str
    ahead: int
    level: int
    behind: int

    @property
    def games(self) -> int:
        return self.ahead + self.level + self.behind


@dataclass(frozen=True, slots=True)
class Career:
    records: tuple[FamilyRecord, ...]
    streak: int  # the one that is running
    duels: tuple[HeadToHead, ...]  # the most games first
    latest: tuple[str, ...]  # games, the newest first


class Statistics:
    def __init__(self, database: Database) -> None:
        self._transaction = database.transaction

    def records(self) -> list[FamilyRecord]:
        with self._transaction() as db:
            longest = db.execute(
                "SELECT wins, player FROM streaks WHERE wins = (SELECT max(wins) FROM streaks) AND wins >= ?"
                " ORDER BY since LIMIT ?",
                [SHORTEST_STREAK, MOST_SHARERS],
            )
            holders = dict.fromkeys(longest.fetchall())
            return [*bests(db), *(held_streak(db, *one) for one in holders)]

    def career(self, name: str, most_games: int, most_rivals: int) -> Career:
        player = name.casefold()
        with self._transaction() as db:
            runs = db.execute("SELECT wins FROM streaks WHERE player = ? ORDER BY since", [player])
            streaks = [wins for (wins,) in runs] or [0]
            longest = [held_streak(db, max(streaks), player)] if max(streaks) >= SHORTEST_STREAK else []
            duels = db.execute(
                "SELECT player, sum(lead > 0), sum(lead = 0), sum(lead < 0) FROM"
                " (SELECT other.player, own.total + own.head_start - other.total - other.head_start AS lead"
                "  FROM results AS own JOIN results AS other ON other.game = own.game"
                "  WHERE own.player = :player AND other.player != :player)"
                " GROUP BY player ORDER BY count(*) DESC, player LIMIT :most",
                {"player": player, "most": most_rivals},
            ).fetchall()
            latest = db.execute(
                "SELECT game FROM results WHERE player = ? ORDER BY at DESC LIMIT ?",
                [player, most_games],
            )
            return Career(
                (*bests(db, "player = :player", player=player), *longest),
                streaks[-1],
                tuple(HeadToHead(spelling(db, rival), *counts) for rival, *counts in duels),
                tuple(game for (game,) in latest),
            )

    def last_table(self, name: str) -> tuple[str, ...]:
        """The players of their latest game that counts, by seat."""
        with self._transaction() as db:
            found = db.execute(
                "SELECT name FROM results WHERE game = (SELECT game FROM results WHERE player = ?"
                " ORDER BY at DESC LIMIT 1) ORDER BY rowid",
                [name.casefold()],
            )
            return tuple(one for (one,) in found)

    def rivalry(self, game_id: str, as_then: bool) -> Rivalry:
        """A mark needs an earlier game. Later games raise it too, unless it is wanted `as_then`.

        A streak is a record only while it is the longest of all.
        """
        with self._transaction() as db:
            row = db.execute(f"SELECT {AT}, variant FROM games WHERE id = ?", [game_id]).fetchone()
            if row is None:
                return Rivalry({}, {})
            this = {"at": row[0], "variant": row[1]}
            marks = {
                feat: best[0]
                for feat in COLUMNS
                if (earlier := top(db, feat, EARLIER, **this))
                if (best := earlier if as_then else top(db, feat, OTHER, **this))
            }
            own = streaks_ending(db, game_id)
            longest = db.execute(
                "SELECT player, since, wins FROM streaks ORDER BY wins DESC LIMIT ?", [len(own) + 1]
            )
            others = [one[2] for one in longest if one not in own]
        marks[Feat.STREAK] = max([SHORTEST_STREAK - 1, *others])
        return Rivalry(marks, {player: wins for player, _, wins in own})


def top(db: sqlite3.Connection, feat: Feat, among: str, **values: Any) -> tuple[int, str] | None:
    """The highest figure in `:variant`, and the first game in which it was reached."""
    column, counted = COLUMNS[feat]
    found: tuple[int, str] | None = db.execute(
        f"SELECT {column}, game FROM results INDEXED BY results_by_{column}"
        f" WHERE variant = :variant AND {column} > 0 AND {counted} AND {among}"
        f" ORDER BY {column} DESC, at LIMIT 1",
        values,
    ).fetchone()
    return found


def bests(db: sqlite3.Connection, among: str = "TRUE", **values: Any) -> list[FamilyRecord]:
    """All who reached a record's figure in its game hold it."""
    return [
        FamilyRecord(feat, best[0], spelling(db, player), variant, best[1])
        for variant in VARIANTS.values()
        for feat, (column, _) in COLUMNS.items()
        if (best := top(db, feat, among, variant=variant.name, **values))
        for (player,) in db.execute(
            f"SELECT player FROM results WHERE game = :game AND {column} = :best AND {among} ORDER BY rowid",
            values | {"best": best[0], "game": best[1]},
        ).fetchall()
    ]


def streaks_ending(db: sqlite3.Connection, game_id: str) -> list[tuple[str, str, int]]:
    """Those whose last win is this game."""
    return db.execute(
        "SELECT s.player, since, wins FROM results AS r JOIN streaks AS s ON s.player = r.player"
        " AND since = (SELECT max(since) FROM streaks WHERE player = r.player AND since < r.at)"
        " WHERE game = ? AND won"
        " AND (SELECT won FROM results WHERE player = r.player AND at > r.at ORDER BY at LIMIT 1) IS NOT 1",
        [game_id],
    ).fetchall()


def held_streak(db: sqlite3.Connection, wins: int, player: str) -> FamilyRecord:
    return FamilyRecord(Feat.STREAK, wins, spelling(db, player))


def spelling(db: sqlite3.Connection, player: str) -> str:
    """As in their latest game."""
    query = "SELECT name FROM results WHERE player = ? ORDER BY at DESC LIMIT 1"
    return str(db.execute(query, [player]).fetchone()[0])
