"""Backing up many games with their photos, and importing them, through a server in a process of its own."""

import json
import os
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from multiprocessing import get_context
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.request import ProxyHandler, Request, build_opener

import psutil

from lab.benchmark.growth import FIRST_DAY, PLAYERS, fill_with_copies
from scorer.formats.exports import SavedGame
from scorer.game.events import Event
from scorer.tiles import CLASSIC
from web.games.store import Store
from web.host.server import serving

COUNTS = (100, 1000)  # of games
PHOTOS, PHOTO_BYTES = 50, 30_000  # in each game; that size is usual for a board that is half played
DIRECT = build_opener(ProxyHandler({}))


class ServerProcess(NamedTuple):
    url: str
    process: psutil.Process


def backup_rows(events: Sequence[Event], counts: Sequence[int] = COUNTS) -> Iterator[tuple[str, str]]:
    """Each game has those events. The largest run needs 8 GB in the temporary folder."""
    for count in counts:
        with TemporaryDirectory() as name:
            old, new, file = (Path(name) / part for part in ("old", "new", "backup.zip"))
            fill(old, events, count)
            with server_on(old) as server:
                backing_up = measured(server, partial(download, server.url, file))
            with server_on(new) as server:
                importing = measured(server, partial(upload, server.url, file, count))
                again = measured(server, partial(upload, server.url, file, 0))
            yield (
                f"{count:,} games of {PHOTOS} photos, {file.stat().st_size / 1e6:,.0f} MB",
                f"backup {backing_up}; import {importing}; the same again {again}",
            )


def fill(folder: Path, events: Sequence[Event], count: int) -> None:
    fill_with_copies(folder, [SavedGame("", FIRST_DAY, PLAYERS, CLASSIC, 0, tuple(events))], count)
    with closing(Store(folder)) as store:
        for game_id in store.games.ids():
            store.photos.save(game_id, {turn: os.urandom(PHOTO_BYTES) for turn in range(1, PHOTOS + 1)})


@contextmanager
def server_on(folder: Path) -> Iterator[ServerProcess]:
    context = get_context("spawn")
    here, there = context.Pipe()
    process = context.Process(target=serve, args=(folder, there))
    process.start()
    there.close()
    try:
        yield ServerProcess(here.recv(), psutil.Process(process.pid))
    finally:
        here.close()
        process.join()


def serve(folder: Path, parent: Connection) -> None:
    with serving(folder) as running:
        parent.send(running.url)
        parent.poll(None)  # until it closes its end


def measured(server: ServerProcess, work: Callable[[], None]) -> str:
    """The server's time on the processor, the time on the clock, and the most memory of its whole process."""
    before, start, peak = sum(server.process.cpu_times()[:2]), time.perf_counter(), 0
    with ThreadPoolExecutor() as pool:
        working = pool.submit(work)
        while not working.done():
            peak = max(peak, server.process.memory_info().rss)
            time.sleep(0.005)
        working.result()
    spent = sum(server.process.cpu_times()[:2]) - before
    return f"{spent:.1f} s ({time.perf_counter() - start:.0f} s on the clock), {peak / 1e6:.0f} MB"


def download(url: str, path: Path) -> None:
    with DIRECT.open(f"{url}/api/backup") as answer, path.open("wb") as file:
        shutil.copyfileobj(answer, file)


def upload(url: str, path: Path, new_games: int) -> None:
    with path.open("rb") as file:
        request = Request(f"{url}/api/import", file, {"Content-Length": str(path.stat().st_size)})
        with DIRECT.open(request) as answer:
            report = json.load(answer)
    if (report["imported"], report.get("photos", 0)) != (new_games, new_games * PHOTOS):
        raise RuntimeError(f"The import answered {report}")
