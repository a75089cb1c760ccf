"""What the pages tell and ask, and in which order."""

import re
from dataclasses import replace

import pytest
from markupsafe import Markup

from scorer import CLASSIC, End, Points
from scorer.game.events import Join, Leave, Order, Replace, Resume, Swap
from scorer.game.game import Game
from scorer.messages import Message
from tests.scorer.playing import place
from tests.vision.tables import tile
from tests.web.following.test_waiting import send
from tests.web.pages.test_moment import REDS, land, played
from tests.web.staging import doubt_two_turns, prompt, question, watch
from vision.turns.changes import Closed, Photographed, Seen, Waited, Whose
from vision.turns.prompts import Answer, Kind, Prompt
from vision.watch.view import ViewState
from web.app import create_app
from web.games import commands
from web.games.service import Games
from web.games.state import Pictures

SIX_REDS = place("+r1 +r2 +r3 +r4 +r5 +r6")


def view(client, game_id):
    return client.get(f"/ui/games/{game_id}/view").json


def words(client, game_id, region):
    return Markup(view(client, game_id)["regions"][region].replace("<", " <")).striptags()


def speech(client, game_id):
    return [sentence for _, sentence in view(client, game_id)["speech"]]


def buttons(html):
    return [Markup(label).striptags() for label in re.findall(r'data-choice="\d+">(.*?)</button>', html)]


VIEWS = {
    "all is well": (ViewState.SEEING, {}, "good", "Watching: all 6 tiles match.", ""),
    "a box": (ViewState.PARTLY_HIDDEN, {"hidden": {(0, 0)}}, "impaired", "is hidden.", "covered"),
    "the edge": (
        ViewState.PARTLY_HIDDEN,
        {"outside": {(6, 1)}},
        "impaired",
        "outside the picture.",
        "outside",
    ),
    "a tile": (ViewState.SEEING, {"differing": {(3, 0)}}, "impaired", "differ from the table.", "differs"),
    "no board": (ViewState.LOST, {}, "impaired", "The camera cannot see the board.", ""),
}


@pytest.mark.parametrize(("state", "cells", "health", "text", "mark"), VIEWS.values(), ids=VIEWS)
def test_the_status_says_what_the_camera_misses_and_where(games, client, state, cells, health, text, mark):
    game_id = played(games, [SIX_REDS]).id
    watch(games, game_id, state, **cells)
    shown = view(client, game_id)
    assert f'data-health="{health}"' in shown["regions"]["camera-status"]
    assert text in words(client, game_id, "camera-status")
    assert re.findall(r'class="\w+ [^"]*(covered|outside|differs)', shown["board"]) == (
        [mark] if mark else []
    )
    assert any(text in sentence for sentence in speech(client, game_id)) == (health == "impaired")


def test_a_move_has_one_button_and_its_answers_wait_behind_it(games, client):
    shown_game = played(games, [REDS, place(". / +b1")], ". . +r3")
    regions = view(client, shown_game.id)["regions"]
    assert "3" in words(client, shown_game.id, "move")
    assert (regions["move"].count("<button"), "<button" in regions["notices"]) == (1, False)
    assert len(buttons(regions["remedies"])) == len(shown_game.move_notice.prompt.answers) > 0


def test_in_the_first_round_one_tap_names_another_player(games, client):
    game_id = games.start(["Ann", "Ben", "Cy"], CLASSIC)
    land(games, game_id, "+r1 +r2")
    html = view(client, game_id)["regions"]["move"]
    assert ('"mover">Ann<' in html, buttons(html)) == (True, ["Ben", "Cy"])
    answer = {
        "call": re.search(r'data-call="(\w+)', html)[1],
        "choice": re.findall(r'choice="(\d+)', html)[1],
    }
    assert '"mover">Cy<' in client.post(f"/ui/games/{game_id}/answer", json=answer).json["regions"]["move"]


def test_only_the_most_pressing_notice_shows_and_marks_its_tiles(games, client):
    game_id = played(games, [SIX_REDS]).id
    note, first, second = (
        question("A note.", kind=Kind.NOTE),
        question("First?", "Yes", cells=[(1, 0)]),
        question("Second?", "Yes", cells=[(4, 0), (5, 0)]),
    )
    prompt(games, game_id, note, first, second)
    assert re.findall(r"A note|First|Second", words(client, game_id, "notices")) == ["First"]
    assert view(client, game_id)["board"].count("in question") == 1


