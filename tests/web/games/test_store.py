import io
import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from PIL import Image

from scorer import CLASSIC, HouseRules, Place, Refusal, Undo
from scorer.formats.exports import parse_export
from scorer.formats.notation import tile
from scorer.formats.parsing import FARTHEST_CELL, FARTHEST_SAVED
from scorer.formats.public_json import game_json
from scorer.game.events import Insert, Swap, Trade
from tests.scorer.playing import place
from vision.replay import Replay
from vision.turns.changes import Photographed, Seen
from vision.turns.logged_game import parse_report
from web.games.profiles import Help, Profile
from web.games.service import Games
from web.games.state import Pictures
from web.games.store import Store
from web.games.store.database import FILE_NAME, StoreError

FIXTURES = Path(__file__).parents[2] / "fixtures"


def jpeg():
    noise = np.random.default_rng(0).integers(0, 256, (32, 32, 3), dtype=np.uint8)
    Image.fromarray(noise).save(saved := io.BytesIO(), "JPEG")
    return saved.getvalue()


def photograph(games, game_id, turn, picture):
    seen = tuple(Seen(cell, ((tile, 1.0),)) for cell, tile in turn.tiles)
    games.tell(game_id, [Photographed(seen)], Pictures(picture))


@pytest.mark.parametrize("stored", sorted(FIXTURES.glob("stored-*")), ids=lambda path: path.name)
def test_games_of_every_earlier_version_open_whole(stored, tmp_path):
    """These files are never written again. A new format adds a folder."""
    shutil.copy(stored / FILE_NAME, tmp_path)
    expected = json.loads((stored / "expected.json").read_text(encoding="utf-8"))
    export = io.BytesIO((stored / "export.json").read_bytes())
    exported = {saved.id: game for saved, game in parse_export(export.read)}
    with closing(Store(tmp_path)) as store:
        games = Games(store)
        assert games.history.ids() == [game["id"] for game in expected]
        for game in expected:
            assert game.items() <= game_json(game["id"], games.get(game["id"])).items()
            assert exported[game["id"]] == games.get(game["id"])
        assert games.history.photo(expected[-1]["id"], 1)


def test_a_stored_log_pause_and_action_hold_in_later_versions(tmp_path):
    shutil.copy(FIXTURES / "stored-2" / FILE_NAME, tmp_path)
    with closing(Store(tmp_path)) as store:
        games = Games(store)
        state = games.state(games.current())
        assert (state.paused, state.engine.quiet) == (True, 15)
        assert [notice.prompt.kind for notice in games.view(state.id).notices] == ["tile"]
        assert games.change(state.id, 0, [Undo()], "saved-once") == state.game
    start, steps = parse_report(json.loads((FIXTURES / "stored-2" / "log.json").read_bytes()))
    (replay := Replay(start)).add_log(steps)
    assert replay.game.totals == state.game.totals


def test_stored_seats_and_pictures_of_tiles_hold_in_later_versions(tmp_path):
    shutil.copy(FIXTURES / "stored-4" / FILE_NAME, tmp_path)
    with closing(Store(tmp_path)) as store:
        games = Games(store)
        going_on, ended = games.history.ids()
        assert (games.get(ended).players, games.get(ended).left) == (("Ben", "Ann", "Cy", "Di"), {2})
        assert {one.name for one in games.statistics.standings()} == {"Ann", "Ben", "Di"}
        assert store.photos.tile_pictures(going_on).keys() == {(1, 0)}


def test_stored_pairs_and_last_boards_hold_in_later_versions(tmp_path):
    shutil.copy(FIXTURES / "stored-8" / FILE_NAME, tmp_path)
    with closing(Store(tmp_path)) as store:
        games = Games(store)
        paper, renamed = games.history.ids()[-2:]
        assert games.get(paper).rules.pairs == (("Ben", "Mia"),)
        assert games.get(renamed).rules.pairs == (("Cy", "Mia"),)
        assert [one.games for one in games.statistics.standings() if one.name == "Mia"] == [2]
        assert games.history.summary(renamed).ended > games.history.summary(renamed).started
        board = games.history.last_board(paper)
        assert (board.jpeg[:2], board.tiles.keys()) == (b"\xff\xd8", {(0, 0), (1, 0)})


@pytest.mark.parametrize("stored", sorted(FIXTURES.glob("stored-*")), ids=lambda path: path.name)
def test_a_file_of_every_earlier_version_takes_seats_and_pictures_of_tiles(stored, tmp_path):
    shutil.copy(stored / FILE_NAME, tmp_path)
    with closing(Store(tmp_path)) as store:
        games = Games(store)
        before = games.get(game_id := games.history.ids()[-1])
        games.change(game_id, before.version, [Swap(0, 1)])
        store.photos.save_tile_pictures(game_id, {(0, 0): jpeg()})
    with closing(Store(tmp_path)) as store:
        assert Games(store).get(game_id).players[0] == before.players[1]
        assert store.photos.tile_pictures(game_id) == {(0, 0): jpeg()}


