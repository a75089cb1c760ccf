"""How time and memory grow with the input. Times are the processor's, so a busy computer changes little."""

import json
import statistics
import time
import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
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

PLAYERS = ("Ann", "Ben")
COLLECTIONS = (MOST_GAMES // 100, MOST_GAMES // 10, MOST_GAMES)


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


def collection_rows(counts: Sequence[int] = COLLECTIONS) -> Iterator[tuple[str, str]]:
    for count in counts:
        export = export_of(whole_game(), count)
        with empty_app() as client:
            importing = seconds(partial(ask, client, "/api/import", export))
            pages = [
                1000 * statistics.median(seconds(partial(ask, client, address)) for _ in range(21))
                for address in ("/history", f"/history?page={count}", "/")
            ]
            exporting = seconds(partial(ask, client, "/api/export.json"))
        yield (
            f"{count:,} whole games, {len(export) / 1e6:.1f} MB",
            f"import {importing:.1f} s, export {exporting:.1f} s; History {pages[0]:.1f} ms, "
            f"its last page {pages[1]:.1f} ms, the first screen {pages[2]:.1f} ms",
        )
    for count in counts[:-1]:  # tracing makes the largest too slow to wait for
        with empty_app() as client:
            held = megabytes(partial(ask, client, "/api/import", export_of(whole_game(), count)))
        yield f"importing {count:,} whole games", f"{held:.1f} MB"


def whole_game() -> list[Event]:
    game, events = Game.new(PLAYERS), list[Event]()
    for move in random_moves(0, 100):
        events.append(Place(move, stands=True))
        game = game.apply(events[-1])
        if game.over:
            return events
    return [*events, End()]


def export_of(events: Sequence[Event], copies: int) -> bytes:
    first, game = datetime(2020, 1, 1, tzinfo=UTC), Game.new(PLAYERS).restore(events)
    saved = (
        SavedGame(f"g{number}", first + timedelta(hours=number), PLAYERS, CLASSIC, 0, tuple(events))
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
