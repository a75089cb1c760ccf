import io
import json
import re

import pytest
from PIL import Image

from tests.web.calling import SAMPLE_PHOTOS, SAMPLES, post, start, totals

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


def test_a_joined_game_is_asked_about_once_and_leaves_a_row_that_can_be_mended(client):
    page = (game := start(client)).replace("/api/", "/ui/")
    assert upload(client, game, SAMPLE_PHOTOS[-2].read_bytes()).json["result"] == "unsure"
    notice = re.search(r'data-call="(\w+)"', client.get(f"{page}/view").json["regions"]["notices"])[1]
    answer = {"call": notice, "choice": 0, "totals": ["12", "30"], "next": 1}
    assert [client.post(f"{page}/answer", json=answer).status_code for _ in "12"] == [200, 409]
    last = upload(client, game, SAMPLE_PHOTOS[-1].read_bytes()).json
    assert totals(last) == [12, 30 + TURNS[-1]["points"]]
    row = re.search(r'data-turn="(\d+)"', client.get(f"{page}/view").json["regions"]["pad"])[1]
    assert 'value="30"' in client.get(f"{page}/turns/{row}").json["turn-details"]
    amend = {"type": "amend", "id": row, "totals": [21, 30], "next": 0}
    client.post(f"{page}/events", json={"version": last["version"], "event": amend})
    assert totals(client.get(game).json) == [21 + TURNS[-1]["points"], 30]


def send_photos(client, game, *numbers):
    return [upload(client, game, SAMPLE_PHOTOS[number - 1].read_bytes()).json for number in numbers]


def points_of(turns):
    return [(turn["player"], turn["points"]) for turn in turns]


def tap_answer(client, game, choice):
    page = game.replace("/api/", "/ui/")
    notice = re.search(r'data-call="(\w+)"', client.get(f"{page}/view").json["regions"]["notices"])[1]
    assert client.post(f"{page}/answer", json={"call": notice, "choice": choice}).status_code == 200


def test_a_retake_still_lacks_the_tiles_that_have_left(client):
    messages = [answer["message"] for answer in send_photos(client, start(client), 1, 2, 3, 2, 2, 2)]
    assert messages[3:] == ["Tiles of Ann's last turn have left the table."] * 3


@pytest.mark.parametrize("split", range(3))
def test_one_tap_takes_off_all_that_a_wrong_photo_has_added(client, split):
    send_photos(client, game := start(client), 1, 2, 3, 9)
    tap_answer(client, game, split)
    assert send_photos(client, game, 4)[0]["message"] == "Tiles of 5 turns have left the table."
    tap_answer(client, game, 0)
    assert points_of(send_photos(client, game, 5, 6)[-1]["turns"]) == points_of(TURNS[:6])


@pytest.mark.parametrize(("sent", "right"), [((1, 2, 3, 5), 4), ((1, 2, 3, 4, 5, 6, 7), 6)])
def test_taking_tiles_off_leaves_the_turns_that_the_photo_shows(client, sent, right):
    if send_photos(client, game := start(client), *sent)[-1]["result"] == "unsure":
        tap_answer(client, game, 0)
    send_photos(client, game, right)
    tap_answer(client, game, 0)
    assert points_of(client.get(game).json["turns"]) == points_of(TURNS[:right])


def test_a_photo_that_lacks_tiles_of_a_joined_board_says_so(client):
    send_photos(client, game := start(client), 1, 2, 12)
    tap_answer(client, game, 0)
    (answer,) = send_photos(client, game, 6)
    assert (answer["result"], "lacks some that are on the pad" in answer["message"]) == ("unchanged", True)


def test_a_turn_that_is_typed_while_a_photo_of_several_waits_is_queried(client):
    page = (game := start(client)).replace("/api/", "/ui/")
    results = [upload(client, game, SAMPLE_PHOTOS[at].read_bytes()).json["result"] for at in (0, 1, 4)]
    entry = {"event": {"type": "points", "points": 4}, "begun": {"turns": 2, "since": 2}}
    assert "not on the pad yet" in client.post(f"{page}/events", json=entry).json["error"]
    assert client.post(f"{page}/events", json=entry | {"sure": True}).json["turns"] == 3
    assert results == ["scored", "scored", "unsure"]
