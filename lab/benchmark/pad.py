"""How fast the coach and the score pad answer. Each function returns milliseconds."""

import json
import random
import statistics
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import urlsplit

from lab.benchmark.camera import filming, reaching_arms
from scorer.coach import best_moves
from scorer.formats.public_json import Json, move_json
from scorer.rules import referee
from scorer.rules.moves import legal_moves
from scorer.tiles import ALL_TILES, CLASSIC, HAND_SIZE, Cell, Move, Tile
from web.host.server import serving


class Timing(NamedTuple):
    median: float
    worst: float


def time_best_moves(boards: int = 5, hands: int = 12) -> Timing:
    """The ten best moves on 100-tile boards, with nothing cached. Half the hands are six of one kind."""
    times = []
    for seed in range(boards):
        board, chance = dict(tile for move in random_moves(seed, 100) for tile in move), random.Random(seed)
        for number in range(hands):
            trait = chance.choice(chance.choice(ALL_TILES))
            hand = (
                [tile for tile in ALL_TILES if trait in tile]
                if number % 2
                else chance.sample(ALL_TILES, HAND_SIZE)
            )
            referee.extensions.cache_clear()
            start = time.perf_counter()
            best_moves(board, hand, CLASSIC)
            times.append(time.perf_counter() - start)
    return timing(times)


def time_manual_turn(pages: int = 30) -> Timing:
    """Each turn of a game posted over HTTP, while a camera runs and that many pages fetch every change."""
    with TemporaryDirectory() as folder, serving(Path(folder)) as running:
        game_id = running.games.start(["Ann", "Ben"], CLASSIC)
        address, times = urlsplit(running.url).netloc, []
        # The camera watches a game of its own, so that it does the same work whatever is posted here.
        camera = filming(address, running.games.start(["Cy", "Di"], CLASSIC), reaching_arms())
        with (
            camera,
            listening(address, game_id, pages) as wait_for_pages,
            closing(HTTPConnection(address)) as server,
        ):
            for version, move in enumerate(random_moves(0, 90)):
                turn: Json = {"version": version, "tiles": move_json(move)}
                start = time.perf_counter()
                server.request("POST", f"/api/games/{game_id}/turns", json.dumps(turn))
                answer = json.load(server.getresponse())
                times.append(time.perf_counter() - start)
                if "error" in answer:
                    raise RuntimeError(answer["error"])
                wait_for_pages()
    return timing(times)


@contextmanager
def listening(address: str, game_id: str, pages: int) -> Iterator[Callable[[], object]]:
    """Pages that behave as the real one does. Yields a function that waits until all have caught up."""
    caught_up = threading.Barrier(pages + 1, timeout=30)

    def page() -> None:
        with closing(HTTPConnection(address)) as stream, closing(HTTPConnection(address)) as fetcher:
            stream.request("GET", f"/ui/games/{game_id}/stream")
            for line in stream.getresponse():
                if line.startswith(b"data:"):
                    fetcher.request("GET", f"/ui/games/{game_id}/view")
                    fetcher.getresponse().read()
                if line.startswith((b"retry:", b"data:")):
                    caught_up.wait()

    for _ in range(pages):
        threading.Thread(target=page, daemon=True).start()
    caught_up.wait()
    yield caught_up.wait


def random_moves(seed: int, tiles: int) -> list[Move]:
    """Legal moves from a shuffled set until that many tiles are down."""
    bag, chance, moves = list(ALL_TILES) * 3, random.Random(seed), []
    board: dict[Cell, Tile] = {}
    while len(board) < tiles:
        chance.shuffle(bag)
        for move, _ in legal_moves(board, bag[: min(HAND_SIZE, tiles - len(board))]):
            moves.append(move)
            board.update(move)
            for _, tile in move:
                bag.remove(tile)
            break
    return moves


def timing(seconds: list[float]) -> Timing:
    return Timing(1000 * statistics.median(seconds), 1000 * max(seconds))
