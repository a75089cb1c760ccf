"""A copy of the program, and a family that has used every part of it."""

import io
import zipfile
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace

from flask.testing import FlaskClient

from scorer import CLASSIC, End, HouseRules, Points
from tests.scorer.playing import move, whole_game
from tests.web.games.test_store import jpeg, photograph
from web.app import create_app
from web.games import commands
from web.games.last_board import LastBoard
from web.games.profiles import Help
from web.games.service import Games
from web.games.store import Store

TURNS = whole_game(1)


@dataclass
class Copy:
    store: Store
    games: Games
    client: FlaskClient

    def backup(self, query=""):
        return self.client.get(f"/api/backup{query}").data

    def take(self, file):
        answer = self.client.post("/api/import", data=file)
        assert answer.status_code == 200, answer.json
        return answer.json

    def tables(self):
        """Every row of every table, in no order."""
        with self.store.database.transaction() as db:
            names = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
            return {name: sorted(db.execute(f"SELECT * FROM {name}"), key=repr) for name in names}

    def choose(self, name, **choices):
        self.games.change_profile(name, lambda profile: replace(profile, **choices))

    def photograph(self, game_id, turn, mark=b""):
        photograph(self.games, game_id, TURNS[turn], jpeg() + bytes([turn]) + mark)


@contextmanager
def copy_in(folder, **options):
    with closing(Store(folder, **options)) as store:
        games = Games(store)
        yield Copy(store, games, create_app(games).test_client())


def last_board(drawing, doubts=()):
    return LastBoard(jpeg(), dict(move(drawing)), frozenset(doubts))


def use_everything(copy, other_folder):
    """Leaves something in every table, and a game under way. Gives that game's id."""
    games = copy.games
    deleted = games.start(["Ann", "Ben"], CLASSIC)
    ended = games.start(["Zoë", "Ben"], CLASSIC, 1, "tap", HouseRules((0, 10), 20))
    games.delete(deleted)
    games.change(ended, 0, [Points(4), Points(13, qwirkles=1), Points(6)], "score")
    games.update(ended, commands.set_note, "At the lake,\nwith cake")
    short = games.start(["Ann", "Ben"], CLASSIC)
    seats = {"players": ["Ann", "Ben & Mia"], "pairs": [["Ben", "Mia"]]}
    paper = copy.client.post("/ui/paper", json={"date": "2020-12-24", **seats, "totals": [120, 98]}).json[
        "id"
    ]
    games.keep_last_board(paper, last_board("+r1 +r2"))
    copy.choose("Ben", color="teal", picture="owl", hints=Help.PLACE, counts=True)
    going_on = games.start(["Ann", "Ben"], CLASSIC)
    games.change(short, 0, [Points(4), TURNS[0], End(1)])  # it waits for Ben's count
    games.update(going_on, commands.set_coached, True)
    games.update(going_on, commands.set_turn_time, 60)
    games.update(going_on, commands.set_paused, True)
    with copy_in(other_folder) as other:
        other.take(copy.backup())
        other.choose("Ben", picture="fox")
        other.photograph(going_on, 0, b"from the other side")
        for turn in range(2):
            copy.photograph(going_on, turn)
        copy.take(other.backup())
    games.update(going_on, commands.count_turn, games.get(going_on).turns[1].id, 3)
    for turn in range(2, 4):
        copy.photograph(going_on, turn)
    copy.store.photos.save_tile_pictures(going_on, {(-1, 2): jpeg()})
    return going_on


def files_in(backup):
    with zipfile.ZipFile(io.BytesIO(backup)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", compression) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()
