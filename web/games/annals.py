"""Records, streaks and head-to-head results. They are read from the table of results: no game is played."""

import sqlite3
from dataclasses import dataclass
from typing import Any

from scorer.game.records import Feat, Rivalry
from scorer.tiles import VARIANTS, Variant
from web.games.database import Database

# For each feat that is kept by variant: its column, and which results take part. Each has an index.
COLUMNS = {
    Feat.GAME: ("total", "NOT to_target"),
    Feat.TURN: ("best_turn", "TRUE"),
    Feat.QWIRKLES: ("qwirkles", "TRUE"),
}
EARLIER = "(started, number) < (:started, :number)"
OTHER = "number != :number"
# A player's games in their order are a text of these signs. SQLite joins 10,000 in a millisecond or two.
WON, LOST, THIS_WIN = "1", "0", "!"
SHORTEST_STREAK = 2


@dataclass(frozen=True, slots=True)
class Held:
    """A record, and the first who reached it. A streak has no one game, and runs through both variants."""

    feat: Feat
    figure: int
    name: str
    variant: Variant | None = None
    game: str | None = None


@dataclass(frozen=True, slots=True)
class Duel:
    """In how many shared games a player finished ahead of another, level, and behind."""

    rival: str
    ahead: int
    level: int
    behind: int


@dataclass(frozen=True, slots=True)
class Career:
    records: tuple[Held, ...]
    streak: int  # the one that is running
    duels: tuple[Duel, ...]  # the most games first
    latest: tuple[str, ...]  # games, the newest first


class Annals:
    def __init__(self, database: Database) -> None:
        self._transaction = database.transaction

    def records(self) -> list[Held]:
        with self._transaction() as db:
            runs = {player: longest(form) for player, form in forms(db).items()}
            most = max(runs.values(), default=0)
            holders = [player for player, run in runs.items() if run == most >= SHORTEST_STREAK]
            return [*bests(db), *(Held(Feat.STREAK, most, spelling(db, player)) for player in holders)]

    def career(self, name: str, most_games: int, most_rivals: int) -> Career:
        player = name.casefold()
        with self._transaction() as db:
            form = forms(db, "player = :player", player=player).get(player, "")
            streak = [Held(Feat.STREAK, longest(form), name)] * (longest(form) >= SHORTEST_STREAK)
            duels = db.execute(
                "SELECT player, sum(lead > 0), sum(lead = 0), sum(lead < 0) FROM"
                " (SELECT other.player, own.total + own.head_start - other.total - other.head_start AS lead"
                "  FROM results AS own JOIN results AS other ON other.game = own.game"
                "  WHERE own.player = :player AND other.player != :player)"
                " GROUP BY player ORDER BY count(*) DESC, player LIMIT :most",
                {"player": player, "most": most_rivals},
            ).fetchall()
            latest = db.execute(
                "SELECT game FROM results WHERE player = ? ORDER BY started DESC, number DESC LIMIT ?",
                [player, most_games],
            )
            return Career(
                (*bests(db, "player = :player", player=player), *streak),
                len(form.rpartition(LOST)[2]),
                tuple(Duel(spelling(db, rival), *counts) for rival, *counts in duels),
                tuple(game for (game,) in latest),
            )

    def last_table(self, name: str) -> tuple[str, ...]:
        """The players of their latest game that counts, by seat."""
        with self._transaction() as db:
            found = db.execute(
                "SELECT name FROM results WHERE game = (SELECT game FROM results WHERE player = ?"
                " ORDER BY started DESC, number DESC LIMIT 1) ORDER BY rowid",
                [name.casefold()],
            )
            return tuple(one for (one,) in found)

    def rivalry(self, game_id: str, over: bool, as_then: bool) -> Rivalry:
        """A mark needs an earlier game. Later games raise it too, unless it is wanted `as_then`."""
        with self._transaction() as db:
            row = db.execute("SELECT started, rowid, variant FROM games WHERE id = ?", [game_id]).fetchone()
            if row is None:
                return Rivalry({}, {})
            this = dict(zip(("started", "number", "variant"), row, strict=True))
            marks = {
                feat: best[0]
                for feat in COLUMNS
                if (earlier := top(db, feat, EARLIER, **this))
                if (best := earlier if as_then else top(db, feat, OTHER, **this))
            }
            if not over:
                return Rivalry(marks, {})
            found = forms(db, f"{EARLIER} OR number = :number" if as_then else "TRUE", **this)
        streaks = {
            player: len(before.rpartition(LOST)[2]) + 1
            for player, form in found.items()
            for before, sign, after in [form.partition(THIS_WIN)]
            if sign and not after.startswith(WON)
        }
        if most := max(map(longest, found.values()), default=0):
            marks[Feat.STREAK] = most
        return Rivalry(marks, streaks)


def top(db: sqlite3.Connection, feat: Feat, among: str, **values: Any) -> tuple[int, str, str] | None:
    """The highest figure in `:variant`, with its player and its game."""
    column, counted = COLUMNS[feat]
    found: tuple[int, str, str] | None = db.execute(
        f"SELECT {column}, player, game FROM results INDEXED BY results_by_{column}"
        f" WHERE variant = :variant AND {column} > 0 AND {counted} AND {among}"
        f" ORDER BY {column} DESC, started, number LIMIT 1",
        values,
    ).fetchone()
    return found


def bests(db: sqlite3.Connection, among: str = "TRUE", **values: Any) -> list[Held]:
    return [
        Held(feat, best[0], spelling(db, best[1]), variant, best[2])
        for variant in VARIANTS.values()
        for feat in COLUMNS
        if (best := top(db, feat, among, variant=variant.name, **values))
    ]


def forms(db: sqlite3.Connection, among: str = "TRUE", **values: Any) -> dict[str, str]:
    """The wins and losses of each player who has ever won. A win in the game `:number` has its own sign."""
    found = db.execute(
        "SELECT player, (SELECT group_concat(sign, '') FROM"
        f" (SELECT CASE WHEN won AND number = :number THEN '{THIS_WIN}' ELSE won END AS sign FROM results"
        f"  WHERE player = s.player AND ({among}) ORDER BY started, number))"
        " FROM standings AS s WHERE wins > 0",
        {"number": None, **values},
    )
    return {player: form for player, form in found if form}


def longest(form: str) -> int:
    return max(map(len, form.replace(THIS_WIN, LOST).split(LOST)))


def spelling(db: sqlite3.Connection, player: str) -> str:
    """As in their latest game."""
    query = "SELECT name FROM results WHERE player = ? ORDER BY started DESC, number DESC LIMIT 1"
    return str(db.execute(query, [player]).fetchone()[0])
