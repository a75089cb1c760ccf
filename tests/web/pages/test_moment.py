"""What the table display shows of a moment."""

import re

import pytest

from scorer import CLASSIC, End, Points, Trade
from scorer.game.events import Adopt
from tests.scorer.playing import move, place
from vision.turns.changes import Arm, Landed, Seen, Waited
from web.games import commands
from web.games.view import GameView
from web.pages.spotlight import frame, shows_board, spotlight

REDS, FIVE_REDS = place("+r1 +r2"), place("+r1 +r2 +r3 +r4 +r5")
# The pad, what a camera then sees land, and (stage, seat, points, the lit boxes in cells with their points).
CASES = {
    "the start": ([], "", ("opening", 0, None, {})),
    "two lines": (
        [REDS, place(". / +b1 +b2 +b3")],
        "",
        ("played", 1, 7, {(0, 1, 3, 1): 3, (0, 0, 1, 2): 2, (1, 0, 1, 2): 2}),
    ),
    "typed points light nothing": ([REDS, Points(5)], "", ("played", 1, 5, {})),
    "nor does a trade": ([REDS, Trade(2)], "", ("played", 1, 0, {})),
    "nor a move on an earlier board": (
        [REDS, Adopt(dict(move("+b1 +b2")), (9, 9))],
        "",
        ("played", 0, 2, {}),
    ),
    "a move under way": ([REDS], ". . +r3", ("laying", 1, 3, {(0, 0, 3, 1): 3})),
    "a foul marks both twins": (
        [REDS],
        ". . +r1",
        ("foul", 1, None, {(0, 0, 1, 1): None, (2, 0, 1, 1): None}),
    ),
}


def played(games, events, landing=""):
    game_id = games.start(["Ann", "Ben"], CLASSIC)
    games.change(game_id, 0, events)
    if landing:
        land(games, game_id, landing)
    return games.view(game_id)


def land(games, game_id, drawing):
    games.update(game_id, commands.catch_up_engine)
    seen = tuple(Seen(cell, ((tile, 1.0),)) for cell, tile in move(drawing))
    games.tell(game_id, [Landed(seen, 1, 1, Arm(90)), Waited(3)])


@pytest.mark.parametrize(("events", "landing", "expected"), CASES.values(), ids=CASES)
def test_moment(games, events, landing, expected):
    now = spotlight(played(games, events, landing))
    lit = {tuple(side // 100 for side in light.box): light.points for light in now.lights}
    assert (now.stage, now.seat, now.points, lit) == expected


def test_a_qwirkle_is_one_line_and_stays_the_same_when_it_reaches_the_pad(games):
    shown_game = played(games, [FIVE_REDS], ". . . . . +r6 / . . . . . +b6")
    under_way, written = spotlight(shown_game), spotlight(GameView(games.tell(shown_game.id, [Waited(60)])))
    assert (under_way.stage, written.stage) == ("laying", "played")
    assert [light.box for light in written.lights if light.qwirkle] == [(0, 0, 600, 100)]
    assert under_way.about == written.about != ""


@pytest.mark.parametrize("under_way", [False, True])
def test_no_region_tells_the_points_of_a_player_who_counts(games, client, under_way):
    games.change_profile("Ben", lambda old: old.with_fields({"counts": True}))
    drawing = ". / +b1 +b2 +b3"
    shown_game = played(games, [REDS], drawing) if under_way else played(games, [REDS, place(drawing)])
    regions = client.get(f"/ui/games/{shown_game.id}/view").json["display"]["regions"]
    words = set(re.sub("<[^>]*>", " ", " ".join(regions.values())).split())
    assert "+?" in words
    assert not words & {"7", "+7", "3"}
    assert "edge" not in regions["show-lights"]


def test_a_board_more_than_a_round_behind_is_left_out(games):
    shown = [shows_board(played(games, [REDS, *[Points(4)] * typed])) for typed in range(4)]
    assert shown == [True, True, True, False]


def test_an_opening_is_not_blown_up():
    assert frame((0, 0, 1, 1)) == (-300, -300, 700, 700)


def test_a_foul_tells_the_new_twin_from_the_old(games):
    lights = spotlight(played(games, [REDS], ". . +r1")).lights
    assert [(light.box[0], light.old) for light in lights] == [(0, True), (200, False)]


def test_a_counting_childs_tile_outside_her_qwirkle_stays_bright(games):
    games.change_profile("Ben", lambda old: old.with_fields({"counts": True}))
    now = spotlight(played(games, [FIVE_REDS, place(". . . . . +r6 / . . . . . +b6")]))
    assert [light.box for light in now.lights] == [(0, 0, 600, 100)]
    assert (500, 100, 100, 100) in [light.box for light in now.laid]


def test_after_a_typed_turn_no_tile_is_marked_as_the_last_move(games, client):
    shown_games = played(games, [REDS]), played(games, [REDS, Points(5)])
    boards = [client.get(f"/ui/games/{shown_game.id}/view").json["board"] for shown_game in shown_games]
    assert [board.count("last move") for board in boards] == [2, 0]


def test_the_timer_is_the_tables_and_the_next_games_inherit_it(games, client):
    first = games.start(["Ann", "Ben"], CLASSIC)
    stamp = games.view(first).stamp
    assert client.post(f"/ui/games/{first}/timer", json={"seconds": 60}).json["stamp"] != stamp
    assert "45 seconds" in client.post(f"/ui/games/{first}/timer", json={"seconds": 45}).json["error"]
    games.change(first, 0, [Points(4), End()])
    later = games.rematch(first), games.start(["Cy", "Di"], CLASSIC)
    assert [client.get(f"/ui/games/{one}/view").json["turn_time"] for one in later] == [60, 60]
