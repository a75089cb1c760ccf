"""Two people on one seat."""

import html
import re

import pytest

from scorer import End, HouseRules, Points, Undo
from scorer.game.events import Agree, Join, Leave, Rename, Swap
from scorer.game.pairs import Pair
from scorer.messages import Refusal
from tests.web.calling import start
from tests.web.family import copy_in
from tests.web.routes.test_record import add_paper, go_on, news, play
from vision.turns.logged_game import parse_report
from web.games.store.statistics import HeadToHead

PLAYERS, RULES = ("Mia & Dad", "Ann"), HouseRules(pairs=(Pair("Mia", "Dad"),))
FIELDS = {"players": list(PLAYERS), "pairs": [["Mia", "Dad"]]}
FIRST_WINS = Points(12, qwirkles=1), Points(4), End()


def figures(games):
    return {one.name: (one.games, one.wins, one.average) for one in games.statistics.standings()}


def test_the_game_counts_for_both(games, client):
    play(games, Points(2), Points(5), End(), players=("mia", "Dad"))
    game = play(games, *FIRST_WINS, players=PLAYERS, rules=RULES)
    assert figures(games) == {"Mia": (2, 1, 7), "Dad": (2, 2, 8.5), "Ann": (1, 0, 4)}
    assert set(games.statistics.career("Mia", 9, 9).duels) == {
        HeadToHead("Ann", 1, 0, 0),
        HeadToHead("Dad", 0, 0, 1),
    }
    assert "Dad wins 2 games in a row." in news(client, game)
    assert "Mia and Dad share the win!" in client.get(f"/ui/games/{game}/picture.svg").text
    links = re.findall(r'href="(/player.*?)"', client.get(f"/ui/games/{game}/view").json["regions"]["result"])
    assert len(links) == 2
    for link in (*links, "/player?name=Dad"):
        assert "Mia &amp; Dad" in client.get(html.unescape(link)).text


def test_a_game_on_paper_counts_for_both(games, client):
    add_paper(client, **FIELDS)
    assert figures(games) == {"Mia": (1, 1, 120), "Dad": (1, 1, 120), "Ann": (1, 0, 98)}


def test_a_name_alone_makes_no_pair(games):
    play(games, *FIRST_WINS, players=PLAYERS)
    assert figures(games).keys() == set(PLAYERS)


CHANGES = {
    "a swap": ([Swap(0, 1)], {"Ann": 12, "Mia": 4, "Dad": 4}),
    "a head start": ([Agree((5, 0))], {"Mia": 12, "Dad": 12, "Ann": 4}),
    "one plays on alone": ([Rename(0, "Mia")], {"Mia": 12, "Ann": 4}),
    "and that is undone": ([Rename(0, "Mia"), Undo()], {"Mia": 12, "Dad": 12, "Ann": 4}),
    "a second pair": ([Rename(1, "Ann", partner=" Cy ")], {"Mia": 12, "Dad": 12, "Ann": 4, "Cy": 4}),
    "they leave": ([Join("Cy", 1), Leave(0)], {"Ann": 4, "Cy": 0}),
}


@pytest.mark.parametrize(("events", "points"), CHANGES.values(), ids=CHANGES)
def test_a_pair_follows_the_seats_into_the_rematch_and_an_export(games, client, tmp_path, events, points):
    game = play(games, *FIRST_WINS[:2], *events, End(), players=PLAYERS, rules=RULES)
    assert {name: average for name, (*_, average) in figures(games).items()} == points
    assert {one.name for one in games.history.evening(games.rematch(game)).scores} == points.keys()
    with copy_in(tmp_path / "other") as other:
        other.take(client.get("/api/export.json").data)
        assert figures(other.games) == figures(games)


@pytest.mark.parametrize("event", [Join("dad", 1), Rename(1, "Mia"), Rename(1, "Ann", partner="Dad")])
def test_nobody_gets_a_second_seat(games, event):
    game = play(games, Points(2), players=PLAYERS, rules=RULES)
    with pytest.raises(Refusal, match="Two players are called"):
        go_on(games, game, event)


REFUSED = {
    "Two players are called Dad": (["Mia & Dad", "Dad"], [["Mia", "Dad"]]),
    "Two players are called mia": (["Mia & mia", "Ann"], [["Mia", "mia"]]),
    "Nobody in this game is called Mia & Dad": (["Mia", "Ann"], [["Mia", "Dad"]]),
    "Every player needs a name": (["Mia & \u2800", "Ann"], [["Mia", "\u2800"]]),
    '"pairs" cannot be': (["A & B & C", "Ann"], [["A", "B", "C"]]),
}


@pytest.mark.parametrize(("cause", "seats"), REFUSED.items(), ids=REFUSED)
def test_a_refusal_names_the_cause(client, cause, seats):
    answer = client.post("/api/games", json=dict(zip(("players", "pairs"), seats, strict=True)))
    assert cause in answer.json["error"]


def test_the_interface_and_the_log_name_the_pair(client):
    game = client.get(start(client, **FIELDS)).json
    assert [player.get("pair") for player in game["players"]] == [["Mia", "Dad"], None]
    log = client.get(f"/ui/games/{game['id']}/camera/log").json
    assert parse_report(log).start.rules.pairs == RULES.pairs
    assert parse_report(log, ["A", "B"]).start.players == ("A", "B")
