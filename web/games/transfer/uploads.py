"""Opens a file that is to be imported: a backup, which is a zip, or an export, which is JSON."""

import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from scorer.formats.exports import LARGEST_EXPORT, parse_export
from scorer.game.standings import Outcome, outcome
from scorer.messages import Message
from web.games.limits import MEGABYTE, TooLarge
from web.games.store import Store
from web.games.store.bundles import Bundle
from web.games.store.profiles import People
from web.games.store.stored_game import StoredGame
from web.games.transfer.backup import open_backup
from web.games.transfer.zips import Unzipper

Read = Callable[[int], bytes]  # gives up to that many bytes, and none at the end

ZIP_START = b"PK"


class Contents(NamedTuple):
    games: Iterable[tuple[Bundle, Outcome | None]]  # a damaged game has no outcome
    people: People


@contextmanager
def open_upload(store: Store, read: Read, size: int) -> Iterator[Contents]:
    """The whole file is read and its games are played first, which proves it whole and keeps nobody waiting.

    `size` is what the sender has stated, or 0.
    """
    start, read = _peek(read, len(ZIP_START))
    with store.database.large_write():
        if start == ZIP_START:
            with store.database.temporary_file(iter(lambda: read(MEGABYTE), b"")) as file:
                backup = open_backup(Unzipper(file, store.limits))
                outcomes = [bundle.game.outcome() for bundle in backup.bundles()]
                yield Contents(zip(backup.bundles(), outcomes, strict=True), backup.people)
        elif size > LARGEST_EXPORT:
            raise TooLarge(Message("The file is larger than %(most)d MB.", most=LARGEST_EXPORT // MEGABYTE))
        else:
            games = [(Bundle(StoredGame.of(saved)), outcome(game)) for saved, game in parse_export(read)]
            yield Contents(games, People())


def _peek(read: Read, count: int) -> tuple[bytes, Read]:
    """The first bytes, and a reader that gives them again."""
    start = b"".join(read(1) for _ in range(count))
    again = io.BytesIO(start)
    return start, lambda size: again.read(size) or read(size)
