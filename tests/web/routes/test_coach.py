"""What the coach sends, and what it keeps back."""

import io
import re
from dataclasses import replace

import cv2
import pytest

from lab.render.layouts import hand
from scorer import CLASSIC, CUBES, End, Points
from scorer.formats.notation import tile
from scorer.formats.public_json import tile_json
from scorer.game.events import SetBag
from scorer.game.house_rules import HouseRules
from tests.scorer.playing import place
from tests.vision.tables import photo_of, small_table
from web.games import commands
from web.games.profiles import Help

FOUR_REDS = place("+r1 +r2"), place(". . +r3 +r4")
FIVE_REDS = place("+r1 +r2"), place(". . +r3 +r4 +r5")
OPENS_A_FIVE = "r5 b1 g1 y1 p6 o6"  # the red star scores as much as the circles


def entered(words, **more):
    return {"tiles": [tile_json(tile(word)) for word in words.split()], **more}


def words(html):
    return " ".join(re.sub(r"<[^>]*>", " ", html).split())


@pytest.fixture
def table(client, games):
    """Starts a game, and gives the way to ask its coach about Ann's hand."""

    def start(turns, hints=None, variant=CLASSIC, counts=False, **rules):
        games.change_profile("Ann", lambda old: replace(old, hints=hints or Help.NONE, counts=counts))
        game_id = games.start(["Ann", "Ben"], variant, rules=HouseRules(**rules))
        games.change(game_id, 0, turns)
        games.update(game_id, commands.set_coached, hints is None)

        def ask(held, other=None, since=None, **fields):
            hands = [entered(held, since=since), other and entered(other)]
            answer = client.post(
                f"/ui/games/{game_id}/coach", json={"hands": hands, "seat": 0, **fields}
            ).json
            return answer | {"said": words(answer["regions"]["advice"])}

        return ask

    return start


def cells(board, mark):
    return set(re.findall(rf'class="\w+ {mark}[^>]*data-x="(-?\d+)" data-y="(-?\d+)"', board))


def test_the_first_move_leaves_no_line_of_five_and_has_a_reason(table):
    answer = table(FOUR_REDS)(OPENS_A_FIVE)
    assert {one["shape"] for one in answer["move"]} == {"circle"}
    assert answer["said"].startswith("5 No move scores more, and it leaves the others no new line of five.")


def test_a_hint_grows_about_one_move(table):
    ask = table(FIVE_REDS, Help.MOVE)
    before, nudge, where, move = (ask("r6 b2 g3 g3 y2 p2", step=step) for step in Help)
    assert before["said"] == "A hint, please!"
    assert nudge["said"] == "There is a good move that scores 12. Where?"
    assert (nudge["board"], nudge["move"], where["move"]) == (None, [], [])
    assert "star8" not in nudge["regions"]["advice"] + where["regions"]["advice"] + where["board"]
    assert cells(where["board"], "here") == {(str(one["x"]), str(one["y"])) for one in move["move"]} != set()
    assert (move["said"][:3], move["said"].count("Lay it"), move["regions"]["unseen"]) == ("12 ", 1, "")


@pytest.mark.parametrize("limit", [Help.NONE, Help.NUDGE, Help.PLACE])
def test_asking_for_more_than_the_limit_brings_no_more(table, limit):
    ask = table(FIVE_REDS, limit)
    answer = ask("r6 b2", step="move", shown=1)
    assert answer == ask("r6 b2", step=limit)
    assert (answer["move"], "data-step" in answer["regions"]["advice"]) == ([], False)
    assert ("Ann plays without hints" in answer["said"]) == (limit is Help.NONE)


def test_a_step_lapses_with_its_position_and_waits_for_the_turn(table):
    assert table(FIVE_REDS, Help.MOVE)("r6", step="move", version=1)["said"] == "A hint, please!"
    waiting = table(FIVE_REDS[:1], Help.MOVE)("r6", step="move")
    assert (len(waiting["hand"]), waiting["move"], waiting["said"][:14]) == (1, [], "Ben is playing")


def test_a_covered_hand_leaves_no_trace(table):
    ask = table(FIVE_REDS)
    assert ask("r6 b2", covered=True) == ask("g1", covered=True)


def test_a_finished_game_gets_no_advice(table):
    answer = table([*FIVE_REDS, End()])("r6")
    assert (answer["board"], answer["move"]) == (None, [])


TELLING = {
    "a safe move": (
        CLASSIC,
        [place("+b1 +b2"), place(". . +b3 +b4")],
        "g3 g4 b5 o5 p5 o6",
        "Play safe: you could score more",
    ),
    "a trade": (CLASSIC, [place("+y1"), place(". +b1")], "g3 g4 g5 g6 g6 y2", "A better hand"),
    "a roll": (CUBES, FOUR_REDS, "r1 r1 g5 y6 p5 o3", "Rolling first"),
}


