"""An action with an id has its effect once."""

import pytest

from scorer import CLASSIC, End, Points
from scorer.game.events import Rename, Replace, Resume
from tests.web.calling import post, start, tiles, totals
from web.app import create_app
from web.games.service import Games


@pytest.mark.parametrize(
    ("route", "fields"), [("turns", {"points": 7}), ("undo", {}), ("end", {"went_out": "Ben"})]
)
def test_a_write_that_is_sent_again_changes_nothing_even_after_a_restart(client, games, route, fields):
    game = start(client)
    post(client, game, points=4)
    first = post(client, game, route, action_id="phone-1", **fields)
    restarted = create_app(Games(games._store)).test_client()
    for version in (1, 2):
        again = restarted.post(f"{game}/{route}", json={"version": version, "action_id": "phone-1", **fields})
        assert (again.status_code, again.json) == (200, first.json)


def test_a_refused_action_may_be_tried_again(client):
    game = start(client)
    assert post(client, game, points=99, action_id="a").status_code == 422
    assert totals(post(client, game, points=9, action_id="a").json) == [9, 0]
    assert post(client, game, points=9, action_id="a b").status_code == 400


def test_a_game_is_started_once(client):
    assert start(client, action_id="a") == start(client, action_id="a") != start(client, action_id="b")


def test_a_rematch_of_a_finished_rematch_is_a_third_game(client, games):
    def rematch(game):
        post(client, game, "end")
        return "/api/games/" + client.post(game.replace("/api/", "/ui/") + "/rematch").json["id"]

    second = rematch(first := start(client))
    assert rematch(first) == second
    assert rematch(second) == rematch(first) not in (first, second)
    assert len(games.history.ids()) == 3


@pytest.mark.parametrize(
    ("meanwhile", "players", "same"),
    [
        ([Resume(), Rename(1, "Dora", handover=True), End()], ("Ann", "Dora"), False),
        ([Resume(), Points(5), End()], ("Ann", "Ben"), False),
        ([Replace(0, Points(6))], ("Ann", "Ben"), True),
    ],
    ids=["another player", "played on", "only corrected"],
)
def test_a_rematch_belongs_to_the_ending_for_which_it_was_made(games, meanwhile, players, same):
    game_id = games.start(["Ann", "Ben"], CLASSIC)
    games.change(game_id, 0, [Points(4), End()])
    earlier = games.rematch(game_id)
    games.change(game_id, 2, meanwhile)
    later = games.rematch(game_id)
    assert (games.get(later).players, later == earlier) == (players, same)


def test_tiles_for_a_turn_that_was_typed_meanwhile_fill_it_in(client):
    game = start(client)
    post(client, game, points=2)
    laid = {
        "event": {"type": "place", "tiles": tiles("+r1 +r2")},
        "begun": {"turns": 0, "since": 0, "seat": 0},
    }
    assert client.post(game.replace("/api/", "/ui/") + "/events", json=laid).status_code == 200
    assert (totals(client.get(game).json), len(client.get(game).json["board"])) == ([2, 0], 2)
