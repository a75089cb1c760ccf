"""Head starts, a score to play to, and Cubes' free re-roll."""

from contextlib import closing

import pytest

from scorer import CLASSIC, Game, HouseRules, Points, Undo
from scorer.formats.exports import FORMAT_VERSION
from scorer.game.events import Replace, Resume, SetBag
from tests.scorer.playing import whole_game
from tests.web.calling import post, start, tiles, totals
from tests.web.pages.test_moment import land
from vision.turns.changes import Waited
from vision.turns.logged_game import parse_report
from web.games import commands
from web.games.service import Games
from web.games.store import Store
from web.host.server import networked_app


def test_a_head_start_counts_in_the_totals_and_for_the_win(client):
    game = start(client, head_starts={" ben ": "20"})
    assert totals(client.get(game).json) == [0, 20]
    post(client, game, points=12)
    ended = post(client, game, "end", went_out="Ann").json
    assert (totals(ended), ended["winners"], len(ended["turns"])) == ([18, 20], ["Ben"], 1)


def test_the_first_to_reach_the_score_wins_at_once(client):
    game = start(client, head_starts={"Ben": 8}, play_to=10)
    assert not post(client, game, points=9).json["over"]
    won = post(client, game, points=2).json
    assert (totals(won), won["ending"], won["winners"]) == ([9, 10], "reached", ["Ben"])
    assert post(client, game, points=2).status_code == 422
    assert not post(client, game, "undo").json["over"]


@pytest.mark.parametrize(("beyond", "bonus", "ending"), [(0, 0, "reached"), (1, 6, "went_out")])
def test_going_out_earns_no_bonus_in_the_turn_that_reaches_the_score(beyond, bonus, ending):
    plain = Game.new(["Ann", "Ben"]).apply(*whole_game(1))
    lead = tuple(200 * (seat == plain.went_out) for seat in range(2))
    rules = HouseRules(lead, play_to=200 + plain.scores[plain.went_out] + beyond)
    game = Game.new(["Ann", "Ben"], rules=rules).apply(*whole_game(1))
    assert (game.ending, game.turns[-1].bonus) == (ending, bonus)


def test_corrections_end_and_reopen_a_game_to_a_score():
    game = Game.new(["Ann", "Ben"], rules=HouseRules(play_to=10)).apply(Points(4), Points(5), Points(2))
    assert game.apply(Replace(0, Points(8))).winners == (0,)
    won = game.apply(Points(5))
    assert won.apply(SetBag(50)).over
    assert not won.apply(Replace(1, Points(4))).over
    assert not won.apply(Resume(), Points(3), Points(9)).over
    assert won.apply(Resume(), Undo()).over


def test_a_free_reroll_is_no_turn(client):
    assert post(client, start(client, variant="cubes"), reroll=True).json["next"] == "Ben"
    game = start(client, variant="cubes", reroll_ends_turn=False)
    refused = post(client, game, reroll=True)
    assert (refused.status_code, "needs no entry" in refused.json["error"]) == (422, True)
    assert 'data-play="reroll"' not in client.get(game.removeprefix("/api")).text


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"head_starts": {"Cy": 5}}, "Nobody in this game"),
        ({"head_starts": {"Ben": -5}}, "0 to 999"),
        ({"head_starts": {"Ben": 1.5}}, "whole number"),
        ({"head_starts": {"Ben": 1, "BEN": 2}}, "two head starts"),
        ({"head_starts": [0, 5]}, "head_starts"),
        ({"play_to": 0}, "1 to 999"),
        ({"play_to": True}, "whole number"),
        ({"play_to": 20, "head_starts": {"Ben": 20}}, "Ben's head start would already win"),
        ({"reroll_ends_turn": "no"}, "true or false"),
    ],
)
def test_rules_that_make_no_game_are_refused(client, games, rules, cause):
    answer = client.post("/api/games", json={"players": ["Ann", "Ben"], **rules})
    assert (answer.status_code // 100, cause in answer.json["error"], games.history.ids()) == (4, True, [])


def test_rules_and_note_reach_the_rematch_the_log_and_another_computer(client, games, tmp_path):
    game = start(client, variant="cubes", head_starts={"Ben": 3}, play_to=5, reroll_ends_turn=False)
    post(client, game, tiles=tiles("+r1 +r2 +r3 +r4 +r5"))
    game_id, rules = games.current(), HouseRules((0, 3), 5, False)
    before_note = client.get("/api/export.json").data
    games.update(game_id, commands.set_note, "At Grandma's")
    exported = client.get("/api/export.json")
    assert exported.json["version"] == FORMAT_VERSION
    assert parse_report(client.get(f"/ui/games/{game_id}/camera/log").json).start.rules == rules
    assert games.get(games.rematch(game_id)).rules == rules
    with closing(Store(tmp_path / "other")) as store:
        other = networked_app(Games(store)).test_client()
        files = (before_note, exported.data, before_note)
        assert [other.post("/api/import", data=file).json["imported"] for file in files] == [1, 1, 0]
        assert other.get("/api/export.json").json == exported.json


def test_a_plain_game_is_exported_in_the_current_version_and_without_rules(client, games):
    games.start(["Ann", "Ben"], CLASSIC, rules=HouseRules((0, 0)))
    export = client.get("/api/export.json").json
    assert (export["version"], "head_starts" in export["games"][0]) == (FORMAT_VERSION, False)


def test_a_target_is_corrected_under_a_camera_and_history_follows(client, games):
    game = start(client, head_starts={"Ben": 1}, play_to=50)
    game_id = games.current()
    land(games, game_id, "+r1 +r2 +r3")
    games.tell(game_id, [Waited(30)])

    def agree(**fields):
        sent = {"version": games.get(game_id).version, "event": {"type": "agree", **fields}}
        preview = client.post(f"/ui/games/{game_id}/preview", json=sent).json["preview"]
        assert client.post(f"/ui/games/{game_id}/events", json=sent).status_code == 200
        games.tell(game_id, [Waited(60 + sent["version"])])
        return preview, client.get(game).json, games.history.summary(game_id).outcome.counts

    preview, ended, counts = agree(head_starts=["0", "2"], play_to="3")
    assert "The game is then over." in preview
    assert (totals(ended), ended["winners"], ended["play_to"], counts) == ([3, 2], ["Ann"], 3, True)
    preview, going_on, counts = agree(head_starts=[0, 2])
    assert "The game is then not over." in preview
    assert (totals(going_on), going_on["over"], going_on["play_to"], counts) == ([3, 2], False, None, False)
