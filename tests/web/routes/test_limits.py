"""What happens at each stated limit."""

import errno
import io
import json
import os
import re
import tempfile
from contextlib import closing
from datetime import UTC, datetime
from http.client import HTTPConnection
from urllib.parse import urlsplit

from lab.benchmark.growth import export_of
from scorer import CLASSIC, End, Points
from scorer.formats.event_json import MOST_EVENTS
from scorer.formats.exports import MOST_GAMES
from scorer.formats.parsing import LARGEST_JSON
from scorer.game.events import Adopt
from tests.scorer.playing import place
from tests.web.calling import post, start, totals
from tests.web.games.test_store import jpeg, photograph
from web.app import create_app
from web.games import writes
from web.games.service import Games
from web.games.store import Store
from web.host.server import serving
from web.routes import history
from web.routes.context import LARGEST_BODY


def travelled(client, folder, address):
    """The game as another computer has it from the export."""
    with closing(Store(folder / "elsewhere")) as store:
        other = create_app(Games(store)).test_client()
        assert other.post("/api/import", data=client.get("/api/export.json").data).status_code == 200
        assert other.get("/history").status_code == 200
        return other.get(address).json


def test_a_full_game_can_be_ended_and_then_travels(games, client, tmp_path):
    address = start(client)
    games.change(games.current(), 0, [Points(2)] * MOST_EVENTS)
    assert "too many entries" in post(client, address, points=2).json["error"]
    ended = post(client, address, "end", went_out="Ben").json
    assert (ended["over"], totals(ended)) == (True, [5000, 5006])
    assert travelled(client, tmp_path, address) == ended


def test_a_game_with_a_full_log_can_be_ended(games, client, tmp_path, monkeypatch):
    address = start(client)
    photograph(games, games.current(), place("+r1 +r2"), jpeg())
    monkeypatch.setattr(writes, "MOST_CHANGES", games.state(games.current()).logged)
    assert "too many entries" in post(client, address, points=2).json["error"]
    ended = post(client, address, "end").json
    assert (ended["over"], totals(ended)) == (True, [2, 0])
    assert travelled(client, tmp_path, address) == ended


def test_the_highest_totals_travel_from_a_computer_that_lost_the_time(tmp_path):
    with closing(Store(tmp_path)) as store:
        games = Games(store, lambda: datetime.fromtimestamp(60, UTC))
        games.change(game_id := games.start(["Ann", "Ben"], CLASSIC), 0, [Adopt({}, (10**6, 0)), Points(2)])
        client = create_app(games).test_client()
        assert totals(travelled(client, tmp_path, f"/api/games/{game_id}")) == [10**6 + 2, 0]


def test_an_import_may_be_larger_than_other_json(client):
    export = export_of([Points(2)], 2).replace(b', {"id"', b"," + b" " * LARGEST_JSON + b'{"id"')
    assert client.post("/api/import", data=export).json == {"games": 2, "imported": 2}


def test_a_newer_version_is_named_even_if_it_comes_after_the_games(client):
    export = {
        "format": "qwirkle-games",
        "games": [{"id": "a", "events": [{"type": "juggle"}]}],
        "version": 99,
    }
    assert "newer version" in client.post("/api/import", data=json.dumps(export)).json["error"]


def test_one_game_too_many(client):
    export = {"format": "qwirkle-games", "version": 1, "games": [{}] * (MOST_GAMES + 1)}
    assert "at most 10000" in client.post("/api/import", json=export).json["error"]


def test_more_games_than_one_file_may_hold_are_offered_in_parts(client, monkeypatch):
    client.post("/api/import", data=export_of([], 3))
    monkeypatch.setattr(history, "MOST_GAMES", 2)
    links = re.findall(r'href="(/api/export.json[^"]*)"', client.get("/history").text)
    assert [[game["id"] for game in client.get(link).json["games"]] for link in links] == [
        ["g0", "g1"],
        ["g2"],
    ]
    assert client.get("/api/export.json?part=3").status_code == 404


def test_history_is_paged_and_its_standings_count_every_game(client):
    client.post("/api/import", data=export_of([Points(2), End()], 50))
    pages = [client.get(f"/history?page={number}").text for number in (1, 2, 3, 99)]
    listed = [game_id for page in pages[:3] for game_id in re.findall(r'data-game="(\w+)"', page)]
    assert (listed, pages[3]) == ([f"g{number}" for number in range(49, -1, -1)], pages[2])
    assert [('rel="prev"' in page, 'rel="next"' in page, "50 games" in page) for page in pages[:3]] == [
        (False, True, True),
        (True, True, False),
        (True, False, False),
    ]


def test_history_reads_no_events_and_asks_no_more_often_with_twenty_times_the_games(tmp_path):
    def steps_and_statements(count):
        steps, statements = [], []
        with closing(Store(tmp_path / str(count))) as store:
            create_app(Games(store)).test_client().post(
                "/api/import", data=export_of([Points(2), End()], count)
            )
        with closing(Store(tmp_path / str(count))) as store:
            client = create_app(Games(store)).test_client()
            with store.database.transaction() as db:
                db.set_progress_handler(lambda: steps.append(1), 1)
                db.set_trace_callback(statements.append)
            answers = [client.get("/history"), client.delete("/api/games/g3"), client.get("/history")]
            assert {answer.status_code for answer in [*answers, client.get("/")]} == {200}
        assert not any("FROM events" in statement for statement in statements)
        return len(steps), len(statements)

    (steps, statements), (more_steps, more_statements) = map(steps_and_statements, (30, 600))
    assert more_statements == statements
    assert more_steps - steps < 300 * (600 - 30)  # a few passes over an index of the results


def test_an_upload_with_the_temporary_folder_full(client, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    form = b'--x\r\nContent-Disposition: form-data; name="photo"; filename="a.jpg"\r\n\r\n%b\r\n--x--\r\n'
    address = start(client)
    monkeypatch.setattr(tempfile, "TemporaryFile", full)
    answer = client.post(
        f"{address}/photo",
        data=io.BytesIO(form % bytes(2**20)),
        content_type="multipart/form-data; boundary=x",
    )
    assert (answer.status_code, "disk full" in answer.json["error"]) == (507, True)


def test_a_chunked_body_is_taken_up_to_the_limit_and_no_further(tmp_path):
    with serving(tmp_path) as running:
        for size, status in [(LARGEST_BODY, 201), (LARGEST_BODY + 1, 413)]:
            with closing(HTTPConnection(urlsplit(running.url).netloc)) as server:
                server.request("POST", "/api/games", iter([b'{"players": ["Ann", "Ben"]}'.ljust(size)]))
                assert server.getresponse().status == status
        assert len(running.games.history.ids()) == 1
