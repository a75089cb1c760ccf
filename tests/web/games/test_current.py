"""The server knows the game now being played, whatever the clock says."""

import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from scorer import CLASSIC, End, Points
from tests.web.games.test_store import FIXTURES
from web.app import create_app
from web.games.errors import NoSuchGame
from web.games.service import Games
from web.games.store import Store
from web.games.store.database import FILE_NAME


def dated(game_id, year, *events):
    about = {"id": game_id, "started": f"{year}-01-01", "players": ["Cy", "Di"], "variant": "classic"}
    return about | {"first": 0, "events": events, "totals": [0, 0]}


def bring(client, *games):
    answer = client.post("/api/import", json={"format": "qwirkle-games", "version": 1, "games": games})
    assert answer.json["imported"] == len(games)


def test_the_clock_goes_back(tmp_path):
    hour = 20
    with closing(Store(tmp_path)) as store:
        games = Games(store, lambda: datetime(2026, 1, 1, hour, tzinfo=UTC))
        first = games.start(["Ann", "Ben"], CLASSIC)
        hour = 19
        second = games.start(["Ann", "Ben"], CLASSIC)
        games.change(first, 0, [Points(3)])
    with closing(Store(tmp_path)) as store:
        games = Games(store)
        assert (games.current(), games.history.ids()) == (second, [first, second])
        page = create_app(games).test_client().get("/").text
        assert (second in page, first in page) == (True, False)


def test_making_current_and_deleting(games):
    assert games.current() is None
    first, second, third = (games.start(["Ann", "Ben"], CLASSIC) for _ in range(3))
    games.make_current(first)
    for game_id in (first, third, second):
        assert games.current() == game_id
        games.delete(game_id)
    assert games.current() is None
    with pytest.raises(NoSuchGame):
        games.make_current(first)


def test_an_import_leaves_the_current_game_alone(games, client):
    game_id = games.start(["Ann", "Ben"], CLASSIC)
    games.change(game_id, 0, [End()])
    bring(client, dated("future", 2999))
    assert (games.current(), "Go on with" in client.get("/").text) == (game_id, False)


def test_without_a_current_game_an_import_gives_its_newest_unfinished_one(games, client):
    bring(client, dated("over", 2020, {"type": "end"}))
    assert games.current() is None
    bring(client, dated("new", 2022), dated("old", 2021), dated("done", 2023, {"type": "end"}))
    assert games.current() == "new"


def test_in_an_old_file_it_is_the_last_row(tmp_path):
    with closing(sqlite3.connect(shutil.copy(FIXTURES / "stored-1" / FILE_NAME, tmp_path))) as db, db:
        db.execute("""INSERT INTO games VALUES ('last', '2001-01-01', '["A", "B"]', 'classic', 0, 0)""")
    with closing(Store(tmp_path)) as store:
        assert Games(store).current() == "last"
