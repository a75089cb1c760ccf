"""`qwirkle hint --strategy`."""

import json
import random
import re

import pytest
from click.testing import CliRunner

from cli.main import main
from tests.web.calling import tiles
from tests.web.damage import spoiled_json

FOUR = {"board": tiles("+b1 +b2 +b3 +b4"), "hand": tiles("+b5 +g3 +g4 +o6 +p6 +r5")}
POOR = {"board": tiles("+y1 +b1"), "hand": tiles("+g3 +g4 +g5 +g6 +g6 +y2")}
CUBED = {**FOUR, "variant": "cubes", "others": [tiles("+b6 +r1")], "players": 3, "bag": 20, "rolling": "free"}


def hint(case, *options):
    data = case if isinstance(case, bytes) else json.dumps(case)
    return CliRunner().invoke(main, ["hint", "-", *options], input=data, catch_exceptions=False)


def answer(case):
    return json.loads(hint(case, "--strategy", "--json").stdout)


def test_the_strategy_may_take_fewer_points_and_says_why():
    by_points, found = json.loads(hint(FOUR, "--json").stdout), answer({**FOUR, "bag": 40, "players": 2})
    assert (by_points["moves"][0]["points"], set(by_points)) == (7, {"moves"})
    assert (found["moves"][0]["points"], len(found["moves"]), set(found)) == (6, 10, {"moves", "reason"})
    assert answer(FOUR)["reason"] in hint(FOUR, "--strategy").stdout


@pytest.mark.parametrize("options", [(), ("--strategy",)])
def test_a_move_that_goes_out_shows_the_six_and_keeps_it_apart_for_programs(options):
    case = {**FOUR, "hand": tiles("+b5"), "bag": 0}
    best = json.loads(hint(case, *options, "--json").stdout)["moves"][0]
    assert (best["points"], best["bonus"]) == (5, 6)
    assert re.search(r"^ 11 .*\(5 \+ 6\)", hint(case, *options).stdout, re.MULTILINE)


def test_a_trade_comes_with_the_moves_that_it_beats():
    found = answer(POOR)
    assert found["trade"] == [{"color": "green", "shape": "star8"}, {"color": "yellow", "shape": "square"}]
    assert (found["moves"][0]["points"], "stuck" in found) == (2, False)
    assert "Trade these.  ✹G  ■Y  Keep:" in hint(POOR, "--strategy").stdout
    assert "trade" not in answer({**POOR, "bag": 0})


def test_a_stuck_hand_trades_or_passes():
    stuck = {**POOR, "hand": tiles("+g3 +g4 +r5")}
    assert answer(stuck)["trade"] == answer(stuck)["stuck"]["give"] == [{"color": "red", "shape": "star4"}]
    assert set(answer({**stuck, "bag": 0})) == {"moves", "reason", "stuck"}


def test_cubes_are_rolled_and_never_traded():
    assert set(answer(CUBED)) == {"moves", "reason", "reroll"}
    assert set(answer({**CUBED, "rolling": "done"})) == set(answer({**CUBED, "rolling": "ends_turn"}))


ERRORS = [
    ({"bag": -1}, '"bag" must lie between 0 and 90.'),
    ({"bag": "many"}, '"bag" must be a whole number, not "many".'),
    ({"players": 1}, '"players" must lie between 2 and 8.'),
    ({"players": 2, "others": [[], []]}, '"players" must lie between 3 and 8.'),
    ({"others": [[{"color": "red"}]]}, 'In "others": "shape" is missing.'),
    ({"rolling": "twice"}, '"rolling" cannot be "twice". Use one of: free, ends_turn, done.'),
]


@pytest.mark.parametrize(("fields", "error"), ERRORS)
def test_a_bad_value_is_named(fields, error):
    result = hint({**CUBED, **fields}, "--strategy", "--json")
    assert (result.exit_code, json.loads(result.stdout)["error"]) == (1, error)


def test_malformed_cases_never_crash():
    chance = random.Random(0)
    for _ in range(30):
        result = hint(spoiled_json(CUBED, chance), "--strategy", "--json")
        assert result.exit_code == any("error" in json.loads(line) for line in result.stdout.splitlines())
