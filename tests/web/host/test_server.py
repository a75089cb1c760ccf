"""The real server, and the real process."""

import json
import multiprocessing
import os
import random
import re
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import pytest

from scorer import CLASSIC, Points, Refusal
from web.games.service import Games
from web.games.store import Store
from web.host.server import serving

SERVE = [sys.executable, "-c", "from cli.main import main; main()", "--no-browser", "--port", "0", "--data"]


def connect(url):
    return closing(HTTPConnection(url.removeprefix("http://"), timeout=20))


def call(url, path, body=None):
    with connect(url) as connection:
        connection.request("POST" if body else "GET", path, body and json.dumps(body))
        answer = connection.getresponse()
        return answer.status, json.load(answer)


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def process(folder):
    with subprocess.Popen([*SERVE, folder], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server, re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.kill()


def test_of_twenty_clients_with_one_version_exactly_one_wins(tmp_path):
    with serving(tmp_path) as running:
        game_id, ready = running.games.start(["Ann", "Ben"], CLASSIC), threading.Barrier(20)

        def race(points):
            ready.wait()
            return call(running.url, f"/api/games/{game_id}/turns", {"version": 0, "points": points})[0]

        with ThreadPoolExecutor(20) as pool:
            statuses = list(pool.map(race, range(20)))
        assert sorted(statuses) == [200] + [409] * 19
        assert running.games.history.stored(game_id).parse().events == (Points(statuses.index(200)),)


def test_pages_hear_named_news_and_closed_ones_free_their_threads(tmp_path):
    with serving(tmp_path) as running:
        game_id, hub = running.games.start(["Ann", "Ben"], CLASSIC), running.games.hub
        with connect(running.url) as page:
            page.request("GET", f"/ui/games/{game_id}/stream")
            with page.getresponse() as stream:
                wait_until(lambda: hub.listeners == 1)
                hub.publish("another game", "aim", "not for this page")
                hub.publish(game_id, "aim", {"tiles": 3})
                assert next(line for line in stream if line.startswith(b"event")) == b"event: aim\n"
                assert stream.readline() == b'data: {"tiles": 3}\n'
        wait_until(lambda: hub.listeners == 0)


def test_a_second_copy_says_so(tmp_path):
    with serving(tmp_path / "one") as running:
        second = subprocess.run([*SERVE, tmp_path / "one"], capture_output=True, text=True, timeout=60)
        assert (second.returncode, "Another copy" in second.stderr) == (1, True)
        with (
            pytest.raises(Refusal, match="not free"),
            serving(tmp_path / "two", int(running.url.split(":")[-1])),
        ):
            pass


def keep_writing(folder, game_id, acknowledged):
    games = Games(Store(folder))
    while True:
        version = games.get(game_id).version
        acknowledged.value = games.change(game_id, version, [Points(version % 80)]).version


@pytest.mark.skipif(not hasattr(os, "fork"), reason="without fork, starting 50 processes takes too long")
def test_acknowledged_turns_survive_fifty_kills(tmp_path):
    chance, context = random.Random(0), multiprocessing.get_context("fork")
    for _ in range(50):
        with closing(Store(tmp_path)) as store:
            game_id = Games(store).start(["Ann", "Ben"], CLASSIC)
        acknowledged, enough = context.RawValue("i", 0), chance.randint(1, 10)
        writer = context.Process(target=keep_writing, args=(tmp_path, game_id, acknowledged))
        writer.start()
        wait_until(lambda: acknowledged.value >= enough)  # noqa: B023
        writer.kill()
        writer.join()
        with closing(Store(tmp_path)) as store:
            events = store.games.read(game_id).parse().events
        assert len(events) >= acknowledged.value
        assert events == tuple(Points(version % 80) for version in range(len(events)))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit the files of a running process")
def test_a_full_disk_and_then_a_kill_harm_no_game(tmp_path):
    import resource

    with process(tmp_path) as (server, url):
        game = "/api/games/" + call(url, "/api/games", {"players": ["Ann", "Ben"]})[1]["id"]
        _, before = call(url, f"{game}/turns", {"version": 0, "points": 3})
        _, most = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (0, most))
        status, answer = call(url, f"{game}/turns", {"version": 1, "points": 4})
        assert (status, "disk full" in answer["error"]) == (507, True)
        assert call(url, game) == (200, before)
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (most, most))
        _, after = call(url, f"{game}/turns", {"version": 1, "points": 5})
    with process(tmp_path) as (server, url), connect(url) as page:
        assert call(url, game) == (200, after)
        page.request("GET", game.replace("/api/", "/ui/") + "/stream")
        with page.getresponse():
            server.terminate()
            assert server.wait(20) == 0