@pytest.mark.parametrize(("variant", "turns", "held", "reason"), TELLING.values(), ids=TELLING)
@pytest.mark.parametrize("hints", [None, Help.MOVE])
def test_a_player_who_counts_is_told_no_points(table, variant, turns, held, reason, hints):
    ask = table(turns, hints, variant, counts=True, reroll_ends_turn=not variant.rolls)
    answers = [ask(held, step=step) for step in Help]
    said = " ".join(answer["said"] for answer in answers)
    assert reason in said
    assert re.findall(r"\d+(?!-point| tiles| of your)", said) == []
    assert not any("counted" in (answer["board"] or "") for answer in answers)


def test_a_trade_is_named_only_at_the_last_step(table):
    _, turns, held, _ = TELLING["a trade"]
    ask = table(turns, Help.MOVE)
    where, move = ask(held, step="place"), ask(held, step="move")
    assert where["said"] == "A trade looks better than laying. Change 2 of your tiles. Show me"
    assert (where["keep"], move["move"], move["keep"]) == (None, [], entered("g4 g3 g5 g6")["tiles"])


def test_a_roll_heeds_the_tables_rule_and_is_made_once(table):
    _, turns, held, _ = TELLING["a roll"]
    free, costly = (table(turns, None, CUBES, reroll_ends_turn=ends) for ends in (False, True))
    assert (free(held)["may_roll"], "Rolling first" in free(held)["said"]) == (True, True)
    assert (free(held, rolled=True)["keep"], len(free(held, rolled=True)["move"]) > 0) == (None, True)
    assert (costly(held)["may_roll"], "Rolling first" in costly(held)["said"]) == (False, False)


def test_open_cubes_of_the_others_change_the_advice(table):
    ask = table(FOUR_REDS, None, CUBES)
    (harmless,), (ready,) = (
        ask("r5 y6", other)["move"] for other in ("b5 b5 b5 b5 b5 b5", "r6 b5 b5 b5 b5 b5")
    )
    assert (harmless["y"] == 0, ready["y"] == 0) == (True, False)  # whether it makes a line of five


def test_a_part_of_the_last_hand_is_not_said_to_go_out(table):
    answer = table([SetBag(5), *FIVE_REDS], Help.MOVE)("r6", step="move")
    assert (answer["move"], answer["said"]) == (
        [],
        "The bag is empty, so every tile counts. Enter the other 5.",
    )


@pytest.mark.parametrize("hints", [None, Help.MOVE])
def test_the_coach_asks_for_the_tiles_that_were_drawn(table, hints):
    ask = table([place("+r1 +r2 +r3"), place(". . . +r4")], hints)
    after_laying = ask("r1 r2 r3 b5 g6 y6", since=0, step="move")
    assert (after_laying["said"], after_laying["keep"]) == ("Add the 3 tiles that you drew.", None)
    assert ask("b5 g6 y6 y5", step="move")["said"] == "Add your other 2 tiles. The advice depends on them."
    assert "knows only the tiles that you have entered" in ask("b5 g6 y6 r5", step="move")["said"]
    assert ask("b5 g6 y6 y5 p5 p6", step="move")["said"].startswith("Trade these.")


def test_a_hint_that_goes_out_counts_the_six(table, client, games):
    ask = table([SetBag(1), place("+r1 +r2 +r3 +r4"), place(". / +b1")], Help.MOVE)
    assert "scores 12, with the 6 for going out" in ask("g1 y1 o1", step="nudge")["said"]
    hint = ask("g1 y1 o1", step="move")
    assert hint["said"].startswith("12 6 + 6 = 12 It goes out")
    laid = client.post(f"/ui/games/{games.current()}/draft", json={"sketch": {"move": hint["move"]}}).json
    assert words(laid["regions"]["draft"]) == "Points: 3 + 3 + 6 = 12 Score 12 for Ann"


def test_the_legend_shows_each_mark_that_is_on_the_board(table):
    with_five, without = (table(turns)("b1")["regions"]["unseen"] for turns in (FIVE_REDS, FOUR_REDS))
    assert (len(cells(with_five, "wanted")), "not on the table" in with_five, "★" in with_five) == (
        1,
        True,
        True,
    )
    assert "board-key" not in without


def test_a_hand_is_queried_after_a_turn_that_was_typed(table):
    ask = table([*FIVE_REDS, Points(4), Points(3)])
    assert ["still your tiles" in ask("r6", since=since)["said"] for since in (2, 3)] == [True, False]


def test_the_coach_asks_for_a_board_that_is_missing_and_warns_of_one_with_gaps(table):
    missing, gaps, whole = (
        table(turns)("r6 b2") for turns in ([Points(4)], [*FIVE_REDS, Points(4)], FIVE_REDS)
    )
    assert (missing["move"], missing["said"][:31]) == ([], "The coach needs the board first")
    assert ["may be wrong" in one["said"] for one in (gaps, whole)] == [True, False]


