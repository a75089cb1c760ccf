"""The review and the puzzles, as programs and players meet them."""

import html
import json
import re
from dataclasses import replace

import pytest

from scorer import CLASSIC, CUBES, End, HouseRules, Points
from scorer.formats.notation import position, tile
from scorer.formats.public_json import board_json, tile_json
from scorer.game.house_rules import PLAIN
from scorer.game.pairs import Pair
from tests.scorer.playing import place
from tests.scorer.review.test_review import CARELESS, REDS
from tests.web.calling import tiles
from web.games import commands


def played(games, *events, players=("Ann", "Ben"), variant=CLASSIC, rules=PLAIN):
    games.change(game_id := games.start(players, variant, rules=rules), 0, events)
    return game_id


def words(page):
    assert page.status_code == 200
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page.text)).split())


def next_puzzle(client, page):
    return client.get(html.unescape(re.search(r'id="next-puzzle"[^>]*href="([^"]+)"', page.text)[1]))


def test_the_route_has_each_turn_with_tiles(client, games):
    game_id = played(games, REDS, CARELESS, Points(2), place(". / +g1"))
    first, second, last = client.get(f"/api/games/{game_id}/review").json["turns"]
    assert first == {
        "turn": 0,
        "player": "Ann",
        "points": 3,
        "best": 3,
        "tiles": tiles("+r1 +r2 +r3"),
        "set_up": 0,
    }
    assert (second["player"], second["points"], second["best"]) == ("Ben", 4, 6)
    then = f"/api/games/{played(games, REDS)}/check"
    assert client.post(then, json={"tiles": second["tiles"]}).json["points"] == 6
    assert last == {"turn": 3, "player": "Ben", "points": 2, "best": None, "tiles": [], "set_up": None}
    assert client.get("/api/games/none/review").status_code == 404


def test_the_page_compares_with_earlier_games_of_that_player_and_variant(client, games):
    played(games, Points(10), Points(1), End(), players=("ben", "Cy"))
    played(games, Points(1), Points(2), Points(1), Points(3), End())
    played(games, Points(1), Points(40), End(), variant=CUBES)
    played(games, Points(1), Points(40))
    game_id = played(games, REDS, CARELESS, End())
    played(games, Points(1), Points(40), End())
    said = words(client.get(f"/games/{game_id}/review"))
    assert "Your best turn: 4" in said and "This game 4 Your 2 games before 5" in said
    assert "Turn 2 +2 You laid: 2 + 2 = 4 Possible: 2 + 2 + 2 = 6" in said
    assert client.get(f"/games/{game_id}/review?seat=2").status_code == 404


def test_a_shared_seat_is_an_earlier_game_of_both(client, games):
    together = {"players": ("Ann & Dad", "Ben"), "rules": HouseRules(pairs=(Pair("Ann", "Dad"),))}
    played(games, Points(8), Points(1), End(), **together)
    alone = played(games, Points(2), Points(1), End())
    again = played(games, Points(5), Points(1), End(), **together)
    for game_id in (alone, again):
        assert "Your game before 8" in words(client.get(f"/games/{game_id}/review"))


def test_the_page_warns_of_the_qwirkle_that_a_better_move_opens(client, games):
    events = place("+r1 +r2 +r3 +r4"), place(". / +b1"), place(". / . / +g1"), place(". / . / . +g5")
    game_id = played(games, *events, place(". / . / . / . +r5"), Points(0), End())
    assert "would have left a Qwirkle open" in words(client.get(f"/games/{game_id}/review?seat=0"))


def test_games_without_tiles(client, games):
    typed = played(games, Points(12, qwirkles=1), Points(3), End())
    said = words(client.get(f"/games/{typed}/review"))
    assert "Qwirkles made: 1" in said and "are not known" in said and "Set up" not in said
    paper = {"date": "2020-05-01", "today": "2020-05-02", "players": ["A", "B"], "totals": [1, 2]}
    paper_id = client.post("/ui/paper", json=paper).json["id"]
    assert "no turns to show" in words(client.get(f"/games/{paper_id}/review"))
    assert client.get(f"/api/games/{paper_id}/review").json == {"turns": []}
    assert "The sample game" in words(client.get(f"/puzzles?game={typed}"))


