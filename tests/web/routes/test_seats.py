"""Changing seats over HTTP, and what the pages and the statistics make of it."""

import csv
import io
from dataclasses import astuple
from xml.etree import ElementTree

import pytest

from scorer import End, Game, HouseRules, Points
from scorer.formats.exports import FORMAT_VERSION
from scorer.game.awards import awards
from scorer.game.events import Adopt, Join, Leave, Opener, Order, Rejoin, Rename, Swap
from scorer.game.family_records import Feat
from scorer.game.pad import looking_back
from scorer.game.standings import own_turns, places
from tests.scorer.playing import place
from tests.web.calling import post, start, totals
from tests.web.routes.test_record import play
from web.games import commands
from web.pages.chart import totals_by_round

THREE = ("Ann", "Ben", "Cy")
# Ann leads and leaves. Di joins with 20, scores 2 and wins.
COMING_AND_GOING = (
    Points(30),
    Points(4),
    Points(5),
    Leave(0),
    Join("Di", 1, 20),
    Points(3),
    Points(2),
    End(),
)


def names(game_json):
    return [player["name"] for player in game_json["players"]]


def test_every_change_of_seats_and_its_undo(client):
    game = start(client, THREE)
    assert post(client, game, "seats", opener="ben").json["next"] == "Ben"
    before = post(client, game, points=7).json
    swapped = post(client, game, "seats", swap=["Ann", "Ben"]).json
    assert (names(swapped), totals(swapped)) == (["Ben", "Ann", "Cy"], [0, 7, 0])
    assert (swapped["turns"][0]["player"], swapped["next"]) == ("Ann", "Cy")
    assert post(client, game, "seats", order=["Ann", "Ben", "Cy"]).json["next"] == "Ben"
    joined = post(client, game, "seats", join="Di", after="Ann", total=20).json
    assert (joined["next"], joined["order"], totals(joined)) == (
        "Di",
        ["Ann", "Di", "Ben", "Cy"],
        [0, 7, 0, 20],
    )
    assert post(client, game, "seats", leave="Di").json["players"][3] == {
        "name": "Di",
        "total": 20,
        "left": True,
    }
    assert post(client, game, "seats", join="di").json["players"][3:] == [{"name": "Di", "total": 20}]
    for _ in range(5):
        undone = post(client, game, "undo").json
    assert undone == before | {"version": 12}


