"""Damage to one game harms no other."""

import json
import shutil
import sqlite3
from contextlib import closing, contextmanager
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from scorer import CLASSIC, End, Points
from tests.scorer.playing import whole_game
from tests.web.games.test_store import FIXTURES, jpeg, photograph
from web.app import create_app
from web.games.service import Games
from web.games.store import Store
from web.games.store.database import FILE_NAME, DamagedFile, read_only_uri
from web.games.store.schema import migrate

PAGE = 4096  # bytes


@contextmanager
def opened(folder):
    with closing(Store(folder)) as store:
        games = Games(store)
        yield games, create_app(games).test_client()


def run_sql(folder, statement, *values):
    with closing(sqlite3.connect(folder / FILE_NAME)) as db, db:
        return db.execute(statement, values).fetchall()


def exported(client):
    export = client.get("/api/export.json").json
    return {game["id"]: game for game in export["games"]}, export.get("damaged", [])


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """The bytes of a database of six games, and their export."""
    with opened(folder := tmp_path_factory.mktemp("whole")) as (games, client):
        for _ in range(6):
            games.change(games.start(["Ann", "Ben"], CLASSIC), 0, [*[Points(2), Points(3)] * 30, End()])
        whole = exported(client)[0]
    return (folder / FILE_NAME).read_bytes(), whole


SPOILT = {
    "not JSON": "UPDATE events SET event = 'z' || event WHERE game = ? AND version = 5",
    "not UTF-8": "UPDATE events SET event = CAST(x'7bff7d' AS TEXT) WHERE game = ? AND version = 5",
    "no longer text": "UPDATE events SET event = x'ff' WHERE game = ? AND version = 5",
    "against the rules": """UPDATE events SET event = '{"type":"redo"}' WHERE game = ? AND version = 5""",
    "an event gone": "DELETE FROM events WHERE game = ? AND version = 5",
    "the last event gone": "DELETE FROM events WHERE game = ? AND version = 61",
    "another score": "UPDATE events SET event = replace(event, '2', '7') WHERE game = ? AND version = 5",
    "another name": "UPDATE games SET players = replace(players, 'Ann', 'Amy') WHERE id = ?",
    "another opener": "UPDATE games SET first = 1 WHERE id = ?",
    "the checksum": "UPDATE games SET checksum = 'x' WHERE id = ?",
    "the players": "UPDATE games SET players = '[1' WHERE id = ?",
    "the time": "UPDATE games SET started = 'x' WHERE id = ?",
    "the variant": "UPDATE games SET variant = 'clastic' WHERE id = ?",
}


@pytest.mark.parametrize("statement", SPOILT.values(), ids=SPOILT)
def test_a_damaged_game_is_named_and_can_be_deleted(tmp_path, original, statement):
    data, whole = original
    (tmp_path / FILE_NAME).write_bytes(data)
    *others, victim = whole
    run_sql(tmp_path, statement, victim)
    with opened(tmp_path) as (games, client):
        assert "Damaged game" in client.get("/history").text  # before anything has read its events
        assert [one.games for one in games.statistics.standings()] == [5, 5]
        assert client.get("/").status_code == 200
        assert exported(client) == ({one: whole[one] for one in others}, [victim])
        assert client.get("/api/export.csv").status_code == 200
        answer = client.get(f"/api/games/{victim}")
        assert (answer.status_code, f"{victim} is damaged" in answer.json["error"]) == (422, True)
        page = client.get("/history").text
        assert (page.count("Damaged game"), all(one in page for one in whole)) == (1, True)
        assert ([one.games for one in games.statistics.standings()], games.current()) == ([5, 5], others[-1])
        assert client.delete(f"/api/games/{victim}").status_code == 200
        assert "Damaged game" not in client.get("/history").text


@pytest.mark.parametrize("statement", SPOILT.values(), ids=SPOILT)
def test_a_damaged_game_travels_in_a_backup_and_stays_damaged(tmp_path, original, statement):
    data, whole = original
    (tmp_path / FILE_NAME).write_bytes(data)
    run_sql(tmp_path, statement, victim := next(iter(whole)))
    with opened(tmp_path) as (_, old), opened(tmp_path / "new") as (_, new):
        alone = old.get(f"/api/games/{victim}/backup").data
        assert new.post("/api/import", data=alone).json == {"games": 1, "imported": 1, "damaged": 1}
        backup = old.get("/api/backup").data
        assert [one.post("/api/import", data=backup).json["imported"] for one in (old, new)] == [0, 5]
        assert exported(new) == exported(old)


