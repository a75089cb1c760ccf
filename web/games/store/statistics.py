"""Standings, records, streaks and head-to-head results: queries on the table `results`.

That table has a row for each player of each game that counts. "ann" and "Ann" are one `player`, who is
spelt as in their latest game. Two who share a seat have a row each.
"""

from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from scorer.game.family_records import Feat, Rivalry
from scorer.game.standings import Standing
from scorer.tiles import VARIANTS, Variant
from web.games.date_span import ALL_DAYS, DateSpan
from web.games.store.database import Database
from web.games.store.spans import within

# For each record that is kept by variant: its column, and which results take part. Each has an index.
RECORD_COLUMNS = {
    Feat.GAME: ("total", "NOT to_target"),
    Feat.TURN: ("best_turn", "TRUE"),
    Feat.QWIRKLES: ("qwirkles", "TRUE"),
}
GAME_ORDER = "printf('%s %012d', started, rowid)"  # of a row in `games`; `results` has it as the column `at`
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


class Streak(NamedTuple):
    """Wins in a row, among the games that the player took part in."""

    first: str  # the `at` of its first game, and of its last
    last: str
    player: str
    wins: int


class Statistics:
    def __init__(self, db: Database) -> None:
        self._db = db

    def standings(self, span: DateSpan = ALL_DAYS) -> list[Standing]:
        """The most wins first."""
        with self._db.transaction():
            rows = self._db.rows(
                "SELECT player, count(*), sum(won) AS wins, avg(total) AS average, sum(qwirkles),"
                f" max(best_turn) FROM results WHERE {within(span, 'at')}"
                " GROUP BY player ORDER BY wins DESC, average DESC, player"
            )
            return [Standing(self.spelling(player), *figures) for player, *figures in rows]

    def records(self, span: DateSpan = ALL_DAYS) -> list[FamilyRecord]:
        among = within(span, "at")
        with self._db.transaction():
            return [*self._best_results(among), *self._longest(self._streaks(among))]

    def career(self, name: str, most_games: int, most_rivals: int) -> Career:
        player = name.casefold()
        with self._db.transaction():
            streaks = self._streaks("player = :player", player=player)
            last = self._db.value("SELECT max(at) FROM results WHERE player = ?", [player])
            latest = self._db.column(
                "SELECT game FROM results WHERE player = ? ORDER BY at DESC LIMIT ?", [player, most_games]
            )
            return Career(
                records=(*self._best_results("player = :player", player=player), *self._longest(streaks)),
                streak=next((streak.wins for streak in streaks if streak.last == last), 0),
                duels=self._head_to_head(player, most_rivals),
                latest=tuple(latest),
            )

    def rivalry(self, game_id: str, as_then: bool) -> Rivalry:
        """The figures that this game has to beat. There is none without an earlier game.

        Later games raise them too, unless they are wanted `as_then`. A streak is a record only while it is
        the longest of all.
        """
        with self._db.transaction():
            row = self._db.row(f"SELECT {GAME_ORDER}, variant FROM games WHERE id = ?", [game_id])
            if row is None:
                return Rivalry({}, {})
            at, variant = row
            marks = {
                feat: best[0]
                for feat in RECORD_COLUMNS
                if (earlier := self._best(feat, "at < :at", at=at, variant=variant))
                if (best := earlier if as_then else self._best(feat, "at != :at", at=at, variant=variant))
            }
            counts = self._db.value("SELECT 1 FROM results WHERE game = ?", [game_id])
            streaks = self._streaks() if counts else []
        marks[Feat.STREAK] = max([SHORTEST_STREAK - 1, *(one.wins for one in streaks if one.last != at)])
        return Rivalry(marks, {one.player: one.wins for one in streaks if one.last == at})

    def last_table(self, name: str) -> list[str]:
        """The players of their latest game that counts, by seat. Of two on a seat, it names one."""
        return self._db.column(
            "SELECT name FROM results WHERE game ="
            " (SELECT game FROM results WHERE player = :player ORDER BY at DESC LIMIT 1)"
            " AND (player = :player OR (partner != :player AND player > partner)) ORDER BY rowid",
            {"player": name.casefold()},
        )

    def spelling(self, player: str) -> str:
        name = self._db.value("SELECT name FROM results WHERE player = ? ORDER BY at DESC LIMIT 1", [player])
        return name or player.title()

    def _best(self, feat: Feat, among: str, **values: str) -> tuple[int, str] | None:
        """The highest figure in `:variant`, and the first game in which it was reached."""
        column, takes_part = RECORD_COLUMNS[feat]
        best: tuple[int, str] | None = self._db.row(
            f"SELECT {column}, game FROM results INDEXED BY results_by_{column}"
            f" WHERE variant = :variant AND {column} > 0 AND {takes_part} AND {among}"
            f" ORDER BY {column} DESC, at LIMIT 1",
            values,
        )
        return best

    def _best_results(self, among: str = "TRUE", **values: str) -> list[FamilyRecord]:
        """All who reached a record's figure in its game hold it."""
        records = []
        for variant in VARIANTS.values():
            for feat, (column, _) in RECORD_COLUMNS.items():
                if best := self._best(feat, among, variant=variant.name, **values):
                    figure, game = best
                    holders = self._db.column(
                        f"SELECT player FROM results WHERE game = :game AND {column} = :figure AND {among}"
                        " ORDER BY rowid",
                        {**values, "figure": figure, "game": game},
                    )
                    records += [
                        FamilyRecord(feat, figure, self.spelling(one), variant, game) for one in holders
                    ]
        return records

    def _streaks(self, among: str = "TRUE", **values: str) -> list[Streak]:
        rows = self._db.rows(f"SELECT player, won, at FROM results WHERE {among} ORDER BY player, at", values)
        runs = (
            (player, [at for *_, at in run]) for (player, won), run in groupby(rows, itemgetter(0, 1)) if won
        )
        return [Streak(wins[0], wins[-1], player, len(wins)) for player, wins in runs]

    def _longest(self, streaks: list[Streak]) -> list[FamilyRecord]:
        """Of those who share the longest streak, the first to have begun it comes first."""
        most = max([SHORTEST_STREAK, *(streak.wins for streak in streaks)])
        holders = dict.fromkeys(
            streak.player for streak in sorted(one for one in streaks if one.wins == most)
        )
        return [FamilyRecord(Feat.STREAK, most, self.spelling(one)) for one in list(holders)[:MOST_SHARERS]]

    def _head_to_head(self, player: str, most: int) -> tuple[HeadToHead, ...]:
        rows = self._db.rows(
            "SELECT player, sum(lead > 0), sum(lead = 0), sum(lead < 0) FROM"
            " (SELECT other.player, own.total + own.head_start - other.total - other.head_start AS lead"
            "  FROM results AS own JOIN results AS other ON other.game = own.game"
            "  WHERE own.player = :player AND other.player NOT IN (:player, own.partner))"
            " GROUP BY player ORDER BY count(*) DESC, player LIMIT :most",
            {"player": player, "most": most},
        )
        return tuple(HeadToHead(self.spelling(rival), *counts) for rival, *counts in rows)