@pytest.mark.parametrize(
    ("fields", "status", "cause"),
    [
        ({}, 400, "exactly one"),
        ({"leave": "Ann", "join": "Di"}, 400, "exactly one"),
        ({"swap": ["Ann"]}, 400, "two players"),
        ({"swap": ["Ann", "Zoe"]}, 422, "Zoe"),
        ({"order": ["Ann", "Ben"]}, 422, "everyone"),
        ({"join": "BEN"}, 422, "Two players"),
        ({"join": "Di", "total": 1000}, 422, "0 to 999"),
        ({"leave": "Ann", "version": 7}, 409, "changed"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(client, fields, status, cause):
    game = start(client, THREE)
    answer = post(client, game, "seats", **fields)
    assert (answer.status_code, client.get(game).json["version"]) == (status, 0)
    assert cause in answer.json["error"]


def test_a_swap_that_is_sent_twice_happens_once(client):
    game = start(client)
    for _ in range(2):
        answer = post(client, game, "seats", swap=["Ann", "Ben"], version=0, action_id="once")
    assert (answer.json["version"], names(answer.json)) == (1, ["Ben", "Ann"])


def test_leaving_costs_no_average_or_streak_and_a_given_total_is_no_scoring(games):
    for events in ([Points(9), End()], COMING_AND_GOING, [Points(7), End()]):
        play(games, *events, players=THREE)
    standings = {one.name: astuple(one)[1:4] for one in games.statistics.standings()}
    assert (standings["Ann"], standings["Di"]) == ((2, 2, 8), (1, 1, 2))
    statistics = games.statistics
    assert statistics.career("Ann", 9, 9).streak == 2
    assert [(one.name, one.figure) for one in statistics.records() if one.feat is Feat.GAME] == [("Ann", 9)]


def test_the_ending_puts_a_leaver_last_and_draws_each_line_while_its_player_sat_there():
    game = Game.new(THREE).apply(*COMING_AND_GOING)
    assert places(game) == (4, 2, 3, 1)
    assert [award and str(award.title) for award in awards(game)] == ["Master stroke", None, None, None]
    assert totals_by_round(game) == [{0: 0, 1: 0, 2: 0}, {0: 30, 1: 4, 2: 5, 3: 20}, {1: 7, 2: 5, 3: 22}]


def test_a_swap_mends_the_past_with_its_head_start_and_handover():
    game = Game.new(THREE, rules=HouseRules((0, 10, 0)))
    game = game.apply(Points(4), Points(5), Rename(1, "Di", handover=True), Points(6), Swap(0, 1))
    then = looking_back(game, 1)
    assert (then.players, then.totals) == (("Ben", "Ann", "Cy"), (14, 0, 0))
    assert [turn.points for turn in own_turns(game)] == [5, 6]


def test_the_csv_adds_up_for_those_who_come_and_go(games, client):
    game_id = play(games, *COMING_AND_GOING, players=THREE)
    rows = csv.DictReader(io.StringIO(client.get(f"/api/games/{game_id}/export.csv").text))
    assert [(row["player"], row["kind"], row["points"], row["total"]) for row in rows][3:] == [
        ("Ann", "leave", "0", "30"),
        ("Di", "join", "20", "20"),
        ("Ben", "points", "3", "7"),
        ("Di", "points", "2", "22"),
    ]


def test_every_page_shows_a_game_with_every_change_of_seats(games, client):
    events = (
        *(Opener(2), Adopt({}, (1, 2, 3)), place("+r1 +r2"), Join("Di", 0, 20), Swap(0, 3), Leave(1)),
        *(place("r1 r2 +r3"), Order((3, 0, 2)), Rejoin(1, 0), Points(4), Leave(2), Join("Ed", 0), End(3)),
    )
    game_id, ui = games.start(THREE, Game.new(THREE).variant), "/ui/games/{}"
    for version, event in enumerate(events):
        game = games.change(game_id, version, [event])
        pages = ["view", "seats", *(f"players/{seat}" for seat in range(len(game.players)))]
        for page in pages:
            assert client.get(f"{ui.format(game_id)}/{page}").status_code == 200, (event, page)
    ui = ui.format(game_id)
    for page in (
        *(f"/games/{game_id}", f"/games/{game_id}/replay", "/", "/history", "/player?name=Cy"),
        *(f"{ui}/replay/{number}" for number in range(4)),
        *(f"{ui}/turns/{turn_id}" for turn_id in (2, *(turn.id for turn in game.turns))),
        f"{ui}/spreadsheet.csv",
    ):
        assert client.get(page).status_code == 200, page
    pad = client.get(f"{ui}/view").json["regions"]["pad"]
    assert "Ann joins with 20." in pad and "Cy leaves the game." in pad
    assert "left" in ElementTree.fromstring(client.get(f"{ui}/picture.svg").text).itertext()
    export = client.get("/api/export.json")
    games.delete(game_id)
    assert (export.json["version"], client.post("/api/import", data=export.data).status_code) == (
        FORMAT_VERSION,
        200,
    )
    assert games.get(game_id) == game


def test_the_coach_has_no_advice_for_a_player_who_has_left(games, client):
    game_id = play(games, Leave(1), players=THREE)
    games.update(game_id, commands.set_coached, True)
    shows = [client.post(f"/ui/games/{game_id}/coach", json={"seat": seat}).json["shows"] for seat in (0, 1)]
    assert shows == ["tiles", "nothing"]
