import io
import json

from PIL import Image

from scorer import CLASSIC
from scorer.formats.notation import position
from scorer.game.events import Adopt
from scorer.messages import Message
from tests.web.calling import SAMPLE_PHOTOS, SAMPLES, post, start, totals
from web.games.notices import Call, Choice

TURNS = json.loads((SAMPLES / "game" / "game.json").read_text())["turns"]


def upload(client, game, data):
    return client.post(f"{game}/photo", data={"photo": (io.BytesIO(data), "IMG 1.JPG")})


def test_a_photo_scores_once_and_is_kept_with_its_turn(client):
    game = start(client)
    first = upload(client, game, SAMPLE_PHOTOS[0].read_bytes()).json
    assert (first["result"], totals(first)) == ("scored", [TURNS[0]["points"], 0])
    again = upload(client, game, SAMPLE_PHOTOS[0].read_bytes()).json
    assert (again["result"], again["version"]) == ("unchanged", first["version"])
    assert client.get(game.replace("/api/", "/ui/") + "/turns/1/photo").mimetype == "image/jpeg"


def test_bad_photos_name_the_cause_and_change_nothing(client):
    game = start(client)
    assert "not a picture" in upload(client, game, b"shopping list").json["error"]
    Image.new("RGB", (640, 480), "tan").save(bare := io.BytesIO(), "PNG")
    answer = upload(client, game, bare.getvalue()).json
    assert (answer["result"], answer["version"], "tile" in answer["message"]) == ("unsure", 0, True)


def test_a_finished_game_takes_no_photo(client):
    game = start(client)
    post(client, game, "end")
    assert upload(client, game, SAMPLE_PHOTOS[0].read_bytes()).status_code == 422


def test_a_photo_fills_in_a_turn_entered_as_points(client):
    game = start(client)
    post(client, game, points=9)
    answer = upload(client, game, SAMPLE_PHOTOS[0].read_bytes()).json
    assert (totals(answer), len(answer["board"])) == ([9, 0], len(TURNS[0]["tiles"]))


def test_a_call_is_answered_once_and_can_take_totals(client, games):
    game_id = games.start(["Ann", "Ben"], CLASSIC)
    call = Call(
        Message("Totals?"), choices=(Choice(Message("Go on"), (Adopt(position("r1 r2")[0], (0, 0)),)),)
    )
    games.change(game_id, 0, [], call=call)
    answer = {"call": call.id, "choice": 0, "totals": ["12", "30"]}
    assert [client.post(f"/ui/games/{game_id}/answer", json=answer).status_code for _ in "12"] == [200, 409]
    assert games.get(game_id).totals == (12, 30)
