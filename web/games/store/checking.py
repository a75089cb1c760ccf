"""Finds the damaged games as the database is opened, because History reads no events."""

from dataclasses import replace
from zlib import crc32

from scorer.game.standings import Outcome
from web.games.store.database import UNREADABLE, Database
from web.games.store.games import GameStore
from web.games.store.stored_game import StoredGame
from web.games.store.summaries import SummaryStore, parse_outcome

MATCHES_NOTHING = -1  # the checksum of a game that was damaged before it had one


def check_games(db: Database, games: GameStore, summaries: SummaryStore) -> None:
    """It writes only where it finds a change, so that a full disk does not keep the games shut.

    A game that was damaged gets another try, in case someone has mended it.
    """
    with db.transaction():
        for game_id, unsure in db.rows("SELECT id, damaged OR outcome IS NULL FROM games ORDER BY rowid"):
            if (game := games.read(game_id)) is None:
                continue
            if game.checksum is None:
                summaries.save(game_id, _add_checksum(db, game))
            elif unsure or not game.matches_checksum:
                summaries.correct(game, game.outcome())


def _add_checksum(db: Database, game: StoredGame) -> Outcome | None:
    """For a game of a format without checksums. It has to agree with all else that was saved about it."""
    count, old_outcome = db.row("SELECT version, outcome FROM games WHERE id = ?", [game.id])
    outcome = replace(game, checksum=game.present_checksum).outcome()
    saved = _parse_old_outcome(old_outcome)
    whole = _has_all_events(game, count) and (saved is None or _totals(saved) == _totals(outcome))
    db.execute(
        "UPDATE games SET checksum = ? WHERE id = ?",
        [game.present_checksum if whole else MATCHES_NOTHING, game.id],
    )
    return outcome if whole else None


def _has_all_events(game: StoredGame, count: object) -> bool:
    versions = [version for version, _ in game.events]
    return isinstance(count, int) and count <= len(versions) and versions == list(range(1, len(versions) + 1))


def _parse_old_outcome(text: str) -> Outcome | None:
    """Those formats wrote eight digits of a checksum in front of it. The first format has no outcomes."""
    try:
        return parse_outcome(text[8:]) if int(text[:8], 16) == crc32(str(text[8:]).encode()) else None
    except UNREADABLE:
        return None


def _totals(outcome: Outcome | None) -> list[tuple[str, int]]:
    return [(result.name, result.total) for result in outcome.results] if outcome else []
