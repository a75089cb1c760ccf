"""Backs up everything, and imports a backup or an export: all of it, or nothing."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from zlib import crc32

from scorer.formats.exports import parse_export
from scorer.game.standings import Outcome, outcome
from web.games.cache import GameCache
from web.games.choices import Choices
from web.games.event_stream import Hub
from web.games.profiles import Profile
from web.games.store import Store
from web.games.store.bundles import Bundle, read_bundle
from web.games.store.profiles import ProfileRow
from web.games.store.stored_game import DamagedGame, StoredGame
from web.games.transfer.backup import People, open_backup, write_backup
from web.games.transfer.importing import Import, ImportReport
from web.games.transfer.zips import Unzipper

PIECE = 2**20  # bytes of an upload


class Transfer:
    def __init__(
        self, store: Store, lock: AbstractContextManager[object], desk: GameCache, hub: Hub, choices: Choices
    ) -> None:
        self._store = store
        self._database = store.database
        self._lock = lock
        self._desk = desk
        self._hub = hub
        self._choices = choices

    def backup(self, only: str | None = None, photos: bool = True) -> Iterator[bytes]:
        """Of all games, or only of one. It writes nothing, and play goes on between two games."""
        with self._database.transaction() as db:
            ids = [only] if only else [one for (one,) in db.execute("SELECT id FROM games ORDER BY rowid")]
            people = People(
                *(
                    [ProfileRow(*row) for row in db.execute(f"SELECT * FROM {table} ORDER BY rowid")]
                    for table in People._fields
                )
            )
        bundles = filter(None, map(self._bundle, ids))
        return write_backup(bundles if photos else map(without_photos, bundles), people)

    def marks(self) -> dict[str, str]:
        """For each game in which something was played, a text that changes with its turns and its note."""
        with self._database.transaction() as db:
            rows = db.execute("SELECT id, checksum, CAST(note AS BLOB) FROM games WHERE version > 0")
            return {game_id: f"{checksum} {crc32(note)}" for game_id, checksum, note in rows}

    def import_backup(self, read: Callable[[int], bytes]) -> ImportReport:
        """The backup is read twice. The first time proves it whole, and keeps nobody waiting."""
        pieces = iter(lambda: read(PIECE), b"")
        with self._database.large_write(), self._database.put_down(pieces) as file:
            backup = open_backup(Unzipper(file, self._store.room.limits))
            outcomes = [outcome_of(bundle.game) for bundle in backup.bundles()]
            return self._take_in(zip(backup.bundles(), outcomes, strict=True), backup.people)

    def import_export(self, read: Callable[[int], bytes]) -> ImportReport:
        games = [(Bundle(StoredGame.of(saved)), outcome(game)) for saved, game in parse_export(read)]
        with self._database.large_write():
            return self._take_in(games, People())

    def other_profiles(self, name: str) -> dict[int, Profile]:
        """By their numbers, the player's choices from other copies that are not in use."""
        (own,), others = self._store.profiles.of([name]), self._store.profiles.others(name)
        return {number: other for number, other in others.items() if other.choices != own.choices}

    def use_other_profile(self, name: str, number: int) -> None:
        """The one that was in use is kept among the others."""
        profiles = self._store.profiles
        with self._lock:
            if other := self.other_profiles(name).get(number):
                profiles.keep_as_other(name, *profiles.of([name]))
                self._choices.change_profile(name, lambda _: other)

    def _take_in(self, games: Iterable[tuple[Bundle, Outcome | None]], people: People) -> ImportReport:
        with self._lock:
            table = self._store.current()
            with self._database.transaction() as db:
                taking = Import(db)
                for bundle, result in games:
                    taking.take_game(bundle, result)
                    if taking.changed:
                        self._store.room.check_import(db)
                for row in people.profiles:
                    taking.take_profile(row)
                for row in people.other_profiles:
                    taking.keep_other_profile(row)
                taking.finish()
            for game_id in taking.changed:
                self._desk.close(game_id)
            self._show_profiles()
            if (current := self._store.current()) != table:
                self._hub.publish(None, "table", current)
        return taking.report

    def _show_profiles(self) -> None:
        for sheet in self._desk.sheets:
            if (profiles := self._store.profiles.of(sheet.game.players)) != sheet.profiles:
                self._desk.show(replace(sheet, profiles=profiles))

    def _bundle(self, game_id: str) -> Bundle | None:
        with self._database.transaction() as db:
            return read_bundle(db, game_id)


def outcome_of(game: StoredGame) -> Outcome | None:
    try:
        return outcome(game.played().game)
    except DamagedGame:
        return None


def without_photos(bundle: Bundle) -> Bundle:
    set_aside = {name: data for name, data in bundle.set_aside.items() if not name.endswith(".jpg")}
    return replace(bundle, photos={}, set_aside=set_aside)
