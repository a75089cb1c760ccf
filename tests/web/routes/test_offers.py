"""What the pad offers for one tap, and what that tap saves."""

import html
import json
import re

import pytest

from scorer import CLASSIC, CUBES, Points, Trade
from scorer.game.events import Pass, Replace, Reroll
from tests.scorer.playing import place
from tests.web.calling import tiles


def buttons(region):
    """The event of each button that saves one, by its label."""
    found = re.findall(r"data-(?:event|save)='([^']*)'[^>]*>([^<]*)", region)
    return {html.unescape(label): json.loads(event) for event, label in found}


def played(games, events, variant=CLASSIC):
    game_id = games.start(["Ann", "Ben"], variant)
    games.change(game_id, 0, events)
    return game_id


def tap(client, games, game_id, event):
    sent = {"event": event, "version": games.get(game_id).version}
    answer = client.post(f"/ui/games/{game_id}/events", json=sent)
    assert answer.status_code == 200, answer.json
    return games.get(game_id)


def offers(client, game_id):
    return buttons(client.get(f"/ui/games/{game_id}/view").json["regions"]["notices"])


THREE, SIX = "+r1 +r2 +r3", "+r1 +r2 +r3 +r4 +r5 +r6"
FILLINGS = {
    "a miscount": ([Points(2)], THREE, {"Keep 2": (2, 0), "Make it 3": (3, 0)}),
    "changed points, then tiles": (
        [place("+r1 +r2"), Replace(0, Points(7))],
        THREE,
        {"Keep 7": (7, 0), "Make it 3": (3, 0)},
    ),
    "the right points": ([Points(3)], THREE, {"Fill in turn 1": (3, 0)}),
    "a Qwirkle that was not marked": ([Points(12)], SIX, {"Fill in turn 1": (12, 1)}),
    "tiles that are not legal": ([Points(2)], "+r1 +r1", {"Fill in turn 1": (2, 0)}),
    "a board that lacks an earlier turn": ([Points(4), Points(5)], THREE, {"Fill in turn 2": (5, 0)}),
}


@pytest.mark.parametrize(("events", "laid", "saved"), FILLINGS.values(), ids=FILLINGS)
def test_filling_in_says_which_number_it_saves(client, games, events, laid, saved):
    for label, (points, qwirkles) in saved.items():
        game_id = played(games, events)
        sketch = {"turn": games.get(game_id).turns[-1].id, "sketch": {"move": tiles(laid)}}
        draft = client.post(f"/ui/games/{game_id}/draft", json=sketch).json["regions"]["draft"]
        assert list(buttons(draft)) == list(saved)
        turn = tap(client, games, game_id, buttons(draft)[label]).turns[-1]
        assert (turn.points, turn.qwirkles, len(turn.tiles)) == (points, qwirkles, len(tiles(laid)))
        assert re.search(rf"Points: {points}\b|\b{points} (that )?was entered", re.sub("<[^>]*>", "", draft))


@pytest.mark.parametrize(("points", "offered"), [(11, False), (12, True), (13, False), (15, True)])
def test_one_tap_says_that_typed_points_were_a_qwirkle(client, games, points, offered):
    game_id = played(games, [Points(4), Points(points)])
    assert list(offers(client, game_id)) == ["★ Yes"] * offered
    if offered:
        game = tap(client, games, game_id, offers(client, game_id)["★ Yes"])
        assert (game.totals, game.turns[1].qwirkles, offers(client, game_id)) == ((4, points), 1, {})


def test_fewer_points_than_a_qwirkle_are_refused_with_what_to_do(client, games):
    game_id = played(games, [Points(12, qwirkles=1)])
    lower = {"type": "replace", "index": 0, "play": {"type": "points", "points": 6, "qwirkles": 1}}
    answer = client.post(f"/ui/games/{game_id}/events", json={"event": lower, "version": 1})
    assert "untick “Qwirkle”" in answer.json["error"]


@pytest.mark.parametrize(("variant", "idle"), [(CUBES, Reroll()), (CUBES, Pass()), (CLASSIC, Trade())])
def test_the_end_is_offered_after_two_rounds_without_a_tile(client, games, variant, idle):
    game_id = played(games, [place("+r1 +r2"), idle, idle, idle], variant)
    assert offers(client, game_id) == {}
    games.change(game_id, 4, [idle])
    game = tap(client, games, game_id, offers(client, game_id)["End the game"])
    assert (game.over, game.totals) == (True, (2, 0))


def test_two_turns_are_exchanged_from_the_dialog(client, games):
    game_id = played(games, [Points(4), Points(9)])
    assert "Turn 2: Ben" in client.get(f"/ui/games/{game_id}/turns/1").json["turn-details"]
    form = {"version": 2, "type": "exchange", "index": 0, "other": "1", "mixed": "players"}
    event = client.post(f"/ui/games/{game_id}/mend", json=form).json["event"]
    assert tap(client, games, game_id, event).totals == (9, 4)
    assert tap(client, games, game_id, {"type": "undo"}).totals == (4, 9)
