"""Ways in which a table was once followed wrongly, on real photos that lie outside the repository."""

import io

import cv2
import pytest

from scorer import Game
from scorer.formats.public_json import cell_json
from tests.vision.test_corpus import CORPUS
from tests.web.calling import post, start, totals
from vision.images.video import video_frames
from vision.read.model import load_model
from vision.replay import Replay
from vision.watch.watcher import Watcher

FAULTS = CORPUS.parent / "faults"

pytestmark = pytest.mark.skipif(
    not (CORPUS.is_dir() and FAULTS.is_dir()), reason="the corpus of real photos and its faults are absent"
)


class Table:
    def __init__(self, client, games):
        self.client, self.games, self.game = client, games, start(client)
        self.page, self.id = self.game.replace("/api/", "/ui/"), self.game.split("/")[-1]

    @property
    def totals(self):
        return totals(self.client.get(self.game).json)

    @property
    def prompts(self):
        return [notice.prompt for notice in self.games.view(self.id).notices]

    def photos(self, *names, game="wood-table"):
        for name in names:
            path = FAULTS / name if isinstance(name, str) else CORPUS / "games" / game / f"{name:02}.jpg"
            answer = self.client.post(
                f"{self.game}/photo", data={"photo": (io.BytesIO(path.read_bytes()), "a")}
            )
        return answer.json

    def types(self, *numbers):
        for points in numbers:
            assert post(self.client, self.game, points=points).status_code == 200

    def sends(self, route, **fields):
        assert self.client.post(f"{self.page}/{route}", json=fields).status_code == 200

    def taps(self, label, **more):
        answers = {
            str(answer.label): {"call": notice.id, "choice": number}
            for notice in self.games.view(self.id).notices
            for number, answer in enumerate(notice.prompt.answers)
        }
        self.sends("answer", **answers[label], **more)


@pytest.fixture
def table(client, games):
    return Table(client, games)


def test_nine_typed_turns_swallow_no_new_one(table):
    table.types(3, 4, 3, 3, 2, 2, 3, 3, 3)
    table.photos(10, 11)
    assert table.totals == [17, 24]


def test_a_miscount_is_pointed_out_and_the_next_turn_scored(table):
    table.photos(*range(1, 9))
    table.types(4)
    assert table.photos(9, 10)["message"] == "Ben scores 12."
    assert "Ann's tiles make 3, but 4 was entered." in [str(prompt.message) for prompt in table.prompts]


def test_a_miscount_that_no_photo_can_show_is_said_to_be_unchecked(table):
    """Ben's Qwirkle goes on in Ann's line, so one tile more for her would have made just that 4."""
    table.photos(*range(1, 9))
    table.types(4)
    assert table.photos(10)["message"] == "Ben scores 12."
    assert "Ann's 4 cannot be checked" in str(table.prompts[0].message)


@pytest.mark.parametrize("by_total", [False, True])
def test_a_joined_game_goes_on_with_the_player_that_the_table_names(table, by_total):
    assert "who was next" in table.photos(9)["message"]
    table.taps("Go on from this board", totals=[14, 12], next=0 if by_total else 1)
    if by_total:
        table.sends("whose", player=1)
    table.photos(10, 11)
    assert table.totals == [17, 24]


def test_an_answer_does_not_outlive_its_tile(table):
    table.photos(1, 2, 3, 4, 5, "doubtful-tile.jpg")
    table.taps("orange circle")
    table.taps("Take it back")
    assert table.photos(6)["message"] == "Ben scores 2."


def test_a_misread_tile_that_was_called_can_be_tapped(table):
    called = table.photos(1, 2, 3, 4, 5, "misread-tile.jpg")
    cell, before = cell_json((called["move"][0]["x"], called["move"][0]["y"])), table.totals
    table.sends(
        "camera/correct", version=called["version"], cell=cell, tile={"color": "yellow", "shape": "circle"}
    )
    assert table.totals == [before[0], before[1] + 2]


def test_undoing_a_foul_that_stood_scores_the_proper_move(table):
    before = table.photos(*range(1, 7), game="fouls")["turns"]
    table.taps("Let it stand")
    table.photos(7, game="fouls")
    table.taps("Take them off the pad")
    turns = table.client.get(table.game).json["turns"]
    assert (turns[:-1], turns[-1]["points"]) == (before, 4)
    assert table.photos(8, game="fouls")["turns"][: len(turns)] == turns


def test_a_film_that_is_mirrored_halfway_keeps_its_points():
    plain, mirrored = ((Replay(Game.new(["Ann", "Ben"])), Watcher(load_model())) for _ in "12")
    for frame, now, _ in video_frames(CORPUS / "videos" / "tile-by-tile.mp4"):
        if now > 80:
            break
        plain[0].add_frame(frame, now, plain[1])
        mirrored[0].add_frame(cv2.flip(frame, 1) if now >= 29 else frame, now, mirrored[1])
    assert mirrored[0].game.turns == plain[0].game.turns
    assert 7 in [turn.points for turn in plain[0].game.turns]


def test_the_referee_finds_an_opening_of_cubes_among_the_hands(client):
    photo = {"photo": (io.BytesIO((CORPUS / "games" / "cubes" / "01.jpg").read_bytes()), "a")}
    sketch = {"tool": "move", **client.post("/ui/referee/photo", data=photo).json["groups"][0]}
    ruling = client.post("/ui/referee", json={"sketch": sketch, "variant": "cubes"}).json["regions"]["ruling"]
    assert "Every line on the board is right." in ruling