@pytest.mark.parametrize("stored", sorted(FIXTURES.glob("stored-*")), ids=lambda path: path.name)
@pytest.mark.parametrize("migrated", [False, True], ids=["as stored", "migrated"])
def test_a_changed_game_of_an_earlier_version_is_named(tmp_path, stored, migrated):
    shutil.copy(stored / FILE_NAME, tmp_path)
    if migrated or stored.name == "stored-1":  # which holds nothing that a change could be held against
        Store(tmp_path).close()
    victim = json.loads((stored / "expected.json").read_bytes())[-1]["id"]
    run_sql(tmp_path, "UPDATE games SET players = replace(players, 'n', 'm') WHERE id = ?", victim)
    for _ in range(2):
        with opened(tmp_path) as (_, client):
            assert client.get("/history").text.count("Damaged game") == 1
            assert exported(client)[1] == [victim]


def test_a_score_that_changed_before_there_were_checksums_is_named(tmp_path):
    shutil.copy(FIXTURES / "stored-3" / FILE_NAME, tmp_path)
    changed = run_sql(
        tmp_path,
        """UPDATE events SET event = replace(event, '"totals":[', '"totals":[1')"""
        " WHERE event LIKE '%adopt%' RETURNING game",
    )
    with opened(tmp_path) as (games, client):
        assert [(one.id,) for one in games.history.summaries(9) if not one.outcome] == changed != []
        assert client.get(f"/api/games/{changed[0][0]}").status_code == 422


def test_a_later_turn_does_not_make_a_changed_game_whole(tmp_path):
    with opened(tmp_path) as (games, _):
        games.change(game_id := games.start(["Ann", "Ben"], CLASSIC), 0, [Points(2)])
        run_sql(tmp_path, "UPDATE events SET event = replace(event, '2', '7')")
        games.change(game_id, 1, [Points(3)])
    with opened(tmp_path) as (_, client):
        assert exported(client) == ({}, [game_id])


def test_an_export_brings_a_damaged_game_back_beside_it(tmp_path, original):
    data, whole = original
    (tmp_path / FILE_NAME).write_bytes(data)
    run_sql(tmp_path, SPOILT["not JSON"], next(iter(whole)))
    export = {"format": "qwirkle-games", "version": 1, "games": list(whole.values())}
    with opened(tmp_path) as (_, client):
        assert [client.post("/api/import", json=export).json["imported"] for _ in range(2)] == [1, 0]
        assert list(map(len, exported(client))) == [6, 1]


def test_whichever_page_is_lost_no_game_changes_and_a_copy_is_kept(tmp_path, original):
    data, whole = original
    for start in range(PAGE, len(data), PAGE):
        lost, spoilt = data[start : start + PAGE], data[:start] + bytes(PAGE) + data[start + PAGE :]
        (folder := tmp_path / str(start)).mkdir()
        (folder / FILE_NAME).write_bytes(spoilt)
        if b"CREATE TABLE games" in lost:
            with pytest.raises(DamagedFile, match="cannot be used"):
                Store(folder)
            assert (folder / FILE_NAME).read_bytes() == spoilt
            continue
        with opened(folder) as (games, client):
            kept, damaged = exported(client)
            assert kept.items() <= whole.items()
            assert sorted([*kept, *damaged]) == sorted(whole)
            if lost[0] == 0x0A:  # a leaf of the events or of an index, rather than their way in
                assert len(kept) >= 3
            assert {one.games for one in games.statistics.standings()} <= {len(kept)}
            assert all(client.delete(f"/api/games/{one}").status_code == 200 for one in damaged)
        assert (folder / "games.damaged-1.sqlite3").read_bytes() == spoilt


def test_a_file_that_was_cut_short_keeps_its_other_games(tmp_path, original):
    data, whole = original
    (tmp_path / FILE_NAME).write_bytes(data[:-PAGE])
    with opened(tmp_path) as (_, client):
        kept, damaged = exported(client)
    assert kept.items() <= whole.items()
    assert (len(kept) >= 3, len(kept) + len(damaged)) == (True, 6)


def test_a_damaged_file_of_the_first_version_keeps_its_games_and_photos(tmp_path):
    shutil.copy(FIXTURES / "stored-1" / FILE_NAME, tmp_path)
    expected = json.loads((FIXTURES / "stored-1" / "expected.json").read_text(encoding="utf-8"))
    [(page,)] = run_sql(
        tmp_path, "SELECT rootpage FROM sqlite_master WHERE name = 'sqlite_autoindex_games_1'"
    )
    with (tmp_path / FILE_NAME).open("r+b") as file:
        file.seek((page - 1) * PAGE)
        file.write(bytes(PAGE))
    with opened(tmp_path) as (games, _):
        totals = {
            one.id: [result.total for result in one.outcome.results] for one in games.history.summaries(99)
        }
        assert totals == {game["id"]: [player["total"] for player in game["players"]] for game in expected}
        assert games.history.photo(expected[-1]["id"], 1)


