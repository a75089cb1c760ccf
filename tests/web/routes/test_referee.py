"""Is this legal? A question belongs to one turn, and its answer does not contradict itself."""

import pytest

from scorer import CLASSIC, Points
from tests.scorer.playing import place
from tests.web.calling import tiles
from tests.web.routes.test_coach import words


@pytest.fixture
def ask(client):
    def send(sketch=None, **fields):
        answer = client.post("/ui/referee", json={"sketch": sketch or {}, **fields}).json
        return answer["sketch"], words(" ".join(answer["regions"].values()))

    return send


@pytest.mark.parametrize("turn", [place(". / +b1"), Points(2)])
def test_a_question_and_its_photo_lapse_with_their_turn(ask, games, turn):
    game = games.start(["Ann", "Ben"], CLASSIC)
    games.change(game, 0, [place("+r1 +r2")])
    blank, _ = ask(game=game)
    question, photo = {**blank, "move": tiles(". . +r3")}, {"advice": ["It is too dark."]}
    asked, said = ask(question, game=game, photo=photo, action={"tap": {"x": 1, "y": 0}})
    assert (len(asked["move"]), "Yes, legal" in said, "too dark" in said) == (2, True, True)
    assert ask(asked, game=game)[0] == asked
    games.change(game, 1, [turn])
    later, said = ask(asked, game=game, photo=photo)
    assert (later["move"], later["asked"], "too dark" in said) == ([], [], False)
    assert {(one["x"], one["y"]) for one in later["board"]} == games.get(game).board.keys()


def test_erasing_a_tapped_tile_leaves_it_on_the_table(ask):
    tapped, _ = ask({"tool": "move", "board": tiles("+r1 +r2")}, action={"tap": {"x": 1, "y": 0}})
    erased, _ = ask(tapped, action={"back": True})
    assert (erased["board"], erased["move"]) == (tiles("+r1 +r2"), [])


@pytest.mark.parametrize(("board", "yes"), [("+r1 +r2", True), ("+r1 +b2", False)])
def test_only_a_no_offers_to_mend_the_tapped_tile(ask, board, yes):
    _, said = ask({"tool": "move", "board": tiles(board)}, action={"tap": {"x": 1, "y": 0}})
    assert ("Yes, legal" in said, "pick the right one" in said.lower()) == (yes, not yes)


def test_no_plain_yes_stands_above_an_objection(ask):
    _, said = ask({"tool": "move", "move": tiles("+r1")}, variant="cubes")
    assert said.startswith("The lines are right, but: Cubes opens with at least two")
