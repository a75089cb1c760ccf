"""Count it yourself."""

import re
from dataclasses import replace

import pytest

from scorer import CLASSIC, End, Points, Undo
from tests.scorer.playing import place
from tests.web.calling import tiles
from vision.turns.changes import Landed, Seen
from web.games.service import Games

OPENING, BENS = place("+r1 +r2 +r3"), place("r1 r2 r3 +r4 +r5")


@pytest.fixture
def game_id(games):
    games.choices.change_profile("BEN", lambda profile: replace(profile, counts=True))
    game_id = games.start(["Ann", "Ben"], CLASSIC)
    games.change(game_id, 0, [OPENING])
    return game_id


def told(client, game_id):
    """All that the game's page shows and says."""
    view = client.get(f"/ui/games/{game_id}/view").json
    regions = [view["regions"][name] for name in view["regions"] if name != "status"]
    return re.sub("<[^>]*>", " ", " ".join([*regions, *(sentence for _, sentence in view["speech"])]))


def test_the_points_stay_hidden_until_a_number_is_said(client, games, game_id):
    draft = client.post(f"/ui/games/{game_id}/draft", json={"sketch": {"move": tiles("r1 r2 r3 +r4 +r5")}})
    assert "5" not in re.sub("<[^>]*>", "", draft.json["regions"]["draft"])
    games.change(game_id, 1, [BENS])
    assert "5" not in told(client, game_id) and "Ben, how many points" in told(client, game_id)
    assert games.get(game_id).totals == (3, 5)
    count = f"/ui/games/{game_id}/turns/2/count"
    assert "counted" not in re.findall(r'class="([^"]*)"', client.get(count).json["count-details"])
    for said in (4, 5):  # a second tap, or another page
        assert "You said 4. It is 5" in client.post(count, json={"said": said}).json["count-details"]
    assert "Ben scores 5" in told(client, game_id)
    assert Games(games._store).sheet(game_id).hidden == ()


def test_a_move_under_the_camera_does_not_tell_its_points(client, games, game_id):
    for at, (cell, tile) in enumerate(BENS.tiles):
        games.tell(game_id, [Landed((Seen(cell, ((tile, 1.0),)),), at, at + 0.5)])
    assert "Ben: ? so far" in told(client, game_id) and "5" not in told(client, game_id)
    games.answer(game_id, games.sheet(game_id).notices[0].id, 0)
    assert [turn.points for turn in games.sheet(game_id).hidden] == [5]


@pytest.mark.parametrize(
    ("then", "shown"),
    [([Points(2)], (5, 0)), ([Points(2), Points(4)], (5, 9)), ([End()], (3, 5)), ([Undo()], (3, 0))],
    ids=["play goes on", "their next turn", "the end", "undo"],
)
def test_nothing_waits_for_the_count(games, game_id, then, shown):
    games.change(game_id, 1, [BENS, *then])
    assert games.sheet(game_id).totals == shown
