"""The backup: a zip with a folder for each game. It is written and read one game at a time.

Each file's checksum stands in the file that names it. So a loss or a change shows even after the backup was
unpacked and zipped again.
"""

import json
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo
from zlib import crc32

from scorer.formats.exports import TooNew, parse_id
from scorer.formats.parsing import Malformed, decode_json, fields_of, required, whole_number
from scorer.formats.public_json import Json
from scorer.messages import Message
from web.games.store.bundles import Bundle, Origin
from web.games.store.database import lenient_text
from web.games.store.games import Settings
from web.games.store.profiles import People, ProfileRow
from web.games.store.schema import MIGRATIONS
from web.games.store.stored_game import Setup, StoredGame
from web.games.transfer.zips import DamagedBackup, StreamedFile, Unzipper

FORMAT, FORMAT_VERSION = "qwirkle-backup", len(MIGRATIONS)  # it holds what the database holds
CONTENTS, GAME = "qwirkle-backup.json", "game.json"
LARGEST_NUMBER = 2**53  # far below the end of SQLite's whole numbers, so that rowids can go on from it
UNFIT = (Malformed, ValueError, TypeError, LookupError, AttributeError, RecursionError)  # of a wrong form


def write_backup(bundles: Iterable[Bundle], people: People) -> Iterator[bytes]:
    """The zip in pieces."""
    pieces, now = (
        StreamedFile(),
        max(time.localtime()[:6], (1980, 1, 1, 0, 0, 0)),
    )  # a zip knows no earlier day

    def add(name: str, data: bytes) -> int:
        member = ZipInfo(name, now)
        archive.writestr(member, data, ZIP_STORED if name.endswith(".jpg") else ZIP_DEFLATED)
        return member.CRC

    games = {}
    with ZipFile(pieces, "w") as archive:
        for bundle in bundles:
            folder = f"games/{bundle.game.id}"
            files = {name: add(f"{folder}/{name}", data) for name, data in files_of(bundle).items()}
            games[bundle.game.id] = add(f"{folder}/{GAME}", as_json(bundle_json(bundle) | {"files": files}))
            yield pieces.take()
        contents = {"games": games, **people._asdict()}
        head = {"format": FORMAT, "version": FORMAT_VERSION, "checksum": crc32(as_json(contents))}
        add(CONTENTS, as_json(head | contents))
    yield pieces.take()


def as_json(value: object) -> bytes:
    """Bytes occur only where a value is damaged."""
    return json.dumps(value, default=lenient_text).encode()


def files_of(bundle: Bundle) -> dict[str, bytes]:
    return {
        **{f"photos/{turn}.jpg": jpeg for turn, jpeg in bundle.photos.items()},
        **{f"tiles/{x}_{y}.jpg": jpeg for (x, y), jpeg in bundle.tile_pictures.items()},
        **{f"set-aside/{quote(name, safe='')}": content for name, content in bundle.set_aside.items()},
    }


def bundle_json(bundle: Bundle) -> Json:
    game = bundle.game
    return {
        "setup": game.setup._asdict(),
        "events": game.events,
        "checksum": game.checksum,
        "note": game.note,
        "origin": bundle.origin._asdict(),
        "settings": bundle.settings._asdict(),
        "log": bundle.log,
        "actions": sorted(bundle.actions),
        "counted": list(bundle.counted.items()),
        "awaited": bundle.awaited,
        "ended": bundle.ended,
    }


@dataclass(frozen=True, slots=True)
class Backup:
    people: People
    games: Mapping[str, int]  # the checksums of their files, by their ids
    folder: str  # within the zip
    unzipper: Unzipper

    def bundles(self) -> Iterator[Bundle]:
        for game_id, checksum in self.games.items():
            yield self._bundle(game_id, checksum)

    def _bundle(self, game_id: str, checksum: int) -> Bundle:
        folder = f"{self.folder}games/{game_id}"
        data = self.unzipper.read(f"{folder}/{GAME}", checksum)
        try:
            fields = json.loads(data)
            files = self.unzipper.read_all(folder, fields["files"])
            return parse_bundle(game_id, fields, files)
        except DamagedBackup:
            raise
        except UNFIT as error:
            raise DamagedBackup.unreadable(f"{folder}/{GAME}") from error


