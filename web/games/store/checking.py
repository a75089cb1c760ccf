"""Finds the damaged games as the database is opened, because History reads no events."""

import sqlite3
from contextlib import suppress
from dataclasses import replace

from scorer.game.standings import outcome
from web.games.store.database import UNREADABLE
from web.games.store.stored_game import DamagedGame, StoredGame, read_game
from web.games.store.summaries import parse_outcome, write_outcome

MATCHES_NOTHING = -1  # the checksum of a game that was damaged before it had one


def check_games(db: sqlite3.Connection) -> None:
    """It writes only where it finds a change, so that a full disk does not keep the games shut."""
    for game_id, damaged in db.execute("SELECT id, damaged FROM games ORDER BY rowid").fetchall():
        if (game := read_game(db, game_id)) is None:
            continue
        if game.checksum is None:
            game = replace(game, checksum=first_checksum(db, game))
            db.execute("UPDATE games SET checksum = ? WHERE id = ?", [game.checksum, game_id])
        if game.checksum != game.present_checksum:
            if not damaged:
                write_outcome(db, game_id, None)
        elif damaged:  # it gets another try, in case someone has mended it
            db.execute("UPDATE games SET outcome = NULL WHERE id = ?", [game_id])


def first_checksum(db: sqlite3.Connection, game: StoredGame) -> int:
    """For a game of a format without checksums. It has to agree with all else that was saved about it."""
    saved, summary = db.execute("SELECT version, outcome FROM games WHERE id = ?", [game.id]).fetchone()
    versions = [version for version, _ in game.events]
    if not isinstance(saved, int) or saved > len(versions) or versions != list(range(1, len(versions) + 1)):
        return MATCHES_NOTHING
    try:
        results = [(one.name, one.total) for one in parse_outcome(summary).results]
    except UNREADABLE:  # the first format has no outcomes
        db.execute("UPDATE games SET outcome = NULL WHERE id = ?", [game.id])
        return game.present_checksum
    with suppress(DamagedGame):
        _, played = replace(game, checksum=game.present_checksum).played()
        if results == list(zip(played.players, played.totals, strict=True)):
            write_outcome(db, game.id, outcome(played))  # a rebuilt file has no results yet
            return game.present_checksum
    return MATCHES_NOTHING
