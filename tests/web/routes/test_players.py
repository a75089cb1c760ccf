"""The dialog "Players"."""

import re

import pytest

from scorer import CLASSIC
from web.games.profiles import COLORS, PICTURES, Profile
from web.pages.avatars import COLOR_WORDS, PICTURE_WORDS, assign_avatars


@pytest.fixture
def players(games):
    return f"/ui/games/{games.start(['Ann', '<b>Ben'], CLASSIC)}/players"


def test_each_choice_keeps_the_others_and_holds_for_the_next_game(games, client, players):
    assert not client.post(f"{players}/0", json={"picture": "fox", "color": "pink"}).json["hinted"]
    view = client.post(f"{players}/0", json={"hints": "nudge", "counts": True}).json
    assert view["hinted"]
    assert "#picture-fox" in view["regions"]["players"]
    assert games.state(games.start(["Cy", "ANN"], CLASSIC)).profiles[1] == Profile(
        "pink", "fox", "nudge", True, "blue"
    )


@pytest.mark.parametrize(
    ("seat", "fields", "status", "cause"),
    [
        (1, {"color": "pink"}, 422, "Ann has chosen that colour."),
        (1, {"picture": "yeti"}, 400, "picture"),
        (1, {"picture": "owl", "hints": 3}, 400, "hints"),
        (2, {"picture": "owl"}, 422, "no such player"),
    ],
)
def test_a_refused_choice_changes_nothing(games, client, players, seat, fields, status, cause):
    client.post(f"{players}/0", json={"color": "pink"})
    answer = client.post(f"{players}/{seat}", json=fields)
    assert (answer.status_code, cause in answer.json["error"]) == (status, True)
    assert games.history.profiles(["Ann", "<b>Ben"]) == (
        Profile("pink", usual="blue"),
        Profile(usual="orange"),
    )


def test_every_colour_and_picture_is_offered_and_drawn(client, players):
    assert (tuple(COLOR_WORDS), tuple(PICTURE_WORDS)) == (COLORS, ("", *PICTURES))
    assert tuple(re.findall(r'<g id="picture-(\w+)"', client.get("/display").text)) == PICTURES
    assert "<b>Ben" not in client.get(f"{players}/1").json["profile"]


@pytest.mark.parametrize(
    ("wishes", "colors"),
    [
        (["pink", "", ""], ["pink", "orange", "green"]),  # the others keep theirs
        (["", "", "blue"], ["green", "orange", "blue"]),
        (["teal", "teal", ""], ["teal", "orange", "green"]),
    ],
)
def test_no_two_share_a_colour(wishes, colors):
    assert [look.color for look in assign_avatars([Profile(wish) for wish in wishes])] == colors