def test_a_newer_database_is_refused_untouched(tmp_path):
    Store(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as db:
        db.execute("PRAGMA user_version = 99")
    before = (tmp_path / FILE_NAME).read_bytes()
    with pytest.raises(StoreError, match="newer version"):
        Store(tmp_path)
    assert (tmp_path / FILE_NAME).read_bytes() == before


def test_a_file_that_is_no_database_is_refused_untouched(tmp_path):
    (tmp_path / FILE_NAME).write_text("shopping list " * 20)
    with pytest.raises(StoreError, match="not a database"):
        Store(tmp_path)
    assert (tmp_path / FILE_NAME).read_text() == "shopping list " * 20


@pytest.mark.skipif(not hasattr(os, "geteuid"), reason="a folder's mode means nothing on Windows")
def test_a_read_only_folder_harms_no_game():
    with TemporaryDirectory() as name:  # unlike tmp_path, another user can reach it
        folder, user = Path(name), os.geteuid()
        stored = Path(shutil.copy(FIXTURES / "stored-1" / FILE_NAME, folder))
        folder.chmod(0o555)
        os.seteuid(user or 65534)  # root may write anywhere
        try:
            with pytest.raises(StoreError, match="read-only"):
                Store(folder)
        finally:
            os.seteuid(user)
        assert stored.read_bytes() == (FIXTURES / "stored-1" / FILE_NAME).read_bytes()


def test_a_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StoreError, match="Cannot save in"):
        Store(tmp_path / "file" / "games")


def test_a_photo_follows_its_turn_and_goes_with_its_game(games):
    game_id = games.start(["Ann", "Ben"], CLASSIC)
    photograph(games, game_id, place("+r1"), jpeg())
    game = games.change(game_id, 1, [Insert(0, Trade())])
    assert [games.history.photo(game_id, turn.id) for turn in game.turns] == [None, jpeg()]
    game = games.change(game_id, 2, [Undo(), Undo(), place("+b1")])
    assert games.history.photo(game_id, game.turns[0].id) is None
    games.delete(game_id)
    assert (games.history.ids(), games.history.photo(game_id, 1)) == ([], None)


def test_pictures_of_tiles_outlast_a_restart_and_go_with_their_game(tmp_path):
    with closing(Store(tmp_path)) as store:
        one, other = (Games(store).start(["Ann", "Ben"], CLASSIC) for _ in range(2))
        store.photos.save_tile_pictures(one, {(0, 0): b"old", (1, 0): b"settled"})
        store.photos.save_tile_pictures(other, {(0, 0): b"other"})
        store.photos.save_tile_pictures(one, {(0, 0): b"new", (-2, 5): b"more"})
    with closing(Store(tmp_path)) as store:
        assert store.photos.tile_pictures(one) == {(0, 0): b"new", (-2, 5): b"more"}
        store.delete_game(one)
        store.photos.save_tile_pictures(one, {(0, 0): b"late"})
        assert (store.photos.tile_pictures(one), store.photos.tile_pictures(other)) == (
            {},
            {(0, 0): b"other"},
        )


def test_tiles_beyond_the_farthest_that_can_be_entered_are_kept_or_refused_but_never_lost(tmp_path):
    def at(x, drawing):
        return Place([((x, FARTHEST_CELL), tile(drawing))])

    with closing(Store(tmp_path)) as store:
        games = Games(store)
        kept, refused = (games.start(["Ann", "Ben"], CLASSIC) for _ in range(2))
        games.change(kept, 0, [at(FARTHEST_CELL, "r1"), at(FARTHEST_CELL + 1, "r2")])
        games.change(refused, 0, [at(FARTHEST_SAVED, "r1")])
        with pytest.raises(Refusal, match="cannot be saved"):
            games.change(refused, 1, [at(FARTHEST_SAVED + 1, "r2")])
    with closing(Store(tmp_path)) as store:
        assert [Games(store).get(one).totals for one in (kept, refused)] == [(1, 2), (1, 0)]


def test_stored_rules_notes_and_choices_hold_in_later_versions(tmp_path):
    shutil.copy(FIXTURES / "stored-3" / FILE_NAME, tmp_path)
    with closing(Store(tmp_path)) as store:
        games = Games(store)
        state, paper, oldest = map(games.state, games.history.ids())
        assert (oldest.note, oldest.game.rules) == ("At the lake,\nwith cake", HouseRules((0, 10), 20))
        assert str(games.history.summary(paper.id).day) == "2026-12-21"
        assert state.profiles[1] == Profile("teal", "owl", Help.PLACE, True, "orange")
        assert (state.counted, games.view(state.id).game.totals, state.game.totals, state.turn_time) == (
            {1: 3},
            (3, 2),
            (3, 6),
            60,
        )
        assert games.statistics.career("ben", 1, 1).streak == 2
    start, steps = parse_report(json.loads((FIXTURES / "stored-3" / "log.json").read_bytes()))
    (replay := Replay(start)).add_log(steps)
    assert replay.game == state.game