def test_no_two_moves_in_the_list_look_alike(table):
    html = table(FOUR_REDS)("b1 g2")["regions"]["advice"]
    rows = [re.findall(r'<b>\d+|aria-label="[^"]*', row) for row in html.split("<li>")[1:]]
    assert len({tuple(row) for row in rows}) == len(rows) > 1


def test_rolled_cubes_keep_their_colours_and_their_sides_are_asked_for(client, games):
    game_id = games.start(["Ann", "Ben"], CUBES, rules=HouseRules(reroll_ends_turn=False))
    games.change(game_id, 0, FOUR_REDS)
    games.update(game_id, commands.set_coached, True)
    url, before = f"/ui/games/{game_id}/coach", entered("r1 r1 g5 y6 p5 o3")
    roll = client.post(url, json={"hands": [before]}).json
    cubes = roll["keep"] + [sides[0] for sides in roll["rolled"]]
    assert sorted(one["color"] for one in cubes) == sorted(one["color"] for one in before["tiles"])
    after = client.post(url, json={"hands": [{"tiles": roll["keep"], "unsure": roll["rolled"]}]}).json
    assert (after["move"], after["regions"]["advice"].count("data-settle")) == ([], 6)


def upload(client, games, photo, route="holding"):
    game_id = games.start(["Ann", "Ben"], CLASSIC)
    stamp = games.view(game_id).stamp
    picture = io.BytesIO(cv2.imencode(".png", photo)[1].tobytes())
    answer = client.post(f"/ui/games/{game_id}/{route}", data={"photo": (picture, "hand.png")})
    assert (games.view(game_id).stamp, games.state(game_id).logged) == (stamp, 0)
    return answer


def photo_of_hand(*rows, standing, **view):
    pieces = [
        piece
        for y, row in enumerate(rows)
        for piece in hand([tile(word) for word in row.split()], (1, 1.05 * y), 0, standing)
    ]
    return photo_of({}, replace(small_table(size=(800, 600)), pieces=tuple(pieces)), azimuth=10, **view)


def test_a_standing_hand_is_named_from_left_to_right(client, games):
    answer = upload(client, games, photo_of_hand("y4 r1 b2 g3 p1 o2", standing=True, elevation=25))
    assert words(answer.json["held"]) == (
        "From left to right, as in the photo: "
        "yellow clover red circle blue square green diamond purple circle orange square"
    )


def test_tiles_in_two_rows_are_named_row_by_row_and_a_missing_one_is_noticed(client, games):
    answer = upload(client, games, photo_of_hand("y4 r1 b2", "g3 o2", standing=False, elevation=80))
    assert words(answer.json["held"]).startswith(
        "Row by row, as in the photo: yellow clover red circle blue square green diamond orange square Only 5"
    )


def test_scattered_tiles_share_one_card(client, games):
    held = upload(client, games, photo_of_hand("y4", "b2", "g3", standing=False, elevation=80)).json["held"]
    assert words(held).startswith("From top to bottom, as in the photo: yellow clover blue square green")
    assert held.count("<ol>") == 1


def test_an_ink_between_two_colours_is_not_named_as_one(client, games):
    scene = [photo_of_hand(f"{word} g2 b3 y4 p1 b2", standing=True, elevation=25) for word in ("r1", "o1")]
    photo = cv2.addWeighted(scene[0], 0.8, scene[1], 0.2, 0)
    answer = upload(client, games, photo)
    assert re.search(
        r"photo: \? (red or orange|orange or red)\? circle green square", words(answer.json["held"])
    )
    assert "shape red" not in answer.json["held"]
    for_coach = upload(client, games, photo, "hand").json
    assert for_coach["hand"] == entered("g2 b3 y4 p1 b2")["tiles"]
    assert [{one["color"] for one in tiles} for tiles in for_coach["unsure"]] == [{"red", "orange"}]


def test_a_photo_with_no_hand_is_refused(client, games):
    assert "Which tiles are yours?" in upload(client, games, photo_of({})).json["error"]


def test_each_tips_drawing_shows_its_lesson(client):
    tips = client.get("/rules").text.split('class="card tip"')[1:]
    marks = [[len(cells(tip, mark)) for mark in ("wanted", "dead", "spent")] for tip in tips]
    assert marks == [[0, 0, 0], [2, 0, 0], [0, 2, 3], [1, 2, 0], [0, 0, 0], [0, 0, 0]]
    assert [re.findall(r"(?:Tempting|Clever): (?:[\d +]+ = )?(\d+)", words(tip)) for tip in tips] == [
        ["4", "6"], ["8", "6"], ["5"], ["6", "6"], ["2"], ["5", "10"],
    ]  # fmt: skip
