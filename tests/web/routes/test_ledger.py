"""Check my total: a player's steps always add up to their total."""

import re
from dataclasses import replace

import pytest

from scorer import CLASSIC, End, HouseRules, Pass, Points
from scorer.game.events import Adopt, Agree, Join, Swap
from scorer.game.house_rules import PLAIN
from scorer.game.paper import paper_events
from tests.scorer.playing import place, whole_game
from tests.web.games.test_store import jpeg, photograph
from web.pages.ledger import ledger

TURNS = [Points(4), Points(5), Points(6), Pass()]
CASES = {  # Ben's lines, with a head start of 10
    "turns": (TURNS, "head_start 10, turn 15, turn 15"),
    "going out": ([*TURNS[:2], End(1)], "head_start 10, turn 21"),
    "going out with no turn": ([Points(4), End(1)], "head_start 10, going_out 16"),
    "a corrected head start": ([*TURNS, Agree((3, 0))], "turn 5, turn 5"),
    "a swap": ([*TURNS, Swap(0, 1)], "turn 5, turn 5"),
    "totals so far": ([Adopt({}, (30, 40)), *TURNS[:2]], "head_start 10, table 40, turn 45"),
    "totals after the turns": ([*TURNS[:2], Adopt({}, (1, 2))], "head_start 10, turn 15, table 2"),
    "on paper": (paper_events([90, 80]), "head_start 10, table 80"),
}


def begin(games, events, rules=PLAIN):
    games.change(game_id := games.start(["Ann", "Ben"], CLASSIC, rules=rules), 0, events)
    return game_id


def shown(client, game_id, seat, query=""):
    answer = client.get(f"/ui/games/{game_id}/players/{seat}/ledger{query}").json
    page = answer["regions"]["ledger-details"]
    return answer, page, " ".join(re.sub(r"<[^>]*>", "", page).split())


@pytest.mark.parametrize(("events", "expected"), CASES.values(), ids=CASES)
def test_the_lines(games, client, events, expected):
    lines = ledger(games.view(game_id := begin(games, events, HouseRules((0, 10)))), 1)
    assert ", ".join(f"{line.source} {line.total}" for line in lines) == expected
    for number, line in enumerate(lines, 1):
        assert re.search(rf"Total: (.* = )?{line.total}\b", shown(client, game_id, 1, f"?step={number}")[2])


def test_a_newcomer_begins_with_what_they_were_given(games):
    view = games.view(begin(games, [*TURNS[:2], Join("Cy", 1, 20), Points(3)]))
    assert [(line.before, line.total) for line in ledger(view, 2)] == [(0, 20), (20, 23)]


def test_a_whole_game_lights_each_players_tiles(games, client):
    game = games.get(game_id := begin(games, whole_game(1)))
    for seat, total in enumerate(game.totals):
        own = [turn for turn in game.turns if turn.player == seat]
        answer, page, words = shown(client, game_id, seat)
        lit = re.findall(r'class="tile [^"]*\bown\b[^>]*data-x="(-?\d+)" data-y="(-?\d+)"', page)
        assert {(int(x), int(y)) for x, y in lit} == {cell for turn in own for cell, _ in turn.tiles}
        assert (answer["step"], answer["steps"], f"= {total}" in words) == (len(own), len(own), True)


def test_a_turn_has_its_photo_and_a_childs_turn_no_points(games, client):
    games.change_profile("Ben", lambda profile: replace(profile, counts=True))
    photograph(games, game_id := begin(games, []), place("+r1 +r2 +r3"), jpeg())
    games.change(game_id, games.get(game_id).version, [place(". . . +r4")])
    assert client.get(re.search(r'<img src="([^"]*)"', shown(client, game_id, 0)[1])[1]).data == jpeg()
    assert shown(client, game_id, 1)[2].endswith("Turn 2: not counted yet Total: 0 + ?")


def test_steps_and_seats_that_do_not_exist(games, client):
    game_id = begin(games, TURNS[:3])
    assert [shown(client, game_id, 0, f"?step={step}")[0]["step"] for step in (-1, 9)] == [1, 2]
    assert "No turn yet." in shown(client, begin(games, []), 0)[2]
    for path, status in (("0/ledger?step=x", 400), ("2/ledger", 422)):
        assert client.get(f"/ui/games/{game_id}/players/{path}").status_code == status