def test_a_question_about_two_turns_shows_whose_each_tile_is_by_each_answer(games, client):
    doubt_two_turns(games, game_id := games.start(["Ann", "Ben"], CLASSIC))
    shown = view(client, game_id)
    owners = dict(re.findall(r'aria-label="(\w+) [^"]*in question, (\w+)"', shown["board"]))
    assert owners == {"purple": "Ben", "orange": "Ben", "blue": "Ann", "green": "Ann", "yellow": "Ann"}
    answers = shown["regions"]["notices"].split("data-choice=")[2:]
    assert [" ".join(map("".join, re.findall(r">([AB])<|shape (\w+)", one))) for one in answers] == [
        "B purple orange A blue green yellow",
        "B blue green yellow A purple orange",
    ]


def test_an_answer_that_swaps_seats_shows_the_person_who_gets_the_tiles(games, client):
    game_id, cells = played(games, [SIX_REDS]).id, ((0, 0),)
    swap = Answer(Message("Swap"), (Swap(0, 1),), (Whose(0, cells),))
    stay = Answer(Message("Stay"), said=(Whose(0, cells),))
    prompt(games, game_id, Prompt(Kind.PAD, "", Message("Whose?"), (swap, stay), cells))
    assert re.findall(r">(Swap|Stay|[AB])<", view(client, game_id)["regions"]["notices"]) == [
        *("Swap", "B"),
        *("Stay", "A"),
    ]


def test_only_a_question_about_the_move_takes_the_moves_line(games, client):
    doubt_two_turns(games, game_id := games.start(["Ann", "Ben"], CLASSIC))
    assert words(client, game_id, "move") == "Ann: 4 so far. Wrong?"
    assert "That was Ben" in buttons(view(client, game_id)["regions"]["remedies"])
    feedback = games.state(game_id).feedback
    prompt(games, game_id, question("This?", cells=[(3, 0)]), feedback.under_way, move=feedback.move)
    assert words(client, game_id, "move") == ""


def test_answers_keep_their_places_whichever_is_the_likeliest(games, client):
    game_id, shown = played(games, [SIX_REDS]).id, []
    for names in (["Ann", "Ben"], ["Ben", "Ann"]):
        turns = [Answer(Message("%(name)s %(points)d", name=name, points=5)) for name in names]
        asked = Prompt(Kind.TURNS, "", Message("Whose?"), tuple(turns))
        asked = asked.or_leave(Message("As it is"), Game.new(["Ann", "Ben"]))
        prompt(games, game_id, asked)
        shown.append(re.findall(r'choice="(\d)">(.*?)<', view(client, game_id)["regions"]["notices"]))
    assert shown == [
        [("0", "Ann 5"), ("1", "Ben 5"), ("2", "As it is")],
        [("1", "Ann 5"), ("0", "Ben 5"), ("2", "As it is")],
    ]


def test_a_photos_move_is_told_once_and_one_in_two_lines_can_be_taken_back(games, client):
    game_id = games.start(["Ann", "Ben"], CLASSIC)
    send(client, game_id, 0)
    page = " ".join(words(client, game_id, region) for region in ("move", "notices"))
    assert page.count("Ann scores") == 1
    send(client, game_id, 2)
    assert buttons(view(client, game_id)["regions"]["notices"])[-1] == "Take it back"
    assert 'class="shares"' in view(client, game_id)["regions"]["notices"]


def test_a_refused_photo_does_not_stand_beside_the_last_turns_points(games, client):
    game_id = games.start(["Ann", "Ben"], CLASSIC)
    send(client, game_id, 0)
    prompt(games, game_id, question("No tiles."), games.view(game_id).move_notice.prompt)
    assert words(client, game_id, "move") == ""


def correction():
    parts = Message(
        "%(first)s, %(second)s",
        first=Message("%(name)s %(was)d → %(points)d", name="Ben", was=8, points=7),
        second=Message("%(name)s +%(points)d", name="Ann", points=4),
    )
    return Prompt(Kind.CORRECTED, "1", Message("Corrected: %(what)s", what=parts))