def open_backup(unzipper: Unzipper) -> Backup:
    """The backup may lie in any folder of the zip, among other files."""
    found = [name for name in unzipper.names() if name.rpartition("/")[2] == CONTENTS]
    if not found:
        raise DamagedBackup(
            Message("This zip is no backup of the score pad: it has no %(name)s.", name=CONTENTS)
        )
    if len(found) > 1:
        raise DamagedBackup(Message("This zip holds several backups. Import them one by one."))
    data = unzipper.read(found[0])
    try:
        fields = fields_of(decode_json(data), "FILE")
        if whole_number(required(fields, "version"), "version") > FORMAT_VERSION:
            raise TooNew
        contents = {key: fields[key] for key in ("games", *People._fields)}
        if (fields["format"], fields["checksum"]) != (FORMAT, crc32(as_json(contents))):
            raise DamagedBackup.changed(found[0])
        people = People(*([ProfileRow(*to_sql_row(row, 2)) for row in fields[key]] for key in People._fields))
        games = {parse_id(game_id): checksum for game_id, checksum in fields["games"].items()}
    except (TooNew, DamagedBackup):
        raise
    except UNFIT as error:
        raise DamagedBackup.unreadable(found[0]) from error
    return Backup(people, games, found[0].removesuffix(CONTENTS), unzipper)


def parse_bundle(game_id: str, fields: Json, files: Mapping[str, bytes]) -> Bundle:
    """It checks only that the database can hold each value, since a damaged game travels as it is."""

    def within(folder: str, ending: str = ".jpg") -> Iterator[tuple[str, bytes]]:
        for name, data in files.items():
            if name.startswith(folder):
                yield name.removeprefix(folder).removesuffix(ending), data

    rowid, taken_up, action = (fields["origin"][key] for key in Origin._fields)
    tiles = ((name.split("_"), jpeg) for name, jpeg in within("tiles/"))
    return Bundle(
        StoredGame(
            game_id,
            Setup(*(to_sql_value(fields["setup"][key]) for key in Setup._fields)),
            tuple(to_sql_row(row, 2) for row in fields["events"]),
            to_sql_value(fields["checksum"]),
            str(to_sql_value(fields["note"])),
        ),
        Origin(to_number(rowid), to_number(taken_up), action and to_sql_value(action)),
        Settings(*(to_number(fields["settings"][key]) or 0 for key in Settings._fields)),
        tuple(to_sql_row(row, 3) for row in fields["log"]),
        frozenset(str(to_sql_value(action)) for action in fields["actions"]),
        {to_sql_value(turn): to_number(said) for turn, said in fields["counted"]},
        {to_sql_value(int(turn)): jpeg for turn, jpeg in within("photos/")},
        {(to_sql_value(int(x)), to_sql_value(int(y))): jpeg for (x, y), jpeg in tiles},
        {to_sql_value(unquote(name)): content for name, content in within("set-aside/", "")},
        to_number(fields["awaited"]),
        str(to_sql_value(fields["ended"])) if fields.get("ended") else None,  # it came with version 8
    )


def to_number(value: object) -> int | None:
    return value if isinstance(value, int) and abs(value) <= LARGEST_NUMBER else None


def to_sql_value(value: object) -> Any:
    """A whole number or a text. Whatever else damage has made of a value becomes text."""
    return value if to_number(value) is not None else str(value).encode(errors="replace").decode()


def to_sql_row(row: Sequence[object], count: int) -> Any:
    if len(row) != count:
        raise ValueError("a row has another length than its table")
    return tuple(map(to_sql_value, row))
