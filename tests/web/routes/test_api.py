import pytest

from tests.web.calling import post, start, tiles, totals


def test_a_short_game(client):
    game = start(client)
    post(client, game, tiles=tiles("+r1 +r2 +r3"))
    assert post(client, game, trade=3).json["bag"] == 93
    post(client, game, **{"pass": True})
    shown = post(client, game, points=7).json
    assert (shown["version"], shown["next"], shown["bag"], shown["over"]) == (4, "Ann", None, False)
    assert shown["board"] == tiles("+r1 +r2 +r3")
    assert shown["turns"][1] == {"player": "Ben", "tiles": [], "points": 0, "bonus": 0}
    ended = post(client, game, "end", went_out="Ann").json
    assert (totals(ended), ended["over"], ended["winners"]) == ([9, 7], True, ["Ann"])
    assert totals(post(client, game, "undo").json) == [3, 7]
    assert post(client, game, "redo").json["over"]


def test_cubes_rolls_again(client):
    shown = post(client, start(client, variant="cubes", first="Ben"), reroll=True).json
    assert (shown["bag"], shown["next"]) == (78, "Ann")


def test_check_changes_nothing(client):
    game = start(client)
    before = post(client, game, tiles=tiles("+r1 +r2")).json
    verdict = client.post(f"{game}/check", json={"tiles": tiles(". . +r3")}).json
    assert [verdict[key] for key in ("legal", "points", "qwirkles", "reasons")] == [True, 3, 0, []]
    assert client.get(game).json == before


REFUSED = {
    "a stale version": ({"version": 0, "points": 3}, 409, "changed"),
    "no version": ({"version": None, "points": 3}, 400, "version"),
    "an illegal move": ({"tiles": tiles(". . +r1")}, 422, "twice"),
    "an impossible score": ({"points": 85}, 422, "84"),
    "half a point": ({"points": 2.5}, 400, "whole number"),
    "true for points": ({"points": True}, 400, "whole number"),
    "two kinds of turn": ({"points": 3, "pass": True}, 400, "exactly one"),
    "no turn": ({"pass": False}, 400, "exactly one"),
    "a pink tile": ({"tiles": [{"x": 0, "y": 1, "color": "pink", "shape": "circle"}]}, 400, "pink"),
    "a cell far away": ({"tiles": [{"x": 10**9, "y": 0, "color": "red", "shape": "circle"}]}, 400, '"x"'),
    "a stranger": ({"points": 3, "player": "Zoe"}, 422, "Zoe"),
}


@pytest.mark.parametrize(("fields", "status", "cause"), REFUSED.values(), ids=REFUSED)
def test_a_refused_turn_names_the_cause_and_changes_nothing(client, fields, status, cause):
    game = start(client)
    before = post(client, game, tiles=tiles("+r1 +r2")).json
    answer = post(client, game, **fields)
    assert answer.status_code == status
    assert cause in answer.json["error"]
    assert client.get(game).json == before


def test_an_illegal_move_has_reasons_and_may_stand(client):
    game = start(client)
    assert post(client, game, tiles=tiles("+r1 +r1")).json["reasons"] == ["duplicate"]
    assert totals(post(client, game, tiles=tiles("+r1 +r1"), stands=True).json) == [2, 0]


def test_the_referee_marks_a_doubtful_tile_until_it_is_changed(client):
    sketch = {"board": tiles("+r1 +r2"), "doubts": [{"x": 1, "y": 0}], "cursor": {"x": 1, "y": 0}}
    assert "in doubt" in client.post("/ui/referee", json={"sketch": sketch}).json["board"]
    fixed = client.post("/ui/referee", json={"sketch": sketch, "action": {"pick": tiles("+r3")[0]}}).json
    assert (fixed["sketch"]["board"], "in doubt" in fixed["board"]) == (tiles("+r1 +r3"), False)


@pytest.mark.parametrize(
    ("board", "first", "once_checked"),
    [
        ("+b1 +b1 +r1", "Is this tile read right?", "This board has mistakes."),
        ("+b1 +p1 +r1", "Is this tile read right?", "Every line on the board is right."),
        ("+r1 +b1 +r1", "Is this tile read right?", "This board has mistakes."),  # it may be a hole
        ("+r1 +b1 +g1 +g1", "This board has mistakes.", "This board has mistakes."),
    ],
)
def test_the_referee_asks_where_its_answer_hangs_on_a_doubtful_tile(client, board, first, once_checked):
    sketch = {"board": tiles(board), "doubts": [{"x": 1, "y": 0}]}
    for action, answer in (({}, first), ({"trust": True}, once_checked)):
        ruled = client.post("/ui/referee", json={"sketch": sketch, "action": action}).json
        assert answer in ruled["regions"]["ruling"]
        assert ("faulty" in ruled["board"]) == ("mistakes" in answer)


def test_a_doubtful_tile_is_corrected_from_the_referees_question(client):
    sketch = {"tool": "move", "board": tiles("+b1 +b1"), "doubts": [{"x": 1, "y": 0}]}
    for action in ({"select": {"x": 1, "y": 0}}, {"pick": tiles("+p1")[0]}):
        ruled = client.post("/ui/referee", json={"sketch": sketch, "action": action}).json
        sketch = ruled["sketch"]
    assert sketch["board"] == tiles("+b1 +p1")
    assert "Every line on the board is right." in ruled["regions"]["ruling"]


def test_a_doubtful_tile_outside_the_moves_lines_does_not_hold_up_the_answer(client):
    board, move = tiles("+r1 +r2"), [{"x": 0, "y": 1, "color": "blue", "shape": "circle"}]
    for x, answer in ((1, "Yes, legal."), (0, "Is this tile read right?")):
        sketch = {"tool": "move", "board": board, "move": move, "doubts": [{"x": x, "y": 0}]}
        assert answer in client.post("/ui/referee", json={"sketch": sketch}).json["regions"]["ruling"]


def test_an_unknown_game(client):
    assert client.get("/api/games/none").status_code == 404
    assert "no such game" in client.get("/games/none").text
