"""How time and memory grow with the input. Times are the processor's, so a busy computer changes little."""

import json
import random
import statistics
import time
import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from flask.testing import FlaskClient

from lab.benchmark.pad import random_moves
from scorer.formats.event_json import MOST_EVENTS
from scorer.formats.exports import MOST_GAMES, LoadedGame, SavedGame, export_json
from scorer.game.events import End, Event, Place, Points, Replace
from scorer.game.game import Game
from scorer.tiles import CLASSIC
from web.app import create_app
from web.games.service import Games
from web.games.store import Store
from web.games.store.stored_game import StoredGame

PLAYERS = ("Ann", "Ben")
TABLES = (PLAYERS, ("Ben", "Cy", "Ann"), ("Di", "Ann", "Ben", "Cy"))  # of the games in History
FIRST_DAY = datetime(2020, 1, 1, tzinfo=UTC)
HISTORY_SIZES = (MOST_GAMES // 100, MOST_GAMES // 10, MOST_GAMES)
IMPORT_SIZES = (10, 100)  # an import plays every game, so ten times the games take ten times as long


def typed_turns(changes: int) -> list[Event]:
    return [Points(2)] * changes


def corrections(changes: int) -> list[Event]:
    """Each correction is followed by a turn, so that no part of the pad stays as it was played."""
    return [event for turn in range(changes // 2) for event in (Points(2), Replace(turn // 2, Points(3)))]


def long_game_rows() -> Iterator[tuple[str, str]]:
    """One game is imported, opened and exported, at a tenth of the limit and at the limit."""
    for title, events in (("typed turns", typed_turns), ("turns and corrections", corrections)):
        for changes in (MOST_EVENTS // 10, MOST_EVENTS):
            work = partial(round_trip, export_of(events(changes), 1))
            spent = min(seconds(work) for _ in range(3))
            yield f"a game of {changes:,} {title}", f"{spent:.2f} s, {megabytes(work):.1f} MB"


def collection_rows() -> Iterator[tuple[str, str]]:
    yield from history_rows()
    yield from import_rows()


def history_rows(counts: Sequence[int] = HISTORY_SIZES) -> Iterator[tuple[str, str]]:
    originals = [SavedGame("", FIRST_DAY, table, CLASSIC, 0, tuple(whole_game(table))) for table in TABLES]
    for count in counts:
        with TemporaryDirectory() as folder:
            fill_with_copies(Path(folder), originals, count)
            start = time.process_time()
            with closing(Store(Path(folder))) as store:
                opening, client = time.process_time() - start, create_app(Games(store)).test_client()
                first, last, player, home = (
                    1000 * statistics.median(seconds(partial(ask, client, address)) for _ in range(11))
                    for address in ("/history", f"/history?page={count}", "/player?name=Ann", "/")
                )
        yield (
            f"{count:,} whole games",
            f"opening {opening:.2f} s; History {first:.0f} ms, its last page {last:.0f} ms, "
            f"a player's page {player:.0f} ms, the first screen {home:.0f} ms",
        )


def import_rows(counts: Sequence[int] = IMPORT_SIZES) -> Iterator[tuple[str, str]]:
    for count in counts:
        export = export_of(whole_game(), count)
        with empty_app() as client:
            importing = seconds(partial(ask, client, "/api/import", export))
            exporting = seconds(partial(ask, client, "/api/export.json"))
        with empty_app() as client:
            held = megabytes(partial(ask, client, "/api/import", export))
        yield (
            f"a file of {count:,} whole games, {len(export) / 1e6:.1f} MB",
            f"import {importing:.1f} s and {held:.1f} MB, export {exporting:.1f} s",
        )


def fill_with_copies(folder: Path, originals: Sequence[SavedGame], count: int) -> None:
    """Saves that many games, an hour apart. Only the originals are played, and their rows are copied."""
    stored = [(game := StoredGame.of(saved), game.outcome()) for saved in originals]
    with closing(Store(folder)) as store, store.transaction():
        for number, (game, outcome) in enumerate(random.Random(0).choices(stored, k=count)):
            setup = game.setup._replace(started=(FIRST_DAY + timedelta(hours=number)).isoformat())
            copy = replace(game, id=f"g{number}", setup=setup)
            store.games.insert(replace(copy, checksum=copy.present_checksum))
            store.summaries.save(copy.id, outcome)


def whole_game(players: Sequence[str] = PLAYERS) -> list[Event]:
    game, events = Game.new(players), list[Event]()
    for move in random_moves(0, 100):
        events.append(Place(move, stands=True))
        game = game.apply(events[-1])
        if game.over:
            return events
    return [*events, End()]


def export_of(events: Sequence[Event], copies: int) -> bytes:
    game = Game.new(PLAYERS).restore(events)
    saved = (
        SavedGame(f"g{number}", FIRST_DAY + timedelta(hours=number), PLAYERS, CLASSIC, 0, tuple(events))
        for number in range(copies)
    )
    return b"".join(export_json(LoadedGame(one, game) for one in saved))


def round_trip(export: bytes) -> None:
    with empty_app() as client:
        ask(client, "/api/import", export)
        ask(client, "/api/games/g0")
        ask(client, "/api/export.json")


@contextmanager
def empty_app() -> Iterator[FlaskClient]:
    with TemporaryDirectory() as folder, closing(Store(Path(folder))) as store:
        yield create_app(Games(store)).test_client()


def ask(client: FlaskClient, address: str, body: bytes | None = None) -> None:
    answer = client.post(address, data=body) if body else client.get(address)
    if answer.status_code != 200:
        raise RuntimeError(f"{address}: {json.dumps(answer.json)}")


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def megabytes(work: Callable[[], object]) -> float:
    """The most that Python held for the work at one time."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