def test_notes_and_corrections_are_spoken(games, client):
    game_id = played(games, [REDS]).id
    prompt(games, game_id, question("Ben seems to have traded.", kind=Kind.NOTE), correction())
    assert {"Ben seems to have traded.", "Corrected: Ben 8 becomes 7, Ann +4"} <= set(speech(client, game_id))


@pytest.mark.parametrize("kind", Kind)
def test_no_kind_of_prompt_tells_the_points_of_a_child_who_counts(games, kind):
    games.change_profile("Ben", lambda old: old.with_fields({"counts": True}))
    game_id = played(games, [REDS, place(". / +b1 +b2 +b3")]).id
    answers = (Answer(correction().message), Answer(Message("Score %(points)d", points=7)))
    (notice,) = prompt(
        games, game_id, replace(correction(), kind=kind, answers=answers, player=1, cells=((0, 1),))
    ).notices
    told = [str(one) for one in (notice.prompt.message, *(answer.label for answer in notice.prompt.answers))]
    assert told == ["Corrected: Ben ? → ?, Ann +4", "Corrected: Ben ? → ?, Ann +4", "Score ?"]


ENDINGS = {
    "another winner": (Answer(Message("A"), (Replace(1, Points(9)),)), False),
    "a tie": (Answer(Message("A"), (Replace(1, Points(5)),)), False),
    "the same winner": (Answer(Message("A"), (Replace(1, Points(4)),)), True),
    "play goes on": (Answer(Message("A"), (Resume(),)), False),
    "the engine decides": (Answer(Message("A"), said=(Whose(1),)), False),
}


@pytest.mark.parametrize(("answer", "podium"), ENDINGS.values(), ids=ENDINGS)
def test_a_question_that_could_change_the_winner_comes_before_the_podium(games, client, answer, podium):
    game_id = played(games, [place("+r1 +r2 +r3 +r4 +r5"), Points(2), End()]).id
    keep = Answer(Message("Keep"), said=(Closed("it"),))
    prompt(games, game_id, Prompt(Kind.UNSEEN, "it", Message("Which?"), (answer, keep), ((0, 0),)))
    shown, said = view(client, game_id), speech(client, game_id)
    assert (shown["podium"], "Ann" in shown["regions"]["result"]) == (podium, podium)
    assert ("Ann wins with 5 points." in said, " won" in shown["regions"]["players"]) == (podium, podium)
    assert "Which?" in said
    assert ("Which?" in shown["regions"]["notices"], shown["display"]["board"]) == (True, True)
    games.tell(game_id, [Waited(1)])
    assert view(client, game_id)["podium"]


def test_the_picture_of_a_tile_in_question_outlasts_a_restart_but_not_the_question(games):
    game_id = played(games, [REDS]).id
    doubtful = Seen((2, 0), ((tile("r3"), 0.55), (tile("r4"), 0.45)))
    games.tell(game_id, [Photographed((doubtful,))], Pictures(doubts={(2, 0): b"JPEG", (0, 0): b"settled"}))
    restarted = Games(games._store)
    notice = restarted.view(game_id).notice
    url = f"/ui/games/{game_id}/notices/{notice.id}/picture"
    assert create_app(restarted).test_client().get(url).data == b"JPEG"
    restarted.update(game_id, commands.answer_notice, notice.id, 0)
    assert games._store.photos.tile_pictures(game_id) == {}


def test_the_pages_follow_a_change_of_seats(games, client):
    games.change_profile("Ann", lambda old: old.with_fields({"picture": "fox"}))
    game_id = games.start(["Ann", "Ben", "Cy"], CLASSIC)
    games.change(game_id, 0, [Points(30), Swap(0, 1), Join("Di", 0, 9), Order((0, 2, 3, 1)), Leave(0)])
    profiles, shown = games.state(game_id).profiles, view(client, game_id)
    assert [one.picture == "fox" for one in profiles] == [False, True, False, False]
    assert len({one.usual for one in profiles}) == 4
    assert (shown["seats"], shown["order"]) == (4, [2, 3, 1])
    games.change(game_id, 5, [End()])
    assert "Di wins with 9 points." in speech(client, game_id)
    assert games.get(games.rematch(game_id)).players == ("Cy", "Di", "Ann")