def test_points_that_wait_to_be_counted_are_in_no_review_and_no_puzzle(client, games):
    games.change_profile("Ben", lambda profile: replace(profile, counts=True))
    games.change(game_id := games.start(["Ann", "Ben"], CLASSIC, rules=HouseRules(play_to=4)), 0, [REDS])
    games.change(game_id, 1, [CARELESS])
    assert games.get(game_id).over
    assert "when the game is over" in words(client.get(f"/games/{game_id}/review"))
    assert "The sample game" in words(client.get(f"/puzzles?game={game_id}"))
    games.update(game_id, commands.count_turn, 2, 4)
    assert "Your best turn: 4" in words(client.get(f"/games/{game_id}/review"))
    assert "turn 2 Find 6 with these tiles" in words(client.get("/puzzles"))


def test_puzzles_go_back_through_the_games_and_round_again(client, games):
    played(games, REDS, CARELESS, End(), players=("Ann", "Old"))
    played(games, Points(5), End())
    played(games, REDS, CARELESS, End(), players=("Ann", "New"))
    played(games, REDS, CARELESS, players=("Ann", "Unfinished"))
    page = client.get("/puzzles?game=deleted")
    for name in ("New", "Old", "New"):
        assert f"{name} scored 4 here" in words(page)
        page = next_puzzle(client, page)


def test_every_puzzle_of_the_sample_game_has_its_answer(client):
    page, seen = client.get("/puzzles"), set()
    while (puzzle := re.search(r"data-puzzle='([^']+)'", page.text)[1]) not in seen:
        seen.add(puzzle)
        answer = client.post("/ui/puzzle", json={**json.loads(puzzle), "step": "move"}).json
        target = re.search(r"Find (\d+)", words(page))[1]
        assert answer["solved"] and f"<b>{target}</b>" in answer["regions"]["puzzle-said"]
        page = next_puzzle(client, page)
    assert len(seen) == 5


def mark(client, drawing, **fields):
    puzzle = {
        "board": board_json(position(drawing)[0]),
        "hand": [tile_json(tile(one)) for one in ("b2", "b3")],
    }
    return client.post("/ui/puzzle", json={**puzzle, "sketch": {"move": tiles(drawing)}, **fields})


MARKS = {
    "below": ("r1 r2 r3 / . +b2 +b3", "Found it!"),
    "above, for as much": (". +b2 +b3 / r1 r2 r3", "Found it!"),
    "too little": ("r1 r2 r3 / . . +b3 +b2", "There is a way to 6."),
    "a foul": ("r1 r2 r3 +b3", "all one colour or all one shape"),
}


@pytest.mark.parametrize(("drawing", "said"), MARKS.values(), ids=MARKS)
def test_the_referee_marks_an_answer(client, drawing, said):
    answer = mark(client, drawing).json
    assert said in answer["regions"]["puzzle-said"] and answer["solved"] == (said == "Found it!")


def test_only_the_puzzles_tiles_can_be_laid_and_each_once(client):
    assert mark(client, "r1 r2 r3 +r4").status_code == 422
    sketch = {"move": tiles(". / . +b2"), "cursor": {"x": 2, "y": 1}}
    again = mark(client, "r1 r2 r3", sketch=sketch, action={"pick": tile_json(tile("b2"))})
    assert again.json["sketch"]["move"] == sketch["move"]


def test_a_hint_tells_no_more_than_its_step(client):
    none, nudge, where = (mark(client, "r1 r2 r3", step=step).json for step in ("none", "nudge", "place"))
    assert ["with 2 tiles" in one["regions"]["puzzle-said"] for one in (none, nudge)] == [False, True]
    assert [one["board"].count("a good place") for one in (none, nudge, where)] == [0, 0, 2]
    assert where["sketch"]["move"] == []
