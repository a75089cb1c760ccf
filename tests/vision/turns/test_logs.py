"""Logs of every format."""

import json
from pathlib import Path

import pytest

from scorer.game.corrections import give_turn
from scorer.game.events import Delete
from scorer.game.game import Game
from tests.vision.test_corpus import CORPUS
from tests.vision.turns.test_cases import Case, sights
from vision.replay import Replay
from vision.turns.logged_game import parse_report
from vision.turns.old_logs import Linked, PhotoDifference, WhoseTile

LOGS = sorted((Path(__file__).parents[2] / "fixtures").glob("stored-*/log.json"))
TRUE_ANSWERS = CORPUS.parent / "faults" / "true-answers-log.json"


def played(start, steps):
    (replay := Replay(start)).add_log(steps)
    return replay


def filmed(steps):
    case = Case()
    for step in steps.split("; "):
        case.do(step)
    return [logged.change for logged in case.log]


@pytest.mark.parametrize("path", LOGS, ids=lambda path: path.parent.name)
def test_a_saved_log_gives_its_totals(path):
    document = json.loads(path.read_bytes())
    assert list(played(*parse_report(document)).game.totals) == document["totals"]


def test_an_old_photo_lists_only_what_the_photo_in_question_lacked():
    opening, gap, filler = (
        tuple(sights(words)) for words in ("r1 r2 > 0,0", "b1 v 0,1 y1 v 0,3", "g1 v 0,2")
    )
    assert played(Game.new(["Ann", "Ben"]), map(PhotoDifference, (opening, gap, filler))).game.totals == (
        2,
        4,
    )


@pytest.mark.parametrize(
    ("answer", "totals"),
    [(WhoseTile(0, (2, 0)), (12, 4)), (Linked((2, 0), (3, 0), together=False), (12, 7))],
    ids=["who laid it", "two turns"],
)
def test_an_old_answer_mends_a_turn_that_is_settled_by_now(answer, totals):
    log = filmed("opening; Ben lays r3 r4 > 2,0; wait 13; then Ann Ben Ann Ben Ann")
    before = played(Game.new(["Ann", "Ben"]), log).game.totals
    assert (before, played(Game.new(["Ann", "Ben"]), [*log, answer]).game.totals) == ((8, 8), totals)


def test_an_entry_that_no_longer_fits_is_named_and_the_rest_is_played():
    replay = played(Game.new(["Ann", "Ben"]), [Delete(3), *filmed("opening")])
    assert (replay.game.totals, [problem.kind for problem in replay.problems]) == ((2, 0), ["unsure"])


@pytest.mark.skipif(not TRUE_ANSWERS.exists(), reason="the files of known faults are absent")
def test_true_answers_move_no_turn_that_was_right():
    """No arm was seen for one turn beside a trade, and the log holds no word on it. So that is asked too."""
    replay = played(*parse_report(json.loads(TRUE_ANSWERS.read_bytes())))
    game, (question,) = replay.game, [one for one in replay.engine.feedback.prompts if one.kind.asks]
    marked = next(
        at for at, turn in enumerate(game.turns) if turn.tiles and turn.tiles[0][0] in question.cells
    )
    assert game.apply(give_turn(game, marked, 0)).totals == (45, 33, 46)


def test_a_foul_that_lasts_while_its_move_grows_is_listed_once():
    replay = played(
        Game.new(["Ann", "Ben"]), filmed("opening; Ben lays r1 > 2,0; wait 3; Ben lays r4 > 3,0; wait 3")
    )
    assert [problem.kind for problem in replay.problems] == ["illegal"]