def test_a_damaged_key_does_not_pass_for_the_end_of_a_game(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as db:
        migrate(db, 0, 1)
        with db:
            for one in ("first", "other"):
                db.execute(
                    """INSERT INTO games VALUES (?, '2026-01-01', '["A","B"]', 'cubes', 0, 0)""", [one]
                )
                rows = [(one, number, '{"type":"pass"}') for number in range(1, 21)]
                db.executemany("INSERT INTO events VALUES (?, ?, ?)", rows)
    data = (tmp_path / FILE_NAME).read_bytes()
    (tmp_path / FILE_NAME).write_bytes(data.replace(b"first\x11{", b"fizst\x11{"))
    with opened(tmp_path) as (_, client):
        kept, damaged = exported(client)
    assert (list(kept), damaged) == (["other"], ["first"])


def test_an_index_that_makes_no_sense_costs_no_game(tmp_path, original):
    (tmp_path / FILE_NAME).write_bytes(
        original[0].replace(b"INDEX results_of_game ON", b"INDEX results_of_game 0N")
    )
    with opened(tmp_path) as (_, client):
        assert exported(client) == (original[1], [])


@pytest.mark.parametrize("spoilt", ["'z' || outcome", "NULL", "x'ff'"])
def test_a_summary_that_cannot_be_read_is_made_again(tmp_path, original, spoilt):
    (tmp_path / FILE_NAME).write_bytes(original[0])
    run_sql(tmp_path, f"UPDATE games SET outcome = {spoilt}")
    with opened(tmp_path) as (games, _):
        assert {one.outcome.results[1].total for one in games.history.summaries(9)} == {90}


def test_a_wrong_summary_is_made_again_when_its_game_is_read(tmp_path, original):
    (tmp_path / FILE_NAME).write_bytes(original[0])
    run_sql(tmp_path, "UPDATE games SET outcome = replace(outcome, '90', '80')")
    with opened(tmp_path) as (games, client):
        assert exported(client) == (original[1], [])
        assert {one.outcome.results[1].total for one in games.history.summaries(9)} == {90}


@pytest.mark.parametrize("spoiling", ["change = 'z' || change", "version = 77", "wrote = 'x'"])
def test_a_damaged_line_of_the_log_costs_only_the_log(tmp_path, spoiling):
    with opened(tmp_path) as (games, _):
        game_id = games.start(["Ann", "Ben"], CLASSIC)
        for turn in whole_game(1)[:2]:
            photograph(games, game_id, turn, jpeg())
        before = games.get(game_id)
    run_sql(tmp_path, f"UPDATE log SET {spoiling} WHERE number = 1")
    lines = run_sql(tmp_path, "SELECT * FROM log")
    with opened(tmp_path) as (games, _):
        assert games.get(game_id) == before
        photograph(games, game_id, whole_game(1)[2], jpeg())
        after = games.state(game_id)
        assert [set(turn.tiles) for turn in after.game.turns] == [set(one.tiles) for one in whole_game(1)[:3]]
    with opened(tmp_path) as (games, _):
        assert (games.get(game_id), games.state(game_id).logged) == (after.game, 1)
    assert run_sql(tmp_path, "SELECT * FROM log")[: len(lines)] == lines


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\nas\home\my games\a.db"), "file:////nas/home/my%20games/a.db?mode=ro"),
        (PureWindowsPath(r"C:\Zoë\a.db"), "file:///C:/Zo%C3%AB/a.db?mode=ro"),
        (PurePosixPath("/100%/what?#/a.db"), "file:///100%25/what%3F%23/a.db?mode=ro"),
    ],
    ids=["a network share", "a drive", "signs of a URI"],
)
def test_a_path_never_becomes_a_host(path, uri):
    assert read_only_uri(path) == uri
    with pytest.raises(sqlite3.OperationalError, match="unable to open"):  # not "invalid uri authority"
        sqlite3.connect(uri.replace("//nas", "//./nas"), uri=True)


def test_a_write_goes_through_the_disks_own_cache(tmp_path):
    with closing(Store(tmp_path)) as store, store.database.transaction() as db:
        assert [db.execute(f"PRAGMA {name}").fetchone() for name in ("fullfsync", "synchronous")] == [
            (1,),
            (2,),
        ]
