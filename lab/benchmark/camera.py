"""What a camera costs the server: at a still table, in a recorded game, and over a whole evening."""

import gc
import json
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import urlsplit

import cv2

from lab.render.games import play_out, table_for
from lab.render.staged_film import LEFT, RIGHT, Frames, StagedFilm
from scorer.game.game import Game
from scorer.tiles import CLASSIC
from vision.images.photos import to_jpeg
from vision.images.video import video_frames
from vision.read.model import load_model
from vision.replay import Replay
from web.following.follower import Follower
from web.games.camera_status import CameraState
from web.games.service import Games
from web.games.store import Store
from web.host.server import serving

SIZE = (1280, 720)
PLAYERS = ("Ann", "Ben")
HOUR = 3600


class EveningRun(NamedTuple):
    megabytes: list[float]  # in use after each hour, which is one game
    turns: int
    right: int


def filmed(game: Game, thinking: float, rate: float, seed: int = 0) -> Frames:
    film = StagedFilm(table_for(game.board, SIZE, seed, margin=1.2), rate)
    for turn, side in zip(game.turns, cycle([LEFT, RIGHT])):
        yield from film.lay(dict(turn.tiles), side)
        yield from film.wait(thinking)


@contextmanager
def filming(address: str, game_id: str, frames: Frames) -> Iterator[list[float]]:
    """Sends frames as a browser does. Yields a list that receives the sender's own processor time."""
    jpegs, stop, own = [to_jpeg(frame) for frame, _ in frames], threading.Event(), [0.0]

    def send() -> None:
        with closing(HTTPConnection(address)) as server:
            for jpeg in cycle(jpegs):
                server.request("POST", f"/ui/games/{game_id}/camera/frame?device=bench", jpeg)
                pause = json.load(server.getresponse())["pause"]
                own[:] = [time.thread_time()]
                if stop.wait(pause):
                    return

    (thread := threading.Thread(target=send)).start()
    try:
        yield own
    finally:
        stop.set()
        thread.join()


def reaching_arms() -> Frames:
    """Keeps the watcher as busy as a table can."""
    board = play_out(0, 20).board
    film = StagedFilm(table_for(board, SIZE, 0))
    film.board = dict(board)
    yield from film.point(min(board), LEFT)
    yield from film.wait(1)


def still_table_share(seconds: float = 20) -> float:
    """The share of one core that the server takes while a browser's camera shows it a still board."""
    with TemporaryDirectory() as folder, serving(Path(folder)) as running:
        game_id, still = running.games.start(PLAYERS, CLASSIC), iter(list(reaching_arms())[-2:])
        with filming(urlsplit(running.url).netloc, game_id, still) as own:
            time.sleep(4)
            before = time.process_time() - own[0]
            time.sleep(seconds)
            return (time.process_time() - own[0] - before) / seconds


def replay_pace(video: Path | None = None) -> float:
    """Seconds of video replayed in one second. Without a video, a rendered game is filmed first."""
    if video is None:
        with TemporaryDirectory() as folder:
            writer = cv2.VideoWriter(
                str(path := Path(folder) / "game.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), 10, SIZE
            )
            for frame, _ in filmed(play_out(0, 15), thinking=9, rate=10):
                writer.write(frame)
            writer.release()
            return replay_pace(path)
    length, start = max(second for _, second, _ in video_frames(video)), time.perf_counter()
    for _ in Replay(Game.new(PLAYERS)).add_video(video, load_model()):
        pass
    return length / (time.perf_counter() - start)


def simulate_evening(hours: int = 3, most_turns: int = 99, hour_lasts: float = HOUR) -> EveningRun:
    """A whole game an hour through the server's own objects, on a simulated clock."""
    import psutil  # an extra, which nothing else here needs

    megabytes, turns, right, clock = [], 0, 0, [0.0]
    with TemporaryDirectory() as folder, closing(Store(Path(folder))) as store:
        games = Games(store)
        for hour in range(hours):
            truth, game_id = play_out(hour, most_turns), games.start(PLAYERS, CLASSIC)
            follower = Follower(games, game_id, lambda: clock[0])
            follower.switch(CameraState.WATCHING, "bench")
            for frame, second in filmed(truth, hour_lasts / len(truth.turns) - 2, rate=3, seed=hour):
                clock[0] = hour * hour_lasts + second
                follower.take_frame(frame)
            pairs = zip(truth.turns, games.get(game_id).turns, strict=False)
            right += sum((true.player, true.points) == (seen.player, seen.points) for true, seen in pairs)
            turns += len(truth.turns)
            gc.collect()
            megabytes.append(psutil.Process().memory_info().rss / 1e6)
    return EveningRun(megabytes, turns, right)
