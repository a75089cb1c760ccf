import random

import pytest

from scorer import End, Game, Pass, Points
from scorer.game.awards import awards
from scorer.game.events import Rename
from scorer.game.house_rules import HouseRules
from scorer.game.paper import paper_events
from scorer.game.standings import places
from tests.scorer.playing import NAMES, new, whole_game


def told(game):
    return [f"{award.title}: {award.reason}" for award in awards(game)]


def games_of(players):
    chance = random.Random(players)
    yield new(players).apply(Pass(), End())
    yield new(players).apply(Points(1), End())
    yield new(players).apply(*paper_events([0] * players))
    yield new(players).apply(*paper_events([77] * players))
    for _ in range(10):
        turns = [Points(chance.choice([0, 2, 3, 8])) for _ in range(chance.randint(1, 40))]
        yield new(players).apply(*turns, End())
    if players == 8:
        yield new(players).apply(*whole_game(1, players))


@pytest.mark.parametrize("players", range(2, 9))
def test_everyone_gets_an_award_of_their_own_with_a_figure(players):
    for game in games_of(players):
        given = awards(game)
        assert len({str(one.title) for one in given}) == len({str(one.reason) for one in given}) == players
        assert all(
            one.reason.values["n"] >= 2 and str(one.reason.values["n"]) in str(one.reason) for one in given
        )


CASES = {
    "the best turn, and a player who scored nothing": (
        [Points(9), Pass(), End()],
        ["Master stroke: 9 points at once: no turn scored more.", "Good company: Made it a game for 2."],
    ),
    "a comeback": (
        [Points(2), Points(16), Points(10), Points(2), Points(10), End()],
        [
            "Great comeback: Was 14 points behind, and still won.",
            "Master stroke: 16 points at once: no turn scored more.",
        ],
    ),
    "the second best is not called the best": (
        [Points(24, qwirkles=2), Points(8), End()],
        [
            "Qwirkle champion: Made 2 Qwirkles, and nobody made more.",
            "Bright idea: Found a turn worth 8 points.",
        ],
    ),
    "a turn from before a handover is nobody's, and still the best": (
        [Points(20), Points(8), Rename(0, "Cy", handover=True), Points(3), End()],
        ["Top scorer: 23 points, and nobody scored more.", "Bright idea: Found a turn worth 8 points."],
    ),
    "on paper": (
        paper_events([117, 120]),
        ["Photo finish: Only 3 points from the top.", "Top scorer: 120 points, and nobody scored more."],
    ),
}


@pytest.mark.parametrize(("events", "expected"), CASES.values(), ids=CASES)
def test_awards(events, expected):
    assert told(new().apply(*events)) == expected


def test_a_head_start_wins_the_game_and_no_award():
    game = Game.new(NAMES[:2], rules=HouseRules((100, 0))).apply(Pass(), Points(2), End())
    assert places(game) == (1, 2)
    assert told(game) == [
        "Good company: Made it a game for 2.",
        "Top scorer: 2 points, and nobody scored more.",
    ]


@pytest.mark.parametrize(("ann", "leads"), [(2, False), (4, True)])
def test_a_head_start_alone_makes_no_front_runner(ann, leads):
    rounds = [Points(ann), Points(3)] * 4
    game = Game.new(NAMES[:2], rules=HouseRules((30, 0))).apply(*rounds, Points(2), Points(5), End())
    assert told(game)[0].startswith("Front runner") == leads


SECOND_BEST = {
    "Flying start": ([9, 6, 6, 2, 2, 2], [6, 6, 5, 2, 2, 2]),
    "Strong finish": ([2, 2, 2, 9, 6, 6], [2, 2, 2, 6, 6, 6]),
    "Steady hand": ([9, 2, 2, 2], [2, 2, 2, 0]),
}


@pytest.mark.parametrize(("title", "points"), SECOND_BEST.items(), ids=SECOND_BEST)
def test_the_second_best_does_not_get_what_the_best_has_no_room_for(title, points):
    ann, ben = told(
        new().apply(*(Points(one) for turns in zip(*points, strict=True) for one in turns), End())
    )
    assert (ann.startswith("Master stroke"), ben.startswith(title)) == (True, False)


def test_the_tables_best_start_is_a_flying_start():
    turns = zip([9, 6, 2, 9, 2, 2], [2, 8, 8, 2, 2, 2], strict=True)
    game = new().apply(*(Points(one) for row in turns for one in row), End())
    assert told(game)[1] == "Flying start: 18 points in the first three turns."


def test_a_tie_shares_its_place():
    assert places(new(4).apply(*paper_events([5, 9, 9, 2]))) == (3, 1, 1, 4)
